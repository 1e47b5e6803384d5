"""What one statement does with names, as far as the pruner needs to know."""

from __future__ import annotations

import ast
import re
from collections.abc import Container
from functools import cache
from typing import Any

from split_lint.semantics.names import (
    CALL_NAMES,
    CHANGING_METHODS,
    CONVERTERS,
    MAY_RETURN_INPUT,
    PURE_CALLS,
    RESHAPERS,
    RESHAPING_ATTRIBUTES,
    SEPARATORS,
)
from split_lint.source.pruning.callees import Callees
from split_lint.source.pruning.outline import Definition

_BLOCK_FIELDS = frozenset({"body", "orelse", "finalbody"})
_SKIPPED_FIELDS = frozenset({"ctx", "op", "ops", "type_comment", "kind"})
_EXITS = (ast.Assert, ast.Return, ast.Raise, ast.Break, ast.Continue)
_DISPLAYS = frozenset({ast.List, ast.Tuple, ast.Set, ast.Dict})
# Calls that hand on the pieces of a split.
_WRAPPERS = frozenset({"enumerate", "iter", "list", "map", "reversed", "sorted", "tuple", "zip"})
_RETURN_ARGUMENT = CONVERTERS | {"cast", "dropout"}
_HOLDERS = frozenset({"Namespace", "SimpleNamespace", "cast", "dict"})
_GUARDING_CALLS = frozenset(
    {"__init__", "exec", "exit", "run_cell", "run_cell_magic", "run_line_magic"}
)


