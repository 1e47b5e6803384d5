"""Whether a file may take a view of an array, through which its numbers could change unseen.

This reads the whole text, because pruning drops the statements that only read an array.
"""

from __future__ import annotations

import re

from split_lint.semantics.names import CONVERTERS, METHOD_NAMES

# What an array has that gives no way to its memory.
_COPIES = (
    *("all", "any", "clone", "copy", "cumprod", "cumsum", "device", "dim", "dtype", "item", "max"),
    *("mean", "min", "ndim", "numel", "prod", "shape", "size", "sum", "tolist"),
)
# A plain slice is followed by the evaluator.
_SLICES = r"(?:\)|\[[\w -]*:[\w :-]*\])*+"
_BY_SUFFIX = re.compile(
    rf"{_SLICES}(?:\s*\.(?!(?:{'|'.join(_COPIES)})\b|cpu\(\)\.tolist)|\[[^\]\n]*(?:\.\.\.|None|new))"
)
# Any other call is taken to change what it is given.
_BY_CALL = re.compile(rf"\b(?:{'|'.join(CONVERTERS)}|reshape|view)\(\s*(?:\w+=)?\Z")
_SPLIT_CALL = re.compile(rf"\b(?:{'|'.join(METHOD_NAMES)})\(\s*\Z")
_THEN_AN_AMOUNT = re.compile(r"\s*,(?!\s*(?:axis|dim)\b)")
_LOOP_OR_UNPACKING = re.compile(r"(?: in |, *\w* = |\b(?:enumerate|list|zip)\([^()\n]*)\Z")


def is_viewed(code: str, name: str, items_are_views: bool) -> bool:
    """An item of a tensor is a view. NumPy's is a copy."""
    spelled = re.escape(name)
    for use in re.finditer(rf"{spelled}\b(?<![\w.]{spelled})", code):
        before, end = code[max(use.start() - 80, 0) : use.start()], use.end()
        if _BY_SUFFIX.match(code, end):
            return True
        if code.startswith(".", end):
            continue
        if _BY_CALL.search(before) or (
            _SPLIT_CALL.search(before) and _THEN_AN_AMOUNT.match(code, end)
        ):
            return True
        takes_item = re.match(r"\[[^:\]]*\](?!\.item)", code[end : end + 80])
        if items_are_views and (takes_item or _LOOP_OR_UNPACKING.search(before)):
            return True
    return False
