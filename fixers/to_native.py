"""Rewriting a call to its own library's explicit spelling, which needs no import.

Each spelling works both eagerly and in TorchScript.
"""

from __future__ import annotations

import re

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.values import Items
from split_lint.finding import Rewrite
from split_lint.fixers.call_text import CallText
from split_lint.fixers.imports import Imports
from split_lint.fixers.to_api import can_rewrite
from split_lint.semantics.function import Function

_KEYWORDS = {
    "count": ("chunks", "sections"),
    "size": ("split_size",),
    "lengths": ("sizes",),
    "indices": ("indices",),
}


def explicit_keyword(function: Function, meaning: str) -> str | None:
    return next((k for k in _KEYWORDS.get(meaning, ()) if k in function.argument_keywords), None)


def rewrite_to_native(call: SplitCall, imports: Imports, *, safe: bool) -> Rewrite | None:
    function, array, amount = call.function, call.array, call.argument
    if array is None or amount is None or call.reading is None or not can_rewrite(call):
        return None
    text = CallText(call, imports.document)
    part = text.part_of(amount)
    keyword = explicit_keyword(function, call.meaning)
    releases: tuple[str, ...] = ()
    is_torch_split = (
        function.library == "torch" and function.name == "split" and function.has_api_twin
    )
    if (
        is_torch_split
        and array.position is not None
        and (call.meaning == "size" or not call.module_text)
    ):
        # `torch.split` has no keyword that TorchScript and eager mode share; the method has.
        if array.position != 0:
            return None
        receiver = text.part_of(array)
        text.remove(receiver)
        method = "split" if call.meaning == "size" else "split_with_sizes"
        text.callee = f"{as_primary(receiver.value)}.{method}"
        keyword, releases = ("split_size" if call.meaning == "size" else None), (call.root_name,)
    elif is_torch_split and call.meaning == "lengths":
        if call.module_text.endswith("functional"):
            return None
        text.keep_callee("split_with_sizes")
        if array.keyword:
            text.part_of(array).keyword = None if array.position == 0 else "input"
    elif keyword is None or (keyword == "indices" and not _is_plain_list(call)):
        return None
    else:
        text.keep_callee()
    is_positional = all(earlier.keyword is None for earlier in text.parts[: text.parts.index(part)])
    part.keyword = keyword or (None if is_positional else "split_sizes")
    if part.keyword and call.axis_argument and call.axis_argument.keyword is None:
        text.part_of(call.axis_argument).keyword = function.axis_keywords[0]
    for name, other in call.others.items():
        text.part_of(other).keyword = name
    edit = text.edit()
    title = f"Use `{keyword}=`" if keyword else "Use `split_with_sizes`"
    return edit and Rewrite(title, edit, safe, (), releases)


def _is_plain_list(call: SplitCall) -> bool:
    """`indices=` takes no tensor."""
    return isinstance(call.value, Items) and call.value.kind in ("list", "tuple")


def as_primary(expression: str) -> str:
    """The expression, in brackets unless an attribute or an operator can follow it as it is."""
    outline = expression
    while outline != (outline := re.sub(r"\([^()\[\]]*\)|\[[^()\[\]]*\]", "_", outline)):
        pass
    is_primary = re.fullmatch(r"[^\W\d][\w.]*", outline) and not re.search("['\"#]", expression)
    is_simple = re.fullmatch(r"""[^\W\d][\w.]*(\[["'][\w.]*["']\])?""", expression)
    return expression if is_primary or is_simple else f"({expression})"
