"""The names that a call's pieces get, and what each goes on to do. A port keeps both in order."""

from __future__ import annotations

from typing import NamedTuple

from split_lint.analysis.call import SplitCall
from split_lint.rules import piece_names


class Unpacked(NamedTuple):
    # Empty where the result is not unpacked.
    names: tuple[str, ...] = ()
    # For each piece: such as "a layer" or "`tanh`".
    uses: tuple[frozenset[str], ...] = ()


class Reordering(NamedTuple):
    # For each piece of one call, the piece of the other that it stands for.
    order: list[int]
    reason: str


def unpacked_by(call: SplitCall) -> Unpacked:
    use = next((use for use in call.uses.unpackings if not use.starred), None)
    if use is None:
        return Unpacked()
    return Unpacked(tuple(name or "_" for name in use.names), tuple(map(frozenset, use.fed_to)))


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
