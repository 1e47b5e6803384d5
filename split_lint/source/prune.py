"""Pruning: drop the statements that cannot affect a split call, so that LibCST parses little.

It is only an optimisation, and knows names, never values. `docs/architecture.md` lists what it
keeps; whatever the evaluator learns from must be on that list.
"""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from split_lint.semantics.names import CALL_METHODS, EVIDENT_IMPORTS, INITIALIZERS, METHOD_NAMES
from split_lint.source.mentions import Definition, Mentions, split_names_of
from split_lint.source.outline import Printer, Statement

_EVERYWHERE = 1 << 60
_DECLARATION = re.compile(r"al (?:(?<=global )|(?<=nonlocal ))\w+ *(?:[,;#]|$)", re.MULTILINE)
_IMPORT = re.compile(r"import\b")


class Pruned(NamedTuple):
    lines: list[str]
    # For each line, its row in the original.
    rows: list[int]


def prune(tree: ast.Module, lines: list[str]) -> Pruned:
    pruner = _Pruner(tree, lines)
    pruner.run()
    printer = Printer(lines)
    printer.block(pruner.module.children)
    return Pruned(printer.lines, printer.rows)


class _Index:
    """One scope's statements, by the names that they mention."""

    def __init__(self, scope: Statement, mentions: Callable[[Statement], Mentions]) -> None:
        self.touching: dict[str, list[Statement]] = defaultdict(list)
        self.using: dict[str, list[Statement]] = defaultdict(list)
        self.guards: list[Statement] = []
        self.definitions: list[Statement] = []
        for statement in scope.own_statements():
            said = mentions(statement)
            touched = said.binds | said.changes | said.hands_on
            if isinstance(statement.node, ast.Assign) and _unpacks_shape(statement.node):
                touched = touched | said.reads
            for name in touched:
                self.touching[name].append(statement)
            for name in said.uses | said.aliases | said.changes:
                self.using[name].append(statement)
            if statement.is_scope:
                self.definitions.append(statement)
            if said.guards:
                self.guards.append(statement)
        # How far each list has been taken.
        self.taken: dict[str, int] = defaultdict(int)

    def take(self, key: str, statements: list[Statement], horizon: int) -> list[Statement]:
        start = stop = self.taken[key]
        while stop < len(statements) and statements[stop].first <= horizon:
            stop += 1
        self.taken[key] = stop
        return statements[start:stop]


