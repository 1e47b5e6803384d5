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
from split_lint.semantics.catalog import BY_PATH, METHODS
from split_lint.semantics.function import Function

_KEYWORDS = {
    "count": ("chunks", "sections"),
    "size": ("split_size",),
    "lengths": ("sizes",),
    "indices": ("indices",),
}
_TORCH_SPLITS = (BY_PATH["torch.split"], METHODS["torch", "split"])


def explicit_keyword(function: Function, meaning: str) -> str | None:
    return next((k for k in _KEYWORDS.get(meaning, ()) if k in function.argument_keywords), None)


def rewrite_to_native(call: SplitCall, imports: Imports) -> Rewrite | None:
    if call.array is None or call.argument is None or call.reading is None or not can_rewrite(call):
        return None
    function, text = call.function, CallText(call, imports.document)
    is_torch_split = function in _TORCH_SPLITS
    is_function = call.array.position is not None
    # `torch.split` has no keyword that TorchScript and eager mode share; the method has.
    as_method = is_torch_split and is_function and (call.meaning == "size" or not call.module_text)
    if as_method:
        keyword = _as_torch_method(call, text)
    elif is_torch_split and call.meaning == "lengths":
        keyword = _as_split_with_sizes(call, text)
    else:
        keyword = _with_keyword(call, text)
    if keyword is None:
        return None
    _name_arguments(call, text, keyword)
    edit = text.edit()
    title = f"Use `{keyword}=`" if keyword else "Use `split_with_sizes`"
    return edit and Rewrite(title, edit, "", (), (call.root_name,) if as_method else ())


# Each of these sets the callee, and gives the argument's keyword: empty where it needs none, and
# None where the call cannot be written that way.
def _as_torch_method(call: SplitCall, text: CallText) -> str | None:
    if call.array is None or call.array.position != 0:
        return None
    text.remove(receiver := text.part_of(call.array))
    method = "split" if call.meaning == "size" else "split_with_sizes"
    text.callee = f"{as_primary(receiver.value)}.{method}"
    return "split_size" if call.meaning == "size" else ""


def _as_split_with_sizes(call: SplitCall, text: CallText) -> str | None:
    if call.array is None or call.module_text.endswith("functional"):
        return None
    text.keep_callee("split_with_sizes")
    if call.array.keyword:
        text.part_of(call.array).keyword = None if call.array.position == 0 else "input"
    return explicit_keyword(call.function, call.meaning) or ""


def _with_keyword(call: SplitCall, text: CallText) -> str | None:
    text.keep_callee()
    keyword = explicit_keyword(call.function, call.meaning)
    return None if keyword == "indices" and not _is_plain_list(call) else keyword


def _name_arguments(call: SplitCall, text: CallText, keyword: str) -> None:
    """Whatever follows a keyword needs one too."""
    assert call.argument is not None
    part = text.part_of(call.argument)
    is_positional = all(earlier.keyword is None for earlier in text.parts[: text.parts.index(part)])
    part.keyword = keyword or (None if is_positional else "split_sizes")
    if part.keyword and call.axis_argument and call.axis_argument.keyword is None:
        text.part_of(call.axis_argument).keyword = call.function.axis_keywords[0]
    for name, other in call.others.items():
        text.part_of(other).keyword = name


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
