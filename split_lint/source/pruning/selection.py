"""What pruning has chosen to keep."""

from __future__ import annotations

from collections import defaultdict

from split_lint.source.pruning.outline import Statement


class Selection:
    def __init__(self) -> None:
        self.statements: set[Statement] = set()
        # The others are kept only for their effect on control flow, or for a method's name.
        self.in_full: set[Statement] = set()
        # The functions of which all is kept, so that their result can be followed.
        self.whole: set[Statement] = set()
        # For an import or a function, the names or parameters that are needed.
        self.names: defaultdict[Statement, set[str]] = defaultdict(set)

    def add(self, statement: Statement, bare: bool = False) -> None:
        """Keep a statement, and those around it."""
        if not bare:
            self.in_full.add(statement)
        outer: Statement | None = statement
        while outer is not None and outer not in self.statements:
            self.statements.add(outer)
            outer = outer.parent