class _Pruner:
    def __init__(self, tree: ast.Module, lines: list[str]) -> None:
        self.module = Statement(tree, None)
        self._text = "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._has_declarations = _DECLARATION.search(self._text) is not None
        self._mentions: dict[Statement, Mentions] = {}
        self._indexes: dict[Statement, _Index] = {}
        self._done: set[tuple[object, ...]] = set()
        self._work: list[Callable[[], None]] = []
        rows = self._rows(match.start() for match in _IMPORT.finditer(self._text))
        self._imports = [
            s for s in self._on(rows) if isinstance(s.node, ast.Import | ast.ImportFrom)
        ]
        nodes = [s.node for s in self._imports if isinstance(s.node, ast.ImportFrom)]
        self._split_names = split_names_of(nodes)

    def run(self) -> None:
        for statement in self._imports:
            if _is_evidence(statement.node):
                self._keep(statement)
        stems = {n for n in self._split_names if "plit" not in n and "chunk" not in n}
        for stem in ("plit", "chunk", *stems):
            for statement in self._mentioning(stem, self.module, whole_word=False):
                node = statement.node
                if isinstance(node, Definition) and node.name in METHOD_NAMES:
                    self._keep(statement)
                if self._said(statement).splits:
                    self._keep_split(statement)
        if "make_node" in self._text or "onnxscript" in self._text:
            for word in ("make_node", "make_model", "make_graph"):
                for statement in self._mentioning(word, self.module, whole_word=False):
                    self._keep_whole_scope(statement.scope)
        while self._work:
            self._work.pop()()

    def _first_time(self, *key: object) -> bool:
        if key in self._done:
            return False
        self._done.add(key)
        return True

    def _said(self, statement: Statement) -> Mentions:
        if statement not in self._mentions:
            assert isinstance(statement.node, ast.stmt)
            self._mentions[statement] = Mentions(statement.node, self._split_names)
        return self._mentions[statement]

    def _index(self, scope: Statement) -> _Index:
        if scope not in self._indexes:
            self._indexes[scope] = _Index(scope, self._said)
        return self._indexes[scope]

    def _rows(self, offsets: Iterator[int]) -> list[int]:
        return sorted({bisect_right(self._starts, offset) for offset in offsets})

    def _on(self, rows: list[int]) -> list[Statement]:
        return list({statement: None for row in rows for statement in self.module.at(row)})

    def _mentioning(self, word: str, within: Statement, whole_word: bool = True) -> list[Statement]:
        """The statements, at any depth, on whose lines the word stands."""
        return self._on(self._rows(self._find(word, within, whole_word)))

    def _find(self, word: str, within: Statement, whole_word: bool) -> Iterator[int]:
        text, end = self._text, self._starts[min(within.last, len(self._starts) - 1)]
        offset = text.find(word, self._starts[within.first - 1], end)
        while offset >= 0:
            stop = offset + len(word)
            around = f"a{text[offset - 1 : offset]}", f"a{text[stop : stop + 1]}"
            if not whole_word or not any(len(s) > 1 and s.isidentifier() for s in around):
                yield offset
            offset = text.find(word, stop, end)

    def _keep(self, statement: Statement) -> None:
        """Keep a statement for its effect on names; what it reads may be left unknown."""
        statement.bare = False
        self._keep_place(statement)

    def _keep_place(self, statement: Statement) -> None:
        statement.kept = True
        if statement.parent is not None and statement.parent is not self.module:
            statement.parent.bare = False
            self._work.append(partial(self._keep_header, statement.parent))

    def _keep_header(self, statement: Statement) -> None:
        if not statement.is_scope:
            self._keep_value(statement)
        elif self._first_time("header", statement):
            self._keep(statement)

    def _keep_value(self, statement: Statement) -> None:
        """Keep a statement and everything that its value depends on."""
        if not self._first_time("value", statement):
            return
        self._keep(statement)
        scope, horizon = statement.scope, statement.horizon
        self._work.append(partial(self._enter, scope, horizon))
        for name in self._said(statement).reads:
            self._work.append(partial(self._need, scope, name, horizon))
            if statement.is_scope:
                # Annotations are read when the function runs, and may name a later class.
                self._work.append(partial(self._need_from_inside, scope, name))
        if isinstance(statement.node, ast.ClassDef):
            for field in statement.children:
                if isinstance(field.node, ast.AnnAssign):
                    self._work.append(partial(self._keep_value, field))

    def _enter(self, scope: Statement, horizon: int) -> None:
        """Keep what decides whether, and after which checks, a row of the scope is reached."""
        if scope is not self.module:
            self._keep_value(scope)
        index = self._index(scope)
        for guard in index.take("", index.guards, horizon):
            if isinstance(guard.node, ast.Return | ast.Raise):
                self._keep_place(guard)
            else:
                self._keep_value(guard)

    def _need(self, scope: Statement, name: str, horizon: int) -> None:
        """Keep the statements that decide what a name holds, up to a row of a scope."""
        index = self._index(scope)
        for statement in index.take(name, index.touching.get(name, []), horizon):
            said = self._said(statement)
            if name in said.binds or (name in said.reads and _unpacks_shape(statement.node)):
                self._keep_value(statement)
            elif name == "self":
                continue
            elif name in said.aliases and said.binds:
                self._keep_value(statement)
                for alias in said.binds:
                    self._work.append(partial(self._need, scope, alias, _EVERYWHERE))
            else:
                self._keep(statement)
        if not self._first_time("outside", scope, name):
            return
        if name.startswith("."):
            self._need_attribute(scope, name)
            return
        self._keep_inner_changes(scope, name)
        if scope is not self.module and name not in _parameters(scope.node):
            self._need_from_inside(scope.scope, name)

    def _need_from_inside(self, scope: Statement, name: str) -> None:
        """An inner function may run at any time, so it can see any value that a name has had."""
        if not name.startswith("."):
            self._need(scope, name, _EVERYWHERE)

    def _keep_inner_changes(self, scope: Statement, name: str) -> None:
        index = self._index(scope)
        holds_data = name in _parameters(scope.node) or any(
            name in self._said(s).binds
            and not isinstance(s.node, Definition | ast.Import | ast.ImportFrom)
            for s in index.touching.get(name, [])
        )
        if not index.definitions or name == "self" or not (holds_data or self._has_declarations):
            return
        for definition in index.definitions:
            for statement in self._mentioning(name, definition):
                if holds_data or _declares(statement.node):
                    said = self._said(statement)
                    if name in said.changes or name in said.hands_on or _declares(statement.node):
                        self._keep(statement)

    def _need_attribute(self, scope: Statement, name: str) -> None:
        while scope is not self.module:
            if isinstance(scope.node, ast.ClassDef):
                self._need_member(scope, name)
            scope = scope.scope

    def _need_member(self, cls: Statement, name: str) -> None:
        """Keep what a class and its bases do with an attribute of `self`."""
        if not self._first_time("member", cls, name):
            return
        self._need(cls, name[1:], _EVERYWHERE)
        for statement in self._mentioning(name[1:], cls):
            said = self._said(statement)
            if name in said.binds or name in said.changes or name in said.hands_on:
                self._keep(statement)
        for method in self._index(cls).touching.keys() & set(INITIALIZERS):
            for initializer in self._index(cls).touching[method]:
                if initializer.is_scope:
                    self._enter(initializer, _EVERYWHERE)
                    self._need(initializer, name, _EVERYWHERE)
        assert isinstance(cls.node, ast.ClassDef)
        for base in (base.id for base in cls.node.bases if isinstance(base, ast.Name)):
            for scope in {cls.scope, self.module}:
                for other in self._index(scope).touching.get(base, []):
                    if isinstance(other.node, ast.ClassDef):
                        self._need_member(other, name)

    def _keep_split(self, statement: Statement) -> None:
        self._keep_value(statement)
        self._follow(statement, "pieces")
        scope = statement.scope
        while scope is not self.module and self._first_time("callers", scope):
            assert isinstance(scope.node, Definition)
            if not scope.node.name.startswith("__") and scope.node.name not in CALL_METHODS:
                self._keep_callers(scope.node.name)
            scope = scope.scope
        if any(isinstance(node, ast.Lambda) for node in ast.walk(statement.node)):
            self._follow(statement, "object")

    def _keep_callers(self, name: str) -> None:
        if self._first_time("called", name):
            for statement in self._mentioning(name, self.module):
                said = self._said(statement)
                if name in said.reads or f".{name}" in said.reads:
                    self._keep_value(statement)
                    self._follow(statement, "object")

    def _follow(self, statement: Statement, what: str) -> None:
        """Keep the later uses of the names that a statement binds to pieces, or to a callable."""
        scope = statement.scope
        for name in self._said(statement).binds:
            if self._first_time(what, scope, name):
                self._work.append(partial(self._follow_name, scope, name, what))

    def _follow_name(self, scope: Statement, name: str, what: str) -> None:
        if what == "pieces":
            users = self._index(scope).using.get(name, [])
        elif name.startswith("."):
            users = []
        else:
            users = [s for s in self._mentioning(name, scope) if name in self._said(s).reads]
        for user in users:
            self._keep_value(user)
            if name in self._said(user).aliases:
                self._follow(user, what)

    def _keep_whole_scope(self, scope: Statement) -> None:
        if self._first_time("whole", scope):
            for statement in scope.own_statements():
                self._keep_value(statement)


def _unpacks_shape(node: ast.AST) -> bool:
    """`n, c, h, w = x.shape` tells the rank of `x`."""
    if not isinstance(node, ast.Assign) or isinstance(node.targets[0], ast.Name):
        return False
    value = node.value.func if isinstance(node.value, ast.Call) else node.value
    return isinstance(value, ast.Attribute) and value.attr in ("shape", "size")


def _declares(node: ast.AST) -> bool:
    return isinstance(node, ast.Global | ast.Nonlocal)


def _parameters(node: ast.AST) -> set[str]:
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return set()
    return {a.arg for a in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)}


def _is_evidence(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.names[0].name == "*" or (node.module or "").split(".")[0] in EVIDENT_IMPORTS
    assert isinstance(node, ast.Import)
    return any(alias.name.split(".")[0] in EVIDENT_IMPORTS for alias in node.names)
