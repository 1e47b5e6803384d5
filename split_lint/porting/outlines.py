"""Whether the code around a call is the same in two versions, whatever its variables are called."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property

from split_lint.analysis.call import SplitCall
from split_lint.analysis.syntax.effects import Effects
from split_lint.semantics.names import CALL_NAMES
from split_lint.source.document import Document
from split_lint.source.nodes import (
    FunctionNode,
    arguments_of,
    blocks_of,
    last_name,
    statements_in,
    text_of,
    walk,
)
from split_lint.source.syntax import Found

# How many assignments back an array's making is compared.
_DEEPEST = 3


class Version:
    """One version of a file. An outline is the text of nodes, less names and split calls."""

    def __init__(self, document: Document, calls: Sequence[SplitCall]) -> None:
        self.document, self.calls = document, calls

    @cached_property
    def _found(self) -> dict[SplitCall, Found]:
        syntax = self.document.syntax
        by_span = {(call.site.start, call.site.end): call for call in self.calls}
        rows = sorted({self.document.row_of(call.site.start) for call in self.calls})
        nodes = ((f.node, f) for f in syntax.nodes_on(rows) if isinstance(f.node, ast.Call))
        return {by_span[span]: f for node, f in nodes if (span := syntax.span(node)) in by_span}

    def _statements(self, call: SplitCall) -> list[ast.stmt]:
        """The simple statements and loops of the call's function, in order."""
        around = self._found[call].around() if call in self._found else ()
        scope = next(
            (n for n in around if isinstance(n, FunctionNode)), self.document.syntax.module
        )
        statements = (node for node in statements_in(scope.body) if isinstance(node, ast.stmt))
        kept = (node for node in statements if isinstance(node, ast.For) or not blocks_of(node))
        return sorted(kept, key=lambda node: (node.lineno, node.col_offset))

    def function(self, call: SplitCall) -> list[str]:
        return [_outline(statement) for statement in self._statements(call)]

    def names(self, call: SplitCall) -> set[str]:
        return Effects(*self._statements(call)).mentions

    def array(self, call: SplitCall) -> list[str]:
        """The array's expression, then the statements that made what it reads."""
        if call not in self._found or (array := _array_node(call, self._found[call].node)) is None:
            return []
        outlines, wanted = [_outline(array)], dict.fromkeys(_reads(array), 1)
        for statement in reversed(self._statements(call)):
            start, end = self.document.syntax.span(statement)
            if (start if isinstance(statement, ast.For) else end - 1) >= call.site.start:
                continue
            parts = (
                [statement.target, statement.iter]
                if isinstance(statement, ast.For)
                else [statement]
            )
            stored = {
                n.id for n in walk(*parts) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
            }
            if depths := [wanted[name] for name in stored & wanted.keys()]:
                outlines += map(_outline, parts)
                deeper = _reads(parts[-1]) if min(depths) < _DEEPEST else ()
                wanted = {name: min(depths) + 1 for name in deeper} | wanted
                wanted |= {name: min(depths) + 1 for name in stored & wanted.keys()}
                wanted = {name: depth for name, depth in wanted.items() if depth <= _DEEPEST}
        return outlines + self._layers(call, array)

    def _layers(self, call: SplitCall, array: ast.expr) -> list[str]:
        """What the class assigns to the attributes that the array's expression uses."""
        owner = next((n for n in self._found[call].around() if isinstance(n, ast.ClassDef)), None)
        used = {node.attr for node in walk(array) if isinstance(node, ast.Attribute)}
        assignments = (
            (n for n in walk(owner) if isinstance(n, ast.Assign)) if owner and used else ()
        )
        stores = (n for n in assignments if isinstance(n.targets[0], ast.Attribute))
        return [_outline(node) for node in stores if last_name(node.targets[0]) in used]

    def readers(self, call: SplitCall, name: str) -> list[str]:
        """The later statements that read any of the pieces, with this one marked."""
        pieces, span = {*call.uses.names}, self.document.syntax.span
        later = (s for s in self._statements(call) if span(s)[0] >= call.site.end)
        outlines = [_outline(s, name) for s in later if not pieces.isdisjoint(_reads(s))]
        return outlines if any("marked" in outline for outline in outlines) else []


def _array_node(call: SplitCall, node: ast.AST) -> ast.expr | None:
    if call.array is None or not isinstance(node, ast.Call):
        return None
    if call.array.position is None:
        return getattr(node.func, "value", None)
    return arguments_of(node)[call.array.position].value


def _reads(node: ast.AST) -> list[str]:
    return [n.id for n in walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load]


def _outline(root: ast.AST, marked: str = "") -> str:
    return " ".join(_tokens(root, marked))


def _tokens(root: ast.AST, marked: str) -> Iterator[str]:
    stack = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, ast.Name):
            yield "marked" if node.id == marked else "name"
        elif isinstance(node, ast.Call) and last_name(node.func) in CALL_NAMES:
            # Each split is compared by itself.
            yield "split"
        elif isinstance(node, ast.Constant):
            yield "text" if "\n" in (text_of(node) or "") else repr(node.value)
        else:
            yield f"{type(node).__name__} {getattr(node, 'attr', '')} {getattr(node, 'arg', '')}"
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                yield node.func.id
            stack += reversed(list(ast.iter_child_nodes(node)))
