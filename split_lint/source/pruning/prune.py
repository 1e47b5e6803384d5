"""Pruning: drop the statements that cannot affect a split call, so that LibCST parses little.

It is only an optimisation, and knows names, never values. `docs/architecture.md` lists what it
keeps; whatever the evaluator learns from must be on that list.
"""

from __future__ import annotations

import ast
import builtins
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from split_lint.semantics.names import (
    CALL_METHODS,
    HARMLESS_DECORATORS,
    INITIALIZERS,
    METHOD_NAMES,
)
from split_lint.source.pruning.callees import decorators, initializers, is_followed
from split_lint.source.pruning.file_index import FileIndex, Import, bases_of
from split_lint.source.pruning.outline import EVERYWHERE, FIRST_ROW, Definition, Statement, between
from split_lint.source.pruning.printer import Printer
from split_lint.source.pruning.scope_index import ScopeIndex, unpacks_shape
from split_lint.source.pruning.selection import Selection


class Pruned(NamedTuple):
    lines: list[str]
    # For each line, its row in the original.
    rows: list[int]
    # The dotted names of the functions that hold a split call or a caller. Others need no run.
    active: frozenset[str]
    # The characters in the longest statement or header, less its indentation.
    longest: int


def prune(index: FileIndex, name: str | None = None) -> Pruned:
    """Keep what the split calls need; or, given a name, what its definition needs."""
    pruner = _Pruner(index)
    pruner.run(name)
    printer = Printer(index.lines, pruner.kept)
    printer.block(index.module.children)
    return Pruned(printer.lines, printer.rows, frozenset(pruner.active), printer.longest)