class Mentions:
    """The names in a simple statement, or in a compound statement's header.

    `self.size` is mentioned as `self` and `.size`; `box.size` as `box`, `.size` and `box.size`.
    """

    __slots__ = (
        "_has_walrus",
        "aliases",
        "binds",
        "calls",
        "changes",
        "computes_with",
        "copies",
        "depends",
        "guards",
        "hands_on",
        "has_lambda",
        "nests",
        "reads",
        "receivers",
        "replaces",
        "reshapes",
        "splits",
        "splits_by_size",
        "takes_remainder",
        "uses",
    )

    def __init__(self, statement: ast.AST, split_names: Container[str], callees: Callees) -> None:
        # Every name that is read, and those among them that the statement's value depends on.
        self.reads: set[str] = set()
        self.depends: set[str] = set()
        # Others, in arguments that no result depends on, and that are more than a name.
        self.computes_with: set[str] = set()
        # The names whose own `split` or `chunk` is called.
        self.receivers: set[str] = set()
        # Names that are bound, deleted, or changed in place.
        self.binds: set[str] = set()
        self.changes: set[str] = set()
        # Names whose object goes into a call that may change it, or a division that shows its kind.
        self.hands_on: set[str] = set()
        # Names whose object, or part of it, the bound names may now stand for.
        self.aliases: set[str] = set()
        # Names that are indexed, measured, looped over, tested or edited.
        self.uses: set[str] = set()
        # Names that are called, directly or through a method.
        self.calls: set[str] = set()
        # Names whose earlier value cannot outlive the statement.
        self.replaces: list[str] = []
        self.splits = self.splits_by_size = self.has_lambda = self._has_walrus = False
        self.reshapes = self.takes_remainder = False
        # What it binds may hold a list, which any use of the name may then change.
        self.nests = False
        # Its value may be a new list with the items of another.
        self.copies = False
        # The statement may leave the block, or bind names that it does not spell.
        self.guards = isinstance(statement, _EXITS)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.binds.update(imported_names(statement))
            return
        parts, hidden = _children(statement), []
        for decorator in getattr(statement, "decorator_list", ()):
            if callees.is_opaque_decorator(getattr(decorator, "func", decorator)):
                parts.remove(decorator)
                hidden.append(decorator)
        hidden += self._walk(parts, self.depends, split_names, callees)
        while hidden:
            self._walk([n for n in hidden if _is_name(n)], self.reads, split_names, callees)
            computed = [node for node in hidden if not _is_name(node)]
            hidden = self._walk(computed, self.computes_with, split_names, callees)
        self._statement(statement, callees)
        self.reads |= self.depends | self.computes_with
        if isinstance(statement, ast.If | ast.While | ast.Assert):
            self.uses |= self.reads

    def _statement(self, node: ast.AST, callees: Callees) -> None:
        if isinstance(node, ast.Global | ast.Nonlocal):
            self.binds.update(node.names)
        elif isinstance(node, Definition):
            self.binds.add(node.name)
        elif isinstance(node, ast.Assign):
            targets = (t for target in node.targets for t in getattr(target, "elts", [target]))
            self.replaces = [target.id for target in targets if isinstance(target, ast.Name)]
        elif isinstance(node, ast.AugAssign):
            _add_roots(node.target, self.changes)
            self.depends |= self.binds
        if self._has_walrus or len(getattr(node, "targets", ())) > 1:
            self.aliases |= self.binds
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            self.depends.update(_quoted_names(annotation))
        if value := getattr(node, "value", None) or getattr(node, "iter", None):
            _add_sources(value, self.aliases)
            self.nests = type(value) in _DISPLAYS
            self.copies = type(value) is ast.BinOp and type(value.op) in (ast.Add, ast.Mult)
            self.copies |= type(value) is ast.Call and _name_of(value) in ("copy", "deepcopy")
            if type(value) is ast.Call and (
                _name_of(value) in _HOLDERS or callees.may_spare(_name_of(value))
            ):
                self.nests = True
                for argument in (*value.args, *(keyword.value for keyword in value.keywords)):
                    _add_sources(argument, self.aliases)
            # A notebook's magic, which may bind any name.
            self.guards |= type(value) is ast.Constant and value.value is ...
        self.hands_on |= self.aliases

    def _walk(
        self, stack: list[Any], reads: set[str], split_names: Container[str], callees: Callees
    ) -> list[Any]:
        """Returns, unwalked, the arguments that no result depends on. This is the hot loop."""
        hidden: list[Any] = []
        while stack:
            node = stack.pop()
            kind = type(node)
            if kind is ast.Name:
                (reads if type(node.ctx) is ast.Load else self.binds).add(node.id)
            elif kind is ast.Attribute:
                owner = node.value
                if type(node.ctx) is not ast.Load:
                    self._store(node)
                elif type(owner) is ast.Name:
                    (reads if owner.id == "self" else self.uses).add("." + node.attr)
                if node.attr in CHANGING_METHODS:
                    _add_roots(owner, self.changes)
                    self.reshapes |= node.attr in RESHAPERS
                stack.append(owner)
            elif kind is ast.Call:
                arguments = [*node.args, *[keyword.value for keyword in node.keywords]]
                self._call(node, arguments, split_names)
                stack.append(node.func)
                if arguments:
                    (hidden if callees.is_opaque(node.func) else stack).extend(arguments)
            elif kind is ast.arguments:
                # `parameters` tells what each one reads, should it be needed.
                defaults = [*node.defaults, *filter(None, node.kw_defaults)]
                stack += (default for default in defaults if type(default) is not ast.Constant)
            elif kind is not ast.Constant:
                children = _children(node)
                self._other(node, children)
                stack += children
        return hidden

    def _test(self, *tests: ast.expr) -> None:
        stack: list[ast.AST] = [*tests]
        while stack:
            node = stack.pop()
            if type(node) is ast.Name:
                self.uses.add(node.id)
            elif type(node) is not ast.Constant:
                stack += _children(node)
                if type(node) is ast.Attribute and type(node.value) is ast.Name:
                    self.uses.add(f".{node.attr}")

    def _store(self, node: ast.Attribute) -> None:
        if type(node.value) is ast.Name:
            self.binds.add(f".{node.attr}")
        _add_roots(node.value, self.changes)
        self.reshapes |= node.attr in RESHAPING_ATTRIBUTES

    def _call(self, node: ast.Call, arguments: list[ast.expr], split_names: Container[str]) -> None:
        func = node.func
        name = _name_of(node)
        is_overload = type(func) is ast.Attribute and getattr(func.value, "attr", "") in split_names
        if (name in split_names and not _splits_text(node)) or name == "make_node" or is_overload:
            self.splits = True
            has_list = any(type(argument) in _DISPLAYS for argument in arguments)
            self.splits_by_size |= "chunk" not in name and not has_list
            _add_sources(getattr(func, "value", None), self.receivers)
        _add_roots(func, self.calls)
        if type(func) is ast.Attribute and name[-1] == "_":
            _add_roots(func.value, self.changes)
        is_use = name in _WRAPPERS or name == "len"
        for keyword in node.keywords:
            is_use |= keyword.arg == "inplace"
            if keyword.arg == "out":
                _add_roots(keyword.value, self.changes)
                self.reshapes = True
        self.guards |= name in _GUARDING_CALLS
        self.takes_remainder |= name == "divmod"
        is_called = name in ("function", "jit", "pjit") or "aises" in name
        if name in PURE_CALLS and not is_use:
            return
        sources: set[str] = set()
        for argument in arguments:
            _add_sources(argument, sources)
        if is_called:
            self.calls |= sources
        if name not in PURE_CALLS:
            self.hands_on |= sources
        if is_use:
            self.uses |= sources

    def _other(self, node: Any, children: list[ast.AST]) -> None:
        kind = type(node)
        if kind is ast.BinOp:
            if type(node.op) in (ast.FloorDiv, ast.Mod) and type(node.left) is not ast.Subscript:
                _add_sources(node.left, self.hands_on)
            self.takes_remainder |= type(node.op) is ast.Mod
        elif kind is ast.Subscript:
            _add_roots(node, self.uses if type(node.ctx) is ast.Load else self.changes)
        elif kind in _DISPLAYS:
            for child in children:
                _add_sources(child, self.hands_on)
        elif kind is ast.NamedExpr:
            _add_sources(node.value, self.aliases)
            # Its value may stand among arguments that are otherwise passed over.
            self.guards = self._has_walrus = True
        elif kind is ast.comprehension:
            _add_sources(node.iter, self.uses)
            self._test(*node.ifs)
        elif kind is ast.Lambda:
            self.has_lambda = True
        elif kind in (ast.BoolOp, ast.IfExp):
            self._test(getattr(node, "test", node))
        elif kind in (ast.ExceptHandler, ast.MatchAs, ast.MatchStar) and node.name:
            self.binds.add(node.name)
        elif kind is ast.MatchMapping and node.rest:
            self.binds.add(node.rest)


