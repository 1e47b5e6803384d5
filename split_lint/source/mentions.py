"""What one statement does with names, as far as the pruner needs to know."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator

from split_lint.semantics.names import (
    CALL_NAMES,
    MUTATORS,
    RESHAPERS,
    RESHAPING_ATTRIBUTES,
)

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_BLOCK_FIELDS = frozenset({"body", "orelse", "finalbody"})
_SKIPPED_FIELDS = frozenset({"ctx", "op", "ops", "type_comment", "kind"})
# Calls that hand on the pieces of a split.
_WRAPPERS = frozenset({"enumerate", "iter", "list", "map", "reversed", "tuple", "zip"})
_FIELDS: dict[type, tuple[str, ...]] = {}


class Mentions:
    """The names in a simple statement, or in a compound statement's header.

    An attribute of a name, such as `self.size`, is mentioned both as `self` and as `.size`.
    """

    __slots__ = ("aliases", "binds", "changes", "guards", "hands_on", "reads", "splits", "uses")

    def __init__(self, statement: ast.stmt, split_names: Container[str]) -> None:
        self.reads: set[str] = set()
        # Names that are bound, deleted, or changed in place.
        self.binds: set[str] = set()
        self.changes: set[str] = set()
        # Names whose object goes somewhere that may change it, such as into a call.
        self.hands_on: set[str] = set()
        # Names whose object, or part of it, the bound names may now stand for.
        self.aliases: set[str] = set()
        # Names that are indexed, called, unpacked, looped over or edited.
        self.uses: set[str] = set()
        self.splits = False
        # The statement may check a remainder, reshape an array, or leave the block.
        self.guards = isinstance(
            statement, ast.Assert | ast.Return | ast.Raise | ast.Break | ast.Continue
        )
        self._statement(statement, split_names)

    def _statement(self, node: ast.stmt, split_names: Container[str]) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self.binds.update(a.asname or a.name.partition(".")[0] for a in node.names)
            return
        if isinstance(node, ast.Global | ast.Nonlocal):
            self.binds.update(node.names)
        elif isinstance(node, Definition):
            self.binds.add(node.name)
        elif isinstance(node, ast.AugAssign):
            self.changes.update(_roots(node.target))
        for child in header_nodes(node):
            self._walk(child, split_names)
        if isinstance(node, ast.AugAssign):
            self.reads |= self.binds
        value = getattr(node, "value", None) or getattr(node, "iter", None)
        if value is not None:
            self._alias(value)

    def _alias(self, value: ast.expr) -> None:
        sources = set(_sources(value))
        self.aliases |= sources
        self.hands_on |= sources

    def _walk(self, root: ast.AST, split_names: Container[str]) -> None:
        stack = [root]
        while stack:
            node = stack.pop()
            kind = type(node)
            if isinstance(node, ast.Name):
                (self.reads if type(node.ctx) is ast.Load else self.binds).add(node.id)
                continue
            if kind is ast.Constant:
                continue
            if isinstance(node, ast.Attribute):
                self._attribute(node)
            elif isinstance(node, ast.Call):
                self._call(node, split_names)
            elif isinstance(node, ast.Subscript):
                (self.uses if type(node.ctx) is ast.Load else self.changes).update(_roots(node))
            elif isinstance(node, ast.BinOp):
                self.guards |= type(node.op) is ast.Mod and type(node.left) is not ast.Constant
            else:
                self._other(node)
            stack += _children(node)

    def _attribute(self, node: ast.Attribute) -> None:
        stored = type(node.ctx) is not ast.Load
        if type(node.value) is ast.Name:
            (self.binds if stored else self.reads).add(f".{node.attr}")
        if stored:
            self.changes.update(_roots(node.value))
            self.guards |= node.attr in RESHAPING_ATTRIBUTES

    def _call(self, node: ast.Call, split_names: Container[str]) -> None:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if (name in split_names and not _splits_text(node)) or name == "make_node":
            self.splits = True
        if isinstance(node.func, ast.Attribute):
            if name in MUTATORS or name.endswith("_") or name in RESHAPERS:
                self.changes.update(_roots(node.func.value))
            self.guards |= name in RESHAPERS or name in ("exit", "__init__")
        self.guards |= name == "divmod"
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            self.hands_on.update(_sources(argument))
            if name in _WRAPPERS or name == "len" or any(k.arg == "inplace" for k in node.keywords):
                self.uses.update(_sources(argument))

    def _other(self, node: ast.AST) -> None:
        if isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict | ast.Yield):
            for child in _children(node):
                self.hands_on.update(_sources(child))
        elif isinstance(node, ast.NamedExpr):
            self._alias(node.value)
        elif isinstance(node, ast.comprehension):
            self.uses.update(_sources(node.iter))
        elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp):
            self.hands_on.update(_sources(node.elt))
        elif isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
            self.binds.add(node.name)
        elif isinstance(node, ast.MatchMapping) and node.rest:
            self.binds.add(node.rest)
        elif isinstance(node, ast.arg) and node.annotation:
            self.reads.update(_quoted_names(node.annotation))


def header_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """The statement's children, less the statements in its blocks."""
    yield from _children(statement)
    annotation = getattr(statement, "annotation", None) or getattr(statement, "returns", None)
    if annotation:
        yield from (ast.Name(name, ast.Load()) for name in _quoted_names(annotation))


