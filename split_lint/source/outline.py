"""A file's statements as a tree that opens lazily, and prints the ones marked as kept."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from split_lint.source.mentions import Definition


class Statement:
    """A statement, or the module. Its scope is the definition or module that it stands in."""

    def __init__(self, node: ast.stmt | ast.Module, parent: Statement | None) -> None:
        self.node = node
        self.parent = parent
        self.is_scope = isinstance(node, Definition | ast.Module)
        self.scope: Statement = self if not parent else parent if parent.is_scope else parent.scope
        decorators = getattr(node, "decorator_list", None)
        self.first: int = decorators[0].lineno if decorators else getattr(node, "lineno", 1)
        self.last: int = getattr(node, "end_lineno", 1 << 60)
        self.kept = False
        # Kept for what it does to control flow, not for its value.
        self.bare = True

    @cached_property
    def blocks(self) -> list[tuple[str, ast.AST | None, list[Statement]]]:
        """Each block with its keyword, and the handler or case that heads it."""
        node = self.node
        clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        blocks = [
            ("", None, getattr(node, "body", None)),
            *(("", clause, clause.body) for clause in clauses),
            ("else", None, getattr(node, "orelse", None)),
            ("finally", None, getattr(node, "finalbody", None)),
        ]
        return [
            (keyword, clause, [Statement(child, self) for child in body])
            for keyword, clause, body in blocks
            if body
        ]

    @cached_property
    def children(self) -> list[Statement]:
        return [child for _, _, body in self.blocks for child in body]

    @cached_property
    def _child_rows(self) -> list[int]:
        return [child.first for child in self.children]

    @cached_property
    def horizon(self) -> int:
        """The last row whose code can run before this statement does."""
        row = self.children[0].first if self.children else self.last
        if isinstance(self.node, ast.Try | ast.Match | ast.ClassDef):
            row = self.last
        outer: Statement | None = self
        while outer is not None and outer is not self.scope:
            if isinstance(outer.node, ast.For | ast.AsyncFor | ast.While):
                row = outer.last
            outer = outer.parent
        return row

    def at(self, row: int) -> list[Statement]:
        """The innermost statements on a row. A compound statement stands for its header."""
        found, stack = [], [self]
        while stack:
            outer = stack.pop()
            index = bisect_right(outer._child_rows, row)
            inner = []
            while index and outer.children[index - 1].last >= row:
                index -= 1
                inner.append(outer.children[index])
            if outer.parent and (not inner or (inner[-1].first == row and outer._shares(row))):
                found.append(outer)
            stack += inner
        return found

    def _shares(self, row: int) -> bool:
        return self.children[0].first == row or isinstance(self.node, ast.Try | ast.Match)

    def own_statements(self) -> Iterator[Statement]:
        """The statements of this scope in source order, without those of inner scopes."""
        stack = self.children[::-1]
        while stack:
            statement = stack.pop()
            yield statement
            if not statement.is_scope:
                stack += statement.children[::-1]


class Printer:
    """Writes the kept statements, each with its own text and columns."""

    def __init__(self, lines: list[str]) -> None:
        self._source = lines
        self._last_row = 0
        self.lines: list[str] = []
        self.rows: list[int] = []

    def block(self, body: list[Statement]) -> None:
        written = len(self.lines)
        index = 0
        while index < len(body):
            # Statements joined by semicolons stay or go together.
            group = [body[index]]
            while (
                index + len(group) < len(body) and body[index + len(group)].first == group[-1].last
            ):
                group.append(body[index + len(group)])
            index += len(group)
            if len(group) > 1 and any(statement.kept for statement in group):
                self._copy(group[0].first, group[-1].last)
            elif group[0].kept:
                self._statement(group[0])
        if len(self.lines) == written and body:
            self._invent(body[0], "pass")

    def _statement(self, statement: Statement) -> None:
        if statement.bare and isinstance(statement.node, ast.Return | ast.Raise):
            self._invent(statement, "raise" if isinstance(statement.node, ast.Raise) else "return")
        elif not statement.blocks or not self._is_regular(statement):
            self._copy(self._start(statement), statement.last)
        else:
            self._compound(statement)

    def _compound(self, statement: Statement) -> None:
        row = self._start(statement)
        for keyword, clause, body in statement.blocks:
            if self._is_elif(body[0]):
                if body[0].kept:
                    self._statement(body[0])
                continue
            if keyword:
                self._invent(statement, f"{keyword}:")
            else:
                row = clause.lineno if isinstance(clause, ast.ExceptHandler) else row
                end = self._start(body[0]) - 1
                while _is_filler(self._source[end - 1]):
                    end -= 1
                self._copy(row, end)
            self.block(body)
            row = body[-1].last + 1

    def _start(self, statement: Statement) -> int:
        row = statement.first
        if getattr(statement.node, "decorator_list", None):
            while not self._source[row - 1].lstrip().startswith("@"):
                row -= 1
        return row

    def _is_elif(self, statement: Statement) -> bool:
        line = self._source[statement.first - 1]
        return isinstance(statement.node, ast.If) and line.lstrip().startswith("elif")

    def _is_regular(self, statement: Statement) -> bool:
        """Whether each block starts on a line of its own."""
        for _, _, body in statement.blocks:
            node = body[0].node
            assert isinstance(node, ast.stmt)
            if self._source[node.lineno - 1][: node.col_offset].strip():
                return False
        return True

    def _copy(self, first: int, last: int) -> None:
        first = max(first, self._last_row + 1)
        self.lines += self._source[first - 1 : last]
        self.rows += range(first, last + 1)
        self._last_row = max(last, self._last_row)

    def _invent(self, like: Statement, text: str) -> None:
        line = self._source[self._start(like) - 1]
        self.lines.append(line[: len(line) - len(line.lstrip())] + text)
        self.rows.append(like.first)


def _is_filler(line: str) -> bool:
    text = line.strip()
    return text in ("", "\\") or (text.startswith("#") and '"""' not in text and "'''" not in text)
