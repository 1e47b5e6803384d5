"""A file's statements as a tree that opens lazily."""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
EVERYWHERE = 1 << 60


class Statement:
    """A statement, or the module. Its scope is the definition or module that it stands in."""

    def __init__(self, node: ast.stmt | ast.Module, parent: Statement | None, block: int) -> None:
        self.node = node
        # Tells the statements of one block from all others.
        self.block = block
        self.parent = parent
        self.is_scope = isinstance(node, Definition | ast.Module)
        self.scope: Statement = self if not parent else parent if parent.is_scope else parent.scope
        decorators = getattr(node, "decorator_list", None)
        self.first: int = decorators[0].lineno if decorators else getattr(node, "lineno", 1)
        self.last: int = getattr(node, "end_lineno", EVERYWHERE)
        self.kept = False
        # For an import or a function, the names or parameters that are needed.
        self.needed: set[str] = set()
        # Kept for what it does to control flow, or for a method's name, and not for its value.
        self.bare = True
        # For a function: all of it is kept, so that its result can be followed.
        self.is_whole = False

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
            (keyword, clause, [Statement(child, self, id(body)) for child in body])
            for keyword, clause, body in blocks
            if body
        ]

    @cached_property
    def children(self) -> list[Statement]:
        return [child for _, _, body in self.blocks for child in body]

    @cached_property
    def _child_rows(self) -> list[int]:
        return [child.first for child in self.children]

    @property
    def header_end(self) -> int:
        """The last row of the statement's own expressions."""
        has_clauses = isinstance(self.node, ast.Try | ast.TryStar | ast.Match)
        return self.children[0].first if self.children and not has_clauses else self.last

    def headers(self) -> Iterator[Statement]:
        """The compound statements around this one, within its scope."""
        outer = self.parent
        while outer is not None and outer is not self.scope:
            yield outer
            outer = outer.parent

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

    def release(self) -> None:
        """Break the cycles, so that the large `ast` tree is freed without the collector."""
        stack = [self]
        while stack:
            fields = vars(stack.pop())
            stack += (child for _, _, body in fields.get("blocks", ()) for child in body)
            fields.clear()

    def own_statements(self) -> Iterator[Statement]:
        """The statements of this scope in source order, without those of inner scopes."""
        stack = self.children[::-1]
        while stack:
            statement = stack.pop()
            yield statement
            if not statement.is_scope:
                stack += statement.children[::-1]
