"""A document's tree, and ways into it. Text chooses which nodes to read, and decides nothing."""

from __future__ import annotations

import ast
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from split_lint.source.nodes import blocks_of, body_of, children, last_name


class Found(NamedTuple):
    """A node, and the way up to the module."""

    node: ast.AST
    parent: Found | None = None

    @property
    def above(self) -> ast.AST | None:
        return self.parent.node if self.parent else None

    def around(self) -> Iterator[ast.AST]:
        """The nodes that hold this one, innermost first."""
        found = self.parent
        while found is not None:
            yield found.node
            found = found.parent


class Syntax:
    def __init__(self, module: ast.Module, lines: list[str], line_starts: list[int]) -> None:
        self.module = module
        self._lines, self._line_starts = lines, line_starts
        self._rows_with: dict[str, list[int]] = {}
        self._rows_uncalled: dict[str, list[int]] = {}
        text = "\n".join(lines)
        # Python normalises names, so the one in a node may differ from its spelling.
        self.text = text if text.isascii() else unicodedata.normalize("NFKC", text)
        self._is_as_written = self.text == text and len(text) == line_starts[-1] + len(lines[-1])

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        """The node's offsets in the document."""
        return (
            self.offset(node.lineno, node.col_offset),
            self.offset(node.end_lineno or node.lineno, node.end_col_offset or 0),
        )

    def offset(self, row: int, byte_column: int) -> int:
        index = min(row, len(self._lines)) - 1
        line = self._lines[index]
        if line.isascii():
            return self._line_starts[index] + byte_column
        before = line.encode(errors="replace")[:byte_column].decode(errors="ignore")
        return self._line_starts[index] + len(before)

    @cached_property
    def _row_starts(self) -> list[int]:
        """Where each row starts in `text`."""
        if self._is_as_written:
            return self._line_starts
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    def rows_at(self, offsets: Iterator[int]) -> list[int]:
        """The rows of offsets into `text`."""
        return sorted({bisect_right(self._row_starts, offset) for offset in offsets})

    def rows_matching(self, pattern: str) -> list[int]:
        """`re` is quick only where the pattern starts with a literal."""
        return self.rows_at(match.start() for match in re.finditer(pattern, self.text))

    def rows_with(self, word: str) -> list[int]:
        if word not in self._rows_with:
            self._rows_with[word] = self.rows_at(self._offsets_of(word))
        return self._rows_with[word]

    def _offsets_of(self, word: str) -> Iterator[int]:
        text = self.text
        start = text.find(word)
        while start >= 0:
            end = start + len(word)
            before, after = text[start - 1 : start], text[end : end + 1]
            if not f"a{after or ' '}".isidentifier() and not before.isidentifier():
                yield start
            start = text.find(word, end)

    def may_affect(self, node: ast.stmt, word: str) -> bool:
        """Whether it may spell the word other than to call it."""
        if word not in self._rows_uncalled:
            offsets = (
                n for n in self._offsets_of(word) if not self.text.startswith("(", n + len(word))
            )
            self._rows_uncalled[word] = self.rows_at(offsets)
        return _reaches(node, self._rows_uncalled[word])

    def nodes_on(self, rows: Sequence[int], into_expressions: bool = True) -> Iterator[Found]:
        """The nodes that reach one of these sorted rows, outer and earlier ones first."""
        stack = [Found(self.module)] if rows else []
        while stack:
            found = stack.pop()
            yield found
            node = found.node
            if type(node) is ast.JoinedStr and into_expressions:
                yield from _all_inside(found)
            elif into_expressions or not isinstance(node, ast.expr):
                stack += [Found(c, found) for c in reversed(children(node)) if _reaches(c, rows)]

    def mentions(self, word: str) -> Iterator[Found]:
        """Each name and attribute that is this word."""
        for found in self.nodes_on(self.rows_with(word)):
            if isinstance(found.node, (ast.Name, ast.Attribute)) and last_name(found.node) == word:
                yield found

    def calls_matching(self, pattern: str) -> Iterator[tuple[ast.Call, Found]]:
        """The calls on the rows where the text matches."""
        for found in self.nodes_on(self.rows_matching(pattern)):
            if type(found.node) is ast.Call:
                yield found.node, found

    def release(self) -> None:
        """Take the tree apart. The evaluator's cycles would keep it until a collection."""
        for found in self.statements(ast.Module, ast.ClassDef, ast.FunctionDef):
            body_of(found.node).clear()
        vars(self).clear()

    def statements(self, *kinds: type[ast.AST]) -> Iterator[Found]:
        """Every statement of these kinds, in any scope. Those of one kind come in order."""
        for kind in kinds:
            yield from self._statements.get(kind, ())

    @cached_property
    def _statements(self) -> dict[type[ast.AST], list[Found]]:
        by_kind: defaultdict[type[ast.AST], list[Found]] = defaultdict(list)
        stack = [Found(self.module)]
        while stack:
            found = stack.pop()
            by_kind[type(found.node)].append(found)
            for block in reversed(blocks_of(found.node)):
                stack += [Found(node, found) for node in reversed(block)]
        return by_kind


def _reaches(node: ast.AST, rows: Sequence[int]) -> bool:
    last: int | None = getattr(node, "end_lineno", None)
    if last is None:
        return True
    index = bisect_right(rows, last)
    if index == 0:
        return False
    decorators = getattr(node, "decorator_list", None)
    first: int = decorators[0].lineno if decorators else getattr(node, "lineno", last)
    return rows[index - 1] >= first


def _all_inside(found: Found) -> Iterator[Found]:
    """Before Python 3.12, the positions inside an f-string cannot be trusted."""
    for child in children(found.node):
        yield (inner := Found(child, found))
        yield from _all_inside(inner)
