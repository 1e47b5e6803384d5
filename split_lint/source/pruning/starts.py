"""Where pruning starts: the split calls, what is done with their pieces, and their callers."""

from __future__ import annotations

import ast

from split_lint.semantics.names import (
    CALL_METHODS,
    HARMLESS_DECORATORS,
    METHOD_NAMES,
)
from split_lint.source.pruning.callees import decorators
from split_lint.source.pruning.file_index import FileIndex
from split_lint.source.pruning.needs import Needs
from split_lint.source.pruning.outline import Definition, Statement


class Starts:
    def __init__(self, file: FileIndex, needs: Needs) -> None:
        self._file, self._needs = file, needs
        self._started: set[Statement] = set()
        self._scopes_with_splits: set[Statement] = set()
        # The names that may stand for something that splits, or for pieces, each in its scope.
        self._callables: set[tuple[Statement, str, bool]] = set()
        self._pieces: set[tuple[Statement, str, bool, bool]] = set()

    def keep_all(self) -> frozenset[str]:
        """Returns the dotted names of the functions that hold a split call or a caller."""
        search = self._file.search
        others = {n for n in self._file.split_names if "plit" not in n and "chunk" not in n}
        for stem in ("plit", "chunk", *others):
            # The name, then a bracket: comments may stand between them.
            for statement in search.matching(rf"{stem}\w*+(?:\.\w+)?(?:[\s\\)]|#.*+)*+\("):
                if isinstance(statement.node, Definition) and statement.node.name in METHOD_NAMES:
                    self._needs.kept.add(statement)
                if self._file.mentions[statement].splits:
                    self._keep_split(statement)
        if "make_node" in search.text:
            for scope in {s.scope for s in search.matching(r"make_(?:node|opsetid|operatorsetid)")}:
                for statement in scope.own_statements():
                    self._start(statement)
        scopes = {statement.scope for statement in self._started}
        return frozenset(name for scope in scopes for name in _dotted_names(scope))

    def _start(self, statement: Statement) -> None:
        """Keep a statement for whose sake its function is run."""
        if statement not in self._started:
            self._started.add(statement)
            self._needs.keep_with_arguments(statement)

    def _keep_split(self, statement: Statement) -> None:
        said, scope = self._file.mentions[statement], statement.scope
        self._start(statement)
        self._needs.keep_checks(scope, statement.header_end)
        for callee in said.calls:
            self._needs.keep_callable(callee)
        for name in said.receivers - self._file.imported - {"self"}:
            for user in self._file.scopes[scope].using.get(name, []):
                self._needs.keep_use(user)
        self._follow_pieces(statement)
        if said.has_lambda:
            self._keep_callers(scope, said.binds, is_method=False)
        while isinstance(scope.node, Definition) and scope not in self._scopes_with_splits:
            self._scopes_with_splits.add(scope)
            name = scope.node.name
            is_named = not name.startswith("__") and name not in CALL_METHODS
            if is_named and (self._file.expects_errors or _gets_arguments_unchanged(scope.node)):
                self._keep_callers(self._file.module, {name}, is_method=True)
            scope = scope.scope

    def _keep_callers(self, scope: Statement, names: set[str], is_method: bool) -> None:
        """Keep the calls of these names and their aliases. A call keeps the alias that it needs."""
        wanted = [(scope, name, is_method) for name in names]
        while wanted:
            scope, name, is_method = key = wanted.pop()
            if name[0] == "." or key in self._callables:
                continue
            self._callables.add(key)
            spellings = {name, f".{name}"} if is_method else {name}
            for user in self._file.search.mentioning(name, scope):
                said = self._file.mentions[user]
                if spellings & said.calls:
                    self._start(user)
                if spellings & (said.calls | said.aliases):
                    wanted += ((user.scope, alias, False) for alias in said.binds)

    def _follow_pieces(self, split: Statement) -> None:
        """Keep the uses of the names that hold a split's result, or a piece of it."""
        scope, mentions = split.scope, self._file.mentions
        index = self._file.scopes[scope]
        # Only where a size may be meant as a count does it matter what else a piece meets.
        weighs_uses = mentions[split].splits_by_size
        names = mentions[split].binds
        wanted = [(name, len(names) == 1) for name in names]
        while wanted:
            name, may_be_list = wanted.pop()
            if (key := (scope, name, may_be_list, weighs_uses)) in self._pieces:
                continue
            self._pieces.add(key)
            for user in index.using.get(name, []):
                said = mentions[user]
                is_source = name in index.sources(said)
                # `pieces.copy()` and `pieces + more` hold the same pieces.
                is_copy = may_be_list and said.copies
                if weighs_uses or is_source or is_copy or name in said.uses | said.changes:
                    self._needs.keep_event(user)
                else:
                    self._needs.keep_use(user)
                if is_source or is_copy:
                    wanted += (
                        (other, may_be_list and len(said.binds) == 1) for other in said.binds
                    )
                if ".append" in said.calls:
                    wanted += ((holder, True) for holder in said.changes)


def _dotted_names(scope: Statement) -> list[str]:
    """A function's name, and those of the definitions around it."""
    names: list[str] = []
    while isinstance(scope.node, Definition):
        names.insert(0, scope.node.name)
        scope = scope.scope
    return [".".join(names[: depth + 1]) for depth in range(len(names))]


def _gets_arguments_unchanged(node: Definition) -> bool:
    """The evaluator follows no call through a decorator that it does not know."""
    # The innermost may be `jax.jit`, under any name.
    return isinstance(node, ast.ClassDef) or {*decorators(node)[:-1]} <= HARMLESS_DECORATORS