def _quoted_names(annotation: ast.AST) -> Iterator[str]:
    for node in ast.walk(annotation):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from "".join(c if c.isalnum() or c == "_" else " " for c in node.value).split()


def _children(node: ast.AST) -> list[ast.AST]:
    kind = type(node)
    fields = _FIELDS.get(kind)
    if fields is None:
        has_blocks = issubclass(kind, ast.stmt | ast.ExceptHandler | ast.match_case)
        skipped = _SKIPPED_FIELDS | _BLOCK_FIELDS if has_blocks else _SKIPPED_FIELDS
        fields = _FIELDS[kind] = tuple(name for name in kind._fields if name not in skipped)
    children: list[ast.AST] = []
    for name in fields:
        child = getattr(node, name, None)
        if type(child) is list:
            children += [item for item in child if isinstance(item, ast.AST)]
        elif isinstance(child, ast.AST):
            children.append(child)
    return children


def _splits_text(node: ast.Call) -> bool:
    if getattr(node.func, "attr", None) != "split" or node.keywords:
        return False
    first = node.args[0] if node.args else None
    return first is None or type(getattr(first, "value", None)) is str


def _roots(node: ast.AST) -> Iterator[str]:
    """The name at the start of `a.b[i].c`, and its first attribute."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred | ast.Call):
        if isinstance(node, ast.Attribute) and type(node.value) is ast.Name:
            yield f".{node.attr}"
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Name):
        yield node.id


def _sources(node: ast.AST) -> Iterator[str]:
    """The names whose object, or an element or view of it, an expression may give."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Attribute):
        if type(node.value) is ast.Name:
            yield f".{node.attr}"
    elif isinstance(node, ast.Subscript | ast.Starred | ast.NamedExpr):
        yield from _sources(node.value)
    elif isinstance(node, ast.Tuple | ast.List | ast.BoolOp | ast.IfExp):
        for child in _children(node):
            yield from _sources(child)
    elif isinstance(node, ast.ListComp | ast.GeneratorExp):
        yield from _sources(node.generators[0].iter)
    elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in _WRAPPERS:
        for argument in node.args:
            yield from _sources(argument)


def split_names_of(imports: list[ast.ImportFrom]) -> frozenset[str]:
    """The names of split functions, with the aliases that these imports give them."""
    aliases = [alias for statement in imports for alias in statement.names]
    return CALL_NAMES | {a.asname for a in aliases if a.asname and a.name in CALL_NAMES}
