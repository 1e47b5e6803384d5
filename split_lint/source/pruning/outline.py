"""A file's statements as a tree that opens lazily."""

from __future__ import annotations

import ast
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import Any, NamedTuple

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
EVERYWHERE = 1 << 60
FIRST_ROW = attrgetter("first")
_DEFINITIONS = frozenset({ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef})
_WITH_CLAUSES = frozenset({ast.Try, ast.TryStar, ast.Match})
_COMPOUND = {ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith}
_COMPOUND |= _DEFINITIONS | _WITH_CLAUSES


class Block(NamedTuple):
    # "else" or "finally", where that is all of its header.
    keyword: str
    # The handler or case that heads it.
    clause: ast.AST | None
    body: list[Statement]


class Statement:
    """A statement, or the module. Its scope is the definition or module that it stands in."""

    __slots__ = (
        *("_blocks", "_children", "_own", "block", "first", "is_scope", "last", "node"),
        *("parent", "scope"),
    )

    def __init__(self, node: Any, parent: Statement | None = None, block: int = 0) -> None:
        self.node: ast.stmt | ast.Module = node
        # Tells the statements of one block from all others.
        self.block = block
        self.parent = parent
        self._blocks: list[Block] = []
        self._own: list[Statement] | None = None
        if parent is None:
            self.is_scope, self.scope, self.first, self.last = True, self, 1, EVERYWHERE
        else:
            self.is_scope = type(node) in _DEFINITIONS
            self.scope = parent if parent.is_scope else parent.scope
            self.first = _first_row(node) if self.is_scope else node.lineno
            self.last = node.end_lineno
        is_compound = parent is None or type(node) in _COMPOUND
        self._children: list[Statement] | None = None if is_compound else []

    @property
    def children(self) -> list[Statement]:
        return self._open() if self._children is None else self._children

    @property
    def blocks(self) -> list[Block]:
        if self._children is None:
            self._open()
        return self._blocks

    def _open(self) -> list[Statement]:
        node: Any = self.node
        if self.is_scope:
            blocks = [("", None, node.body)]
        else:
            clauses = getattr(node, "handlers", None) or getattr(node, "cases", ())
            blocks = [
                ("", None, getattr(node, "body", None)),
                *[("", clause, clause.body) for clause in clauses],
                ("else", None, getattr(node, "orelse", None)),
                ("finally", None, getattr(node, "finalbody", None)),
            ]
        self._children = []
        for keyword, clause, body in blocks:
            if body:
                statements = [Statement(child, self, id(body)) for child in body]
                self._blocks.append(Block(keyword, clause, statements))
                self._children += statements
        return self._children

    @property
    def header_end(self) -> int:
        """The last row of the statement's own expressions."""
        node: Any = self.node
        has_header = type(node) in _COMPOUND and type(node) not in _WITH_CLAUSES
        return _first_row(node.body[0]) if has_header else self.last

    def headers(self) -> list[Statement]:
        """The compound statements around this one, within its scope."""
        found, outer = [], self.parent
        while outer is not None and outer is not self.scope:
            found.append(outer)
            outer = outer.parent
        return found

    def at(self, row: int) -> list[Statement]:
        """The innermost statements on a row. A compound statement stands for its header."""
        found, stack = [], [self]
        while stack:
            outer = stack.pop()
            node: Any = outer.node
            if outer.parent and outer.is_scope and row < _first_row(node.body[0]):
                found.append(outer)
                continue
            children = outer.children
            stop = index = bisect_right(children, row, key=FIRST_ROW)
            while index and children[index - 1].last >= row:
                index -= 1
            if index == stop or (children[index].first == row and outer._shares(row)):
                found += [outer] if outer.parent else []
            stack += children[index:stop][::-1]
        return found

    def _shares(self, row: int) -> bool:
        return self.children[0].first == row or isinstance(self.node, ast.Try | ast.Match)

    def release(self) -> None:
        """Break the cycles, so that the large `ast` tree is freed without the collector."""
        stack = [self]
        while stack:
            outer = stack.pop()
            stack += [child for child in outer._children or () if child._children]
            del outer._blocks, outer._children, outer._own, outer.scope

    def own_statements(self) -> list[Statement]:
        """The statements of this scope in source order, without those of inner scopes."""
        if self._own is None:
            self._own, stack = [], self.children[::-1]
            while stack:
                statement = stack.pop()
                self._own.append(statement)
                if not statement.is_scope:
                    stack += statement.children[::-1]
        return self._own


def between(statements: list[Statement], first: int, last: int) -> list[Statement]:
    """Those of a sorted list that start between two rows."""
    start = bisect_left(statements, first, key=FIRST_ROW)
    return statements[start : bisect_right(statements, last, start, key=FIRST_ROW)]


def _first_row(node: ast.stmt) -> int:
    decorators: list[ast.expr] | None = getattr(node, "decorator_list", None)
    return decorators[0].lineno if decorators else node.lineno
