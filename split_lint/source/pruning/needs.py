"""What a statement needs: all that decides its names' values, and whether it is reached."""

from __future__ import annotations

import ast
import builtins
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush

from split_lint.semantics.names import (
    CALL_METHODS,
    INITIALIZERS,
)
from split_lint.source.pruning.callees import initializers, is_followed
from split_lint.source.pruning.file_index import FileIndex, Import, bases_of
from split_lint.source.pruning.outline import EVERYWHERE, FIRST_ROW, Definition, Statement, between
from split_lint.source.pruning.scope_index import ScopeIndex, unpacks_shape
from split_lint.source.pruning.selection import Selection

# A statement that touches an alias, after its row and a tie-breaker.
_Contact = tuple[int, int, str, Statement]


class Needs:
    """Keeps a statement in one of three ways, each of which includes the one before.

    `kept.add`: for what it does to names. `_keep_value`: with all that its value depends on.
    `keep_event`: with all that decides whether it is reached.
    """

    def __init__(self, file: FileIndex, for_hazards: bool) -> None:
        self._for_hazards = for_hazards
        self._file, self._module, self._search = file, file.module, file.search
        self._said, self._index = file.mentions.__getitem__, file.scopes.__getitem__
        self.kept = Selection()
        self._keep = self.kept.add
        self._done: set[tuple[object, ...]] = set()
        self._taken: dict[tuple[object, ...], int] = {}
        self._watched: dict[tuple[Statement, str], int] = {}
        self._contacts: defaultdict[Statement, list[_Contact]] = defaultdict(list)
        self._last_read: defaultdict[Statement, int] = defaultdict(int)
        self._work: list[Callable[[], None]] = []

    def finish(self) -> Selection:
        """Keep what is still wanted. A work list, because chains of names can be long."""
        for statement in self._file.always_needed if self._work else ():
            self._keep(statement)
        while self._work:
            self._work.pop()()
        # Without its `__init__`, a class would read as a record.
        for statement in list(self.kept.statements):
            for initializer in initializers(statement):
                self._keep(initializer, bare=True)
        return self.kept

    def keep_export(self, name: str) -> None:
        """Keep what another file gets by importing a name."""
        self._work.append(partial(self._need, self._module, name))
        self.keep_callable(name)

    def keep_with_arguments(self, statement: Statement) -> None:
        """Keep an event with every name that it reads, also those that no result depends on."""
        self.keep_event(statement)
        said = self._said(statement)
        self._read(statement, said.reads - said.depends - said.computes_with)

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

    def keep_event(self, statement: Statement) -> None:
        if self._once("event", statement):
            self._keep_value(statement)
            self._read(statement, self._said(statement).computes_with)
            self._keep_path(statement)

    def keep_use(self, statement: Statement) -> None:
        """Keep a statement that only shows how a value is used, and by which library."""
        self._keep(statement)
        if self._once("use", statement):
            self._read(statement, self._said(statement).reads & self._file.libraries)

    def keep_callable(self, name: str) -> None:
        """Keep what an object of this class needs to be called, or a plain one to be read."""
        for cls in self._file.callees.classes(name) if self._once("new", name) else ():
            for method in (*CALL_METHODS, *["__init__"] * (not bases_of(cls))):
                self._work.append(partial(self._need_member, cls, f".{method}"))

    def keep_checks(self, scope: Statement, last: int) -> None:
        """A hazard gives way to any `%` that has run before, and any call may hide one."""
        statements = scope.own_statements() if self._for_hazards else []
        for statement in self._new(statements, 0, last, "checks", scope):
            said = self._said(statement)
            if said.reads or said.takes_remainder:
                self.keep_event(statement)
                for callee in said.calls:
                    self.keep_callable(callee)

    def _keep_definition(self, statement: Statement) -> None:
        """Keep a statement that binds a needed name, with what a call of it would run."""
        self._keep_value(statement)
        if statement.is_scope and statement not in self.kept.whole and is_followed(statement):
            self.kept.whole.add(statement)
            for inner in statement.own_statements():
                self._work.append(partial(self._keep_inner, inner))

    def _keep_inner(self, statement: Statement) -> None:
        if isinstance(statement.node, ast.Raise):
            self._keep(statement, bare=True)
            return
        self._keep_definition(statement)
        for callee in self._said(statement).calls:
            self.keep_callable(callee)
        for name in self._said(statement).binds:
            if name[0] == ".":
                self._need_attribute(statement.scope, name)

    def _keep_path(self, statement: Statement) -> None:
        """Keep what decides whether, and after which checks, a statement is reached."""
        for header in statement.headers():
            if isinstance(header.node, ast.If | ast.While):
                self._work.append(partial(self.keep_event, header))
        scope = statement.scope
        self._work.append(partial(self._enter, scope, statement.header_end))
        if scope is not self._module and self._once("entered", scope):
            self._keep_value(scope)
            self._keep_path(scope)

    def _enter(self, scope: Statement, last: int) -> None:
        """Keep the exits, checks and reshapes of a scope, up to a row."""
        if self._once("reshapes", scope):
            self._keep_reshapes(scope)
        for call in self._new(self._file.hidden_guards.get(scope, []), 0, last, "calls", scope):
            self.keep_event(call)
        for guard in self._new(self._index(scope).guards, 0, last, scope):
            if isinstance(guard.node, ast.Return | ast.Raise):
                self._keep(guard, bare=True)
                self._keep_path(guard)
            else:
                self.keep_event(guard)

    def _keep_reshapes(self, scope: Statement) -> None:
        """All of them: one in a loop, or in an inner function, may run at any time."""
        index = self._index(scope)
        for statement in index.reshapes:
            self.keep_event(statement)
        for statement in between(self._file.reshapes, scope.first, scope.last):
            if statement.scope is scope:
                continue
            for name in self._said(statement).changes:
                if name in index.touching and name != "self" and "." not in name:
                    self._keep(statement)
                    self._work.append(partial(self._need, scope, name))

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
        if last > self._last_read[scope]:
            self._last_read[scope] = last
            self._keep_due_contacts(scope)
        for statement in self._new(index.touching.get(name, []), first, last, scope, name, first):
            said = self._said(statement)
            if name in said.binds or (name in said.reads and unpacks_shape(statement.node)):
                if not self._is_silent_function(statement, index):
                    self._keep_definition(statement)
                    self.kept.names[statement].add(name)
                    for callee in said.calls:
                        self.keep_callable(callee)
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
        if any(map(self._file.callees.may_look_at_arguments, said.calls)):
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
            heappush(self._contacts[scope], (statement.first, id(statement), alias, statement))
        self._keep_due_contacts(scope)
        if "." not in alias and self._once("inner", scope, alias):
            self._keep_inner_changes(scope, alias)

    def _keep_due_contacts(self, scope: Statement) -> None:
        """What happens to an alias after the last row that reads anything does not matter."""
        contacts = self._contacts[scope]
        while contacts and contacts[0][0] <= self._last_read[scope]:
            *_, alias, statement = heappop(contacts)
            self._keep_contact(statement, alias)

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
                    self._work.append(partial(self.keep_checks, initializer, EVERYWHERE))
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
        for statement in self._file.outside_stores(name) if self._once("stores", name) else ():
            self._keep(statement)
        for other in self._file.relatives(cls):
            for statement in self._search.mentioning(name[1:], other):
                if not {name, name[1:]}.isdisjoint(self._said(statement).binds):
                    self._keep(statement, bare=statement.is_scope)
            self._keep(other)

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
