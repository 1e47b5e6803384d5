"""The names that a call's pieces get, and what each goes on to do. A port keeps both in order."""

from __future__ import annotations

import ast
from typing import NamedTuple

from split_lint.rules import piece_names
from split_lint.source.nodes import FunctionNode, dotted_name, last_name
from split_lint.source.syntax import Found, Syntax

_ACTIVATIONS = {
    **dict.fromkeys(("silu", "swish"), "silu"),
    **dict.fromkeys(("gelu", "gelu_approx", "gelu_new", "quick_gelu"), "gelu"),
    **{name: name for name in ("elu", "exp", "relu", "sigmoid", "softmax", "softplus", "tanh")},
    **dict.fromkeys(("act", "act_fn", "activation", "activation_fn"), ""),
}
_ANY_ACTIVATION, _LAYER = "an activation", "a layer"


class Unpacked(NamedTuple):
    # Empty where the result is not unpacked right away.
    names: tuple[str, ...] = ()
    # For each piece: such as "a layer" or "`tanh`".
    uses: tuple[frozenset[str], ...] = ()
    # The offsets of the expression that is unpacked.
    span: tuple[int, int] | None = None


class Reordering(NamedTuple):
    # For each piece of one call, the piece of the other that it stands for.
    order: list[int]
    reason: str


def unpacked_by(syntax: Syntax, call: Found) -> Unpacked:
    if isinstance(call.above, ast.comprehension) and call.parent and call.parent.parent:
        # `q, k, v = [heads(piece) for piece in x.chunk(3)]`
        call = call.parent.parent
    statement = call.above
    target = statement.targets[0] if isinstance(statement, ast.Assign) else None
    if not isinstance(target, ast.Tuple | ast.List) or not isinstance(statement, ast.Assign):
        return Unpacked()
    if any(isinstance(element, ast.Starred) for element in target.elts):
        return Unpacked()
    scope = next((node for node in call.around() if isinstance(node, FunctionNode)), syntax.module)
    rows = range(statement.lineno, getattr(scope, "end_lineno", None) or statement.lineno + 50)
    end = syntax.span(statement)[1]
    mentions = [
        found
        for found in syntax.nodes_on([*rows, rows.stop])
        if isinstance(found.node, ast.Name) and syntax.span(found.node)[0] > end
    ]
    names = tuple(dotted_name(element) or "_" for element in target.elts)
    uses = (
        frozenset(u for m in mentions if last_name(m.node) == n for u in _uses(m)) for n in names
    )
    return Unpacked(names, tuple(uses), syntax.span(statement.value))


def _uses(mention: Found) -> list[str]:
    """A piece may be added to others first, as a recurrent cell's gates are."""
    while isinstance(mention.above, ast.BinOp) and isinstance(mention.above.op, ast.Add):
        assert mention.parent is not None
        mention = mention.parent
    above = mention.above
    name = last_name(above.func if isinstance(above, ast.Call) else above)
    if name in _ACTIVATIONS:
        return [_ANY_ACTIVATION, *[f"`{_ACTIVATIONS[name]}`"] * bool(_ACTIVATIONS[name])]
    is_sublayer = isinstance(above, ast.Call) and dotted_name(above.func).startswith("self.")
    is_product = isinstance(above, ast.BinOp) and isinstance(above.op, ast.MatMult)
    return [_LAYER] * (is_sublayer or is_product)


def by_names(new: Unpacked, old: Unpacked) -> Reordering | None:
    if len(new.names) != len(old.names) or not new.names:
        return None
    order = piece_names.matched_loosely(new.names, old.names)
    reason = f"the pieces are `{', '.join(new.names)}` here and `{', '.join(old.names)}` there"
    return Reordering(order, reason) if order else None


def by_uses(new: Unpacked, old: Unpacked) -> Reordering | None:
    """Where one piece alone goes through something, and it is another on each side."""
    if len(new.uses) != len(old.uses):
        return None
    for use in sorted({use for uses in new.uses for use in uses}):
        mine, theirs = (
            [i for i, uses in enumerate(side.uses) if use in uses] for side in (new, old)
        )
        if len(mine) == len(theirs) == 1 and mine != theirs:
            order = list(range(len(new.uses)))
            order[mine[0]], order[theirs[0]] = theirs[0], mine[0]
            reason = f"piece {mine[0] + 1} goes through {use} here, and piece {theirs[0] + 1} there"
            return Reordering(order, reason)
    return None


def reordering(new: Unpacked, old: Unpacked) -> Reordering | None:
    """None where neither names nor uses speak of another order."""
    named = by_names(new, old)
    return named if named and named.order != sorted(named.order) else by_uses(new, old)