def _is_name(node: ast.AST) -> bool:
    while type(node) is ast.Attribute:
        node = node.value
    return type(node) is ast.Name


def _name_of(call: ast.Call) -> str:
    return call.func.attr if type(call.func) is ast.Attribute else getattr(call.func, "id", "")


def imported_names(node: ast.Import | ast.ImportFrom) -> list[str]:
    return [alias.asname or alias.name.partition(".")[0] for alias in node.names]


def parameters(node: ast.AST) -> dict[str, list[str]]:
    """A function's parameters, each with the names that its annotation and default read."""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return {}
    args = node.args
    positional = [*args.posonlyargs, *args.args]
    defaults = [*[None] * (len(positional) - len(args.defaults)), *args.defaults, *args.kw_defaults]
    return {
        arg.arg: [name for part in (arg.annotation, default) if part for name in _all_names(part)]
        for arg, default in zip([*positional, *args.kwonlyargs], defaults, strict=True)
    }


def _all_names(node: ast.AST) -> list[str]:
    names, stack = _quoted_names(node), [node]
    while stack:
        node = stack.pop()
        names += [node.id] if isinstance(node, ast.Name) else []
        stack += _children(node)
    return names


def _quoted_names(annotation: ast.AST) -> list[str]:
    names, stack = [], [annotation]
    while stack:
        node = stack.pop()
        if type(node) is ast.Constant:
            names += re.findall(r"\w+", node.value) if isinstance(node.value, str) else []
        elif type(node) not in (ast.Name, ast.Attribute):
            stack += _children(node)
    return names


