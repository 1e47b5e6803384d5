"""Parsing with LibCST, and finding a call's place in the original text.

LibCST's nodes carry no position, and its `PositionProvider` costs more than parsing and
evaluating together. So before parsing, each `(` is followed by its own ordinal, written in
spaces and tabs. That is legal anywhere, and a `Call` node keeps it as whitespace.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate, islice

import libcst as cst

from split_lint.finding import InvalidSyntax
from split_lint.source.document import Document
from split_lint.source.limits import check_for_libcst
from split_lint.source.pruning.prune import Pruned

_TO_BLANKS = str.maketrans("01", " \t")
_TO_BITS = str.maketrans(" \t", "01")
_VISIBLE = re.compile(r"\S")


class Syntax:
    """A LibCST module for some of a document's lines."""

    def __init__(self, document: Document, pruned: Pruned | None = None) -> None:
        self.document = document
        lines = pruned.lines if pruned else document.lines
        self._rows = rows = pruned.rows if pruned else range(1, len(lines) + 1)
        self.text = "\n".join(lines) + "\n"
        longest = pruned.longest if pruned else None
        check_for_libcst(self.text, lambda row: document.location(rows[row - 1], 1), longest)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
        head, *parts = self.text.split("(")
        self._brackets = list(accumulate((len(part) + 1 for part in parts), initial=len(head)))
        self._width = width = len(parts).bit_length()
        self._stamp = re.compile(rf"\([ \t]{{{width}}}")
        stamped = (f"{n:0{width}b}".translate(_TO_BLANKS) + part for n, part in enumerate(parts))
        self.module = self._parse("(".join([head, *stamped]))

    def _parse(self, code: str) -> cst.Module:
        try:
            return cst.parse_module(code)
        except cst.ParserSyntaxError as error:
            row, reason = error.raw_line, error.message
        except (SyntaxError, cst.CSTValidationError, cst.CSTLogicError) as error:
            row, reason = 1, str(error)
        where = self.document.location(self._rows[min(max(row, 1), len(self._rows)) - 1], 1)
        raise InvalidSyntax(f"Invalid syntax: {reason}", where)

    def stands_for_magic(self, scope: cst.CSTNode) -> bool:
        """Whether a `...` in this scope may mask a notebook's magic that binds names."""
        return scope is self.module and bool(self.document.magics)

    def unstamped(self, text: str) -> str:
        return self._stamp.sub("(", text)

    def code(self, node: cst.CSTNode) -> str:
        if isinstance(node, cst.Name | cst.Integer) and not node.lpar:
            return node.value
        return self.unstamped(self.module.code_for_node(node))

    def bracket(self, call: cst.Call) -> int:
        """The offset, in the document, of the call's opening bracket."""
        blank = call.whitespace_before_args
        if isinstance(blank, cst.ParenthesizedWhitespace):
            blank = blank.first_line.whitespace
        assert isinstance(blank, cst.SimpleWhitespace)
        offset = self._brackets[int(blank.value[: self._width].translate(_TO_BITS), 2)]
        line = bisect_right(self._line_starts, offset) - 1
        return self.document.line_starts[self._rows[line] - 1] + offset - self._line_starts[line]

    def span(self, call: cst.Call) -> tuple[int, int]:
        """The call's offsets. LibCST may alter whitespace, so only visible characters count."""
        before = self._visible(call.func) + self._visible(call.whitespace_after_func)
        after = self._visible(call.whitespace_before_args) + sum(map(self._visible, call.args))
        code = self.document.code
        start = bracket = self.bracket(call)
        while before:
            start -= 1
            before -= not code[start].isspace()
        closing = next(islice(_VISIBLE.finditer(code, bracket + 1), after, None))
        return start, closing.end()

    def _visible(self, node: cst.CSTNode) -> int:
        return sum(map(len, self.module.code_for_node(node).split()))


def last_name(node: cst.CSTNode) -> str:
    """`c` for `a.b.c`, `c` or `a["c"]`."""
    if type(node) is cst.Name:
        return node.value
    if type(node) is cst.Attribute:
        return node.attr.value
    if isinstance(node, cst.Subscript) and isinstance(index := node.slice[0].slice, cst.Index):
        return index.value.raw_value if isinstance(index.value, cst.SimpleString) else ""
    return ""


def dotted_name(node: cst.CSTNode | None) -> str:
    """`a.b.c` as text; empty for any other expression."""
    if type(node) is cst.Attribute:
        base = dotted_name(node.value)
        return base and f"{base}.{node.attr.value}"
    return node.value if type(node) is cst.Name else ""
