"""One scope's statements, by the names that they mention."""

from __future__ import annotations

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping

from split_lint.source.pruning.mentions import Mentions, parameters
from split_lint.source.pruning.outline import FIRST_ROW, Statement

_LOOPS = (ast.For, ast.AsyncFor, ast.While)


class ScopeIndex:
    def __init__(self, scope: Statement, mentions: Mapping[Statement, Mentions]) -> None:
        self._scope = scope
        # The statements that may bind a name or change its object, and those that use it.
        self.touching: defaultdict[str, list[Statement]] = defaultdict(list)
        self.using: defaultdict[str, list[Statement]] = defaultdict(list)
        self.guards: list[Statement] = []
        self.reshapes: list[Statement] = []
        self.definitions: list[Statement] = []
        # Plain assignments, by name and by the block that they stand in.
        self._assigning: defaultdict[tuple[str, int], list[Statement]] = defaultdict(list)
        self.parameters = parameters(scope.node)
        statements = [(statement, mentions[statement]) for statement in scope.own_statements()]
        # The names whose object may hold a list.
        self.nesting: set[str] = set()
        for _, said in statements:
            if said.nests or not self.nesting.isdisjoint(said.aliases):
                self.nesting |= said.binds
        for statement, said in statements:
            touched = said.binds | said.changes | said.hands_on | (said.reads & self.nesting)
            for name in touched | said.reads if unpacks_shape(statement.node) else touched:
                self.touching[name].append(statement)
            for name in said.reads | said.aliases | said.changes:
                self.using[name].append(statement)
            for name in said.replaces:
                self._assigning[name, statement.block].append(statement)
            if statement.is_scope:
                self.definitions.append(statement)
            if said.guards:
                self.guards.append(statement)
            if said.reshapes:
                self.reshapes.append(statement)

    def sources(self, said: Mentions) -> set[str]:
        """The names with which a statement's targets may share an object."""
        # `.size` stands for any object's attribute, unless it is read from `self`.
        names = {name for name in said.aliases if name[0] != "." or name in said.reads}
        takes_part = ".get" in said.calls or any("." in name for name in names)
        return names | (said.reads & self.nesting) if takes_part else names

    def rows_that_reach(self, reader: Statement, name: str) -> tuple[int, int]:
        """The first and last rows whose code can decide what `reader` finds in a name.

        The first is that of an assignment that must have run before it, or else 0.
        """
        last = reader.header_end
        statement = reader
        while statement is not self._scope and statement.parent is not None:
            if isinstance(statement.node, _LOOPS):
                last = statement.last
            assignments = self._assigning.get((name, statement.block), ())
            if before := bisect_left(assignments, statement.first, key=FIRST_ROW):
                return assignments[before - 1].first, last
            statement = statement.parent
        return 0, last


def unpacks_shape(node: ast.AST) -> bool:
    """`n, c, h, w = x.shape` tells the rank of `x`."""
    if not isinstance(node, ast.Assign) or isinstance(node.targets[0], ast.Name):
        return False
    value = node.value.func if isinstance(node.value, ast.Call) else node.value
    return isinstance(value, ast.Attribute) and value.attr in ("shape", "size")