def _children(node: ast.AST) -> list[ast.AST]:
    """A node's children, less the statements in its blocks."""
    children: list[ast.AST] = []
    kind: type = type(node)
    for name in _fields(kind):
        child = getattr(node, name)
        if type(child) is list:
            children += [item for item in child if isinstance(item, ast.AST)]
        elif isinstance(child, ast.AST):
            children.append(child)
    return children


@cache
def _fields(kind: type[ast.AST]) -> list[str]:
    has_blocks = issubclass(kind, ast.stmt | ast.ExceptHandler | ast.match_case)
    skipped = _SKIPPED_FIELDS | _BLOCK_FIELDS if has_blocks else _SKIPPED_FIELDS
    return [name for name in kind._fields if name not in skipped]


def _splits_text(node: ast.Call) -> bool:
    if getattr(node.func, "attr", None) != "split":
        return False
    receiver = getattr(node.func, "value", None)
    if isinstance(receiver, ast.Attribute) and (
        getattr(receiver.value, "id", None),
        receiver.attr,
    ) == ("os", "path"):
        return True
    if not node.args:
        return not node.keywords
    if type(first := node.args[0]) is ast.Attribute and first.attr.endswith("sep"):
        return ast.unparse(first) in SEPARATORS
    return type(getattr(first, "value", None)) is str


def _attribute_names(owner: str, attribute: str) -> tuple[str, ...]:
    return (f".{attribute}",) if owner == "self" else (f".{attribute}", f"{owner}.{attribute}")


def _add_roots(node: Any, names: set[str]) -> None:
    """The name at the start of `a.b[i].c`, and its first attribute."""
    while (kind := type(node)) in (ast.Attribute, ast.Subscript, ast.Starred, ast.Call):
        if kind is ast.Attribute and type(node.value) is ast.Name:
            names.update(_attribute_names(node.value.id, node.attr))
        node = node.func if kind is ast.Call else node.value
    if kind is ast.Name:
        names.add(node.id)


def _add_sources(node: Any, names: set[str]) -> None:
    """The names whose object, or an element or view of it, an expression may give."""
    kind = type(node)
    if kind is ast.Name:
        names.add(node.id)
    elif kind is ast.Attribute:
        if type(node.value) is ast.Name:
            names.update(_attribute_names(node.value.id, node.attr))
    elif kind is ast.Constant or kind is ast.BinOp:
        return
    elif kind in (ast.Subscript, ast.Starred, ast.NamedExpr):
        _add_sources(node.value, names)
    elif kind in (ast.ListComp, ast.GeneratorExp):
        for part in (node.elt, *(loop.iter for loop in node.generators)):
            _add_sources(part, names)
    elif kind is ast.IfExp:
        _add_sources(node.body, names)
        _add_sources(node.orelse, names)
    elif kind in (ast.Tuple, ast.List, ast.Dict, ast.BoolOp):
        for child in _children(node):
            _add_sources(child, names)
    elif kind is ast.Call and _name_of(node) in _RETURN_ARGUMENT:
        for argument in (*node.args[:1], *(keyword.value for keyword in node.keywords[:1])):
            _add_sources(argument, names)
    elif kind is ast.Call and getattr(node.func, "attr", None) in MAY_RETURN_INPUT:
        _add_sources(node.func.value, names)
    elif kind is ast.Call and getattr(node.func, "id", None) in _WRAPPERS:
        for argument in node.args:
            _add_sources(argument, names)


def split_names_of(imports: list[ast.ImportFrom]) -> frozenset[str]:
    """The names of split functions, with the aliases that these imports give them."""
    aliases = [alias for statement in imports for alias in statement.names]
    return CALL_NAMES | {a.asname for a in aliases if a.asname and a.name in CALL_NAMES}