class _Pruner:
    """Keeps a statement in one of three ways, each of which includes the one before.

    `_keep`: for what it does to names. `_keep_value`: with all that its value depends on.
    `_keep_event`: with all that decides whether it is reached.
    """

    def __init__(self, file: FileIndex) -> None:
        self._file, self._module, self._search = file, file.module, file.search
        self._said, self._index = file.mentions.__getitem__, file.scopes.__getitem__
        self.kept = Selection()
        self._keep = self.kept.add
        self.active: set[str] = set()
        self._done: set[tuple[object, ...]] = set()
        self._taken: dict[tuple[object, ...], int] = {}
        self._watched: dict[tuple[Statement, str], int] = {}
        self._work: list[Callable[[], None]] = []

    def run(self, name: str | None) -> None:
        if name is None:
            self._start_from_splits()
        else:
            self._work.append(partial(self._need, self._module, name))
            self._keep_callable(name)
        for statement in self._file.always_needed if self._work else ():
            self._keep(statement)
        while self._work:
            self._work.pop()()
        # Without its `__init__`, a class would read as a record.
        for statement in list(self.kept.statements):
            for initializer in initializers(statement):
                self._keep(initializer, bare=True)

    def _start_from_splits(self) -> None:
        stems = {
            name for name in self._file.split_names if "plit" not in name and "chunk" not in name
        }
        for stem in ("plit", "chunk", *stems):
            # The name, then a bracket: comments may stand between them.
            for statement in self._search.matching(rf"{stem}\w*+(?:\.\w+)?(?:[\s\\)]|#.*+)*+\("):
                if isinstance(statement.node, Definition) and statement.node.name in METHOD_NAMES:
                    self._keep(statement)
                if self._said(statement).splits:
                    self._keep_split(statement)
        if "make_node" in self._search.text:
            for statement in self._search.matching(r"make_(?:node|opsetid|operatorsetid)"):
                for other in (
                    statement.scope.own_statements() if self._once("graph", statement.scope) else ()
                ):
                    self._keep_start(other)

    def _once(self, *key: object) -> bool:
        if key in self._done:
            return False
        self._done.add(key)
        return True

    def _new(
        self, statements: list[Statement], first: int, last: int, *key: object
    ) -> list[Statement]:
        """Those that start between two rows, less the ones already given under this key."""
        start = self._taken.get(key) or bisect_left(statements, first, key=FIRST_ROW)
        stop = self._taken[key] = bisect_right(statements, last, start, key=FIRST_ROW)
        return statements[start:stop]

    def _keep_value(self, statement: Statement) -> None:
        if not self._once("value", statement):
            return
        self._keep(statement)
        self._read(statement, self._said(statement).depends)
        if isinstance(statement.node, ast.ClassDef):
            for field in statement.children:
                if isinstance(field.node, ast.AnnAssign):
                    self._keep_value(field)
        # A test narrows the names that the statement reads.
        for header in statement.headers():
            if "isinstance" in self._said(header).reads and self._once("test", header):
                self._read(header, self._said(header).reads)

    def _keep_definition(self, statement: Statement) -> None:
        """Keep a statement that binds a needed name, with what a call of it would run."""
        self._keep_value(statement)
        if statement.is_scope and statement not in self.kept.whole and is_followed(statement):
            self.kept.whole.add(statement)
            for inner in statement.own_statements():
                self._work.append(partial(self._keep_inner, inner))

    def _keep_callable(self, name: str) -> None:
        """Keep what an object of this class needs to be called, or a plain one to be read."""
        for cls in self._file.callees.classes(name) if self._once("new", name) else ():
            for method in (*CALL_METHODS, *["__init__"] * (not bases_of(cls))):
                self._work.append(partial(self._need_member, cls, f".{method}"))

    def _keep_start(self, statement: Statement) -> None:
        """Keep a statement for whose sake its function is run."""
        self._keep_event(statement)
        if self._once("start", statement):
            self._read(statement, self._said(statement).reads - self._said(statement).depends)
        names: list[str] = []
        scope = statement.scope
        while isinstance(scope.node, Definition):
            names.insert(0, scope.node.name)
            scope = scope.scope
        self.active.update(".".join(names[: depth + 1]) for depth in range(len(names)))

    def _keep_use(self, statement: Statement) -> None:
        """Keep a statement that only shows how a value is used, and by which library."""
        self._keep(statement)
        if self._once("use", statement):
            self._read(statement, self._said(statement).reads & self._file.libraries)

    def _keep_inner(self, statement: Statement) -> None:
        if isinstance(statement.node, ast.Raise):
            self._keep(statement, bare=True)
            return
        self._keep_definition(statement)
        for callee in self._said(statement).calls:
            self._keep_callable(callee)
        for name in self._said(statement).binds:
            if name[0] == ".":
                self._need_attribute(statement.scope, name)

    def _keep_event(self, statement: Statement) -> None:
        if self._once("event", statement):
            self._keep_value(statement)
            self._read(statement, self._said(statement).computes_with)
            self._keep_path(statement)

    def _keep_path(self, statement: Statement) -> None:
        """Keep what decides whether, and after which checks, a statement is reached."""
        for header in statement.headers():
            if isinstance(header.node, ast.If | ast.While):
                self._work.append(partial(self._keep_event, header))
        scope = statement.scope
        self._work.append(partial(self._enter, scope, statement.header_end))
        if scope is not self._module and self._once("entered", scope):
            self._keep_value(scope)
            self._keep_path(scope)

    def _enter(self, scope: Statement, last: int) -> None:
        index = self._index(scope)
        # In a loop, a later reshape counts too.
        reshapes = index.reshapes if self._once("reshapes", scope) else ()
        for guard in (*reshapes, *self._new(index.guards, 0, last, scope)):
            if isinstance(guard.node, ast.Return | ast.Raise):
                self._keep(guard, bare=True)
                self._keep_path(guard)
            else:
                self._keep_event(guard)

    def _read(self, reader: Statement, names: set[str]) -> None:
        scope = reader.scope
        index = self._index(scope)
        # Annotations are read when a function runs, and may name a later class.
        is_deferred = reader.is_scope or isinstance(scope.node, ast.ClassDef)
        for name in names:
            first, last = (0, EVERYWHERE) if is_deferred else index.rows_that_reach(reader, name)
            self._work.append(partial(self._need, scope, name, first, last))

    def _need(self, scope: Statement, name: str, first: int = 0, last: int = EVERYWHERE) -> None:
        """Keep the statements between two rows of a scope that decide what a name holds."""
        index = self._index(scope)
        for statement in self._new(index.touching.get(name, []), first, last, scope, name, first):
            said = self._said(statement)
            if name in said.binds or (name in said.reads and unpacks_shape(statement.node)):
                if not self._is_silent_function(statement, index):
                    self._keep_definition(statement)
                    self.kept.names[statement].add(name)
                    for callee in said.calls:
                        self._keep_callable(callee)
                    # After `b = a`, a change to `a` is one to `b`.
                    for source in index.sources(said):
                        self._work.append(partial(self._need_alias, statement, source))
            elif name != "self":
                self._keep_contact(statement, name)
        if self._once("inner", scope, name):
            if name.startswith("."):
                self._need_attribute(scope, name)
            else:
                self._keep_inner_changes(scope, name)
        if (
            not first
            and scope is not self._module
            and name[0] != "."
            and self._once("outer", scope, name)
        ):
            self.kept.names[scope].add(name)
            # An inner function may run at any time, so it can see any value that a name has had.
            for outer_name in index.parameters.get(name, [name]):
                self._work.append(partial(self._need, scope.scope, outer_name))

    def _keep_contact(self, statement: Statement, name: str) -> None:
        """Keep a statement that may change a name's object, or give it another name."""
        said = self._said(statement)
        self._keep(statement)
        # A function that is followed may leave its argument alone, or check it.
        if any(self._file.callees.may_spare(callee.lstrip(".")) for callee in said.calls):
            self._keep_value(statement)
        if name in said.changes:
            for kept in (statement, *statement.headers()):
                self._keep_value(kept)
        for alias in said.binds if name in self._index(statement.scope).sources(said) else ():
            self._keep_value(statement)
            self._work.append(partial(self._need_alias, statement, alias))

    def _need_alias(self, binder: Statement, alias: str) -> None:
        """Keep what may change an object through another name, whose own value is not needed."""
        scope = binder.scope
        # The rows from `known` on have been seen to.
        known = self._watched.get((scope, alias), EVERYWHERE)
        if binder.first >= known or alias == "self":
            return
        self._watched[scope, alias] = binder.first
        for statement in between(self._index(scope).touching.get(alias, []), binder.first, known):
            self._keep_contact(statement, alias)
        if "." not in alias and self._once("inner", scope, alias):
            self._keep_inner_changes(scope, alias)

    def _is_silent_function(self, statement: Statement, index: ScopeIndex) -> bool:
        """A function that hides no other name, and does not say what it returns, is as unknown."""
        node = statement.node
        if not isinstance(node, ast.FunctionDef) or node.returns or self._file.has_star_import:
            return False
        if is_followed(statement):
            return False
        is_top = statement.scope is self._module and not hasattr(builtins, node.name)
        binders = [s for s in index.touching[node.name] if node.name in self._said(s).binds]
        return is_top and len(binders) == 1

    def _keep_inner_changes(self, scope: Statement, name: str) -> None:
        index = self._index(scope)
        if not index.definitions or name == "self":
            return
        holds_data = name in index.parameters or any(
            name in self._said(s).binds and not isinstance(s.node, Definition | Import)
            for s in index.touching.get(name, [])
        )
        for definition in index.definitions if holds_data else ():
            for statement in self._search.mentioning(name, definition):
                said = self._said(statement)
                if name in said.changes or name in said.hands_on or name in index.nesting:
                    self._keep(statement)

    def _need_attribute(self, scope: Statement, name: str) -> None:
        while scope is not self._module:
            if isinstance(scope.node, ast.ClassDef):
                self._need_member(scope, name)
            scope = scope.scope

    def _need_member(self, cls: Statement, name: str) -> None:
        """Keep what a class and its bases do with an attribute of `self`."""
        if not self._once("member", cls, name):
            return
        for statement in self._index(cls).touching.get(name[1:], []):
            self._keep_definition(statement)
        self._keep_other_stores(cls, name)
        for statement in self._search.mentioning(name, cls):
            said = self._said(statement)
            if name in said.binds or name in said.changes or name in said.hands_on:
                self._keep(statement)
        for method in INITIALIZERS:
            for initializer in self._index(cls).touching.get(method, []):
                if initializer.is_scope:
                    self._keep_value(initializer)
                    self._work.append(partial(self._enter, initializer, EVERYWHERE))
                    self._work.append(partial(self._need, initializer, name))
        for base in (base.id for base in bases_of(cls) if isinstance(base, ast.Name)):
            for scope in {cls.scope, self._module}:
                for other in self._index(scope).touching.get(base, []):
                    if isinstance(other.node, ast.ClassDef):
                        self._need_member(other, name)

    def _keep_other_stores(self, cls: Statement, name: str) -> None:
        """Keep what sets an attribute from outside, in a related class, or by a computed name."""
        for statement in self._file.hidden_stores if self._once("hidden") else ():
            self._keep(statement)
        for statement in self._file.outside_stores(name):
            self._keep(statement)
        for other in self._file.relatives(cls):
            for statement in self._search.mentioning(name[1:], other):
                if not {name, name[1:]}.isdisjoint(self._said(statement).binds):
                    self._keep(statement, bare=statement.is_scope)
            self._keep(other)

    def _keep_split(self, statement: Statement) -> None:
        self._keep_start(statement)
        for callee in self._said(statement).calls:
            self._keep_callable(callee)
        for name in self._said(statement).receivers - self._file.imported - {"self"}:
            for user in self._index(statement.scope).using.get(name, []):
                self._keep_use(user)
        self._follow(statement, self._follow_pieces)
        if self._said(statement).has_lambda:
            self._follow(statement, self._follow_callable)
        scope = statement.scope
        while scope is not self._module and self._once("callers", scope):
            assert isinstance(scope.node, Definition)
            is_named = not scope.node.name.startswith("__") and scope.node.name not in CALL_METHODS
            if is_named and (self._file.expects_errors or _gets_arguments_unchanged(scope.node)):
                self._keep_callers(scope.node.name)
            scope = scope.scope

    def _keep_callers(self, name: str) -> None:
        for statement in self._search.mentioning(name, self._module) if self._once(name) else ():
            self._keep_if_caller(statement, {name, f".{name}"})

    def _keep_if_caller(self, statement: Statement, names: set[str]) -> None:
        """An alias is kept by whatever calls it."""
        said = self._said(statement)
        if names & said.calls:
            self._keep_start(statement)
        if names & (said.calls | said.aliases):
            self._follow(statement, self._follow_callable)

    def _follow(self, statement: Statement, follow: Callable[[Statement, str], None]) -> None:
        """Keep the later uses of the names that a statement binds."""
        for name in self._said(statement).binds:
            if self._once(follow.__name__, statement.scope, name):
                self._work.append(partial(follow, statement.scope, name))

    def _follow_callable(self, scope: Statement, name: str) -> None:
        for user in () if name.startswith(".") else self._search.mentioning(name, scope):
            self._keep_if_caller(user, {name})

    def _follow_pieces(self, scope: Statement, name: str) -> None:
        # Only for a `split` by a literal does it matter what else a piece meets.
        weighs_uses = scope in self._file.scopes_with_literal_splits
        for user in self._index(scope).using.get(name, []):
            said = self._said(user)
            if weighs_uses or name in said.uses or name in said.aliases or name in said.changes:
                self._keep_event(user)
            else:
                self._keep_use(user)
            if name in said.aliases:
                self._follow(user, self._follow_pieces)


def _gets_arguments_unchanged(node: Definition) -> bool:
    """The evaluator follows no call through a decorator that it does not know."""
    # The innermost may be `jax.jit`, under any name.
    return isinstance(node, ast.ClassDef) or {*decorators(node)[:-1]} <= HARMLESS_DECORATORS
