"""The changes to try on the port, one call at a time, and the likeliest first."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations, permutations
from typing import Any, NamedTuple

from split_lint.diagnosis.pairs import Pair
from split_lint.diagnosis.places import place_of
from split_lint.porting.unpacked import by_names, by_uses
from split_lint.record.recuts import Recut

_MOST_PERMUTED, _MOST_SWAPPED = 4, 9


class Odds(IntEnum):
    """How likely a change is to be the cure. The least comes first."""

    NAMES_OR_USES_SAY_SO = 0
    THE_ORIGINAL_HAS_IT = 1
    A_SWAP = 2
    ANOTHER_CUT = 3
    ANOTHER_ORDER = 4
    # Added where the names say that the call is right, and where the numbers had parted before.
    AGAINST_THE_NAMES = 5
    TOO_LATE = 10


class Attempt(NamedTuple):
    pair: Pair
    # Piece `order[i]` is given in place of piece i.
    order: Sequence[int] | None = None
    # Applies before the order. With neither, the call is made to give the original's pieces.
    recut: Recut | None = None

    @property
    def change(self) -> dict[str, Any]:
        new, old = self.pair[:2]
        if self.order or self.recut:
            return {"site": new.site, "order": self.order, "recut": self.recut}
        assert old is not None
        return {"site": new.site, "given": new.given, "wanted": old.pieces}


def attempts(pairs: Sequence[Pair], parting: int) -> list[Attempt]:
    firsts: dict[object, tuple[int, Pair]] = {}
    for index, pair in enumerate(pairs):
        known = firsts.get(pair.new.site)
        if known is None or known[1].new.given.is_constant or (pair.old and not known[1].old):
            firsts[pair.new.site] = index, pair
    ranked = [
        (odds + _lateness(index, parting), abs(parting - index), attempt)
        for index, pair in firsts.values()
        for odds, attempt in _for_one_call(pair)
        if index <= parting or odds < Odds.ANOTHER_ORDER
    ]
    ranked.sort(key=lambda item: item[:2])
    return list({str(attempt.change): attempt for _, _, attempt in ranked}.values())


def _lateness(index: int, parting: int) -> int:
    """The call at which the numbers seem to part may only lack a counterpart."""
    return Odds.TOO_LATE if index > parting else int(index == parting)


def _for_one_call(pair: Pair) -> Iterator[tuple[int, Attempt]]:
    count = len(pair.new.pieces)
    same, meant = list(range(count)), _meant_orders(pair)
    for order in meant:
        if order != same:
            yield Odds.NAMES_OR_USES_SAY_SO, Attempt(pair, order)
    doubt = Odds.AGAINST_THE_NAMES * (meant == [same])
    if pair.order and pair.order != same:
        yield doubt + Odds.THE_ORIGINAL_HAS_IT, Attempt(pair, [pair.order.index(i) for i in same])
    if pair.relation in ("coarser", "finer"):
        yield (
            Odds.THE_ORIGINAL_HAS_IT if pair.relation == "coarser" else Odds.ANOTHER_CUT,
            Attempt(pair),
        )
    for odds, order in _orders(count):
        yield odds + doubt, reordered(pair, order)
    if pair.old is None:
        yield from ((Odds.ANOTHER_CUT, Attempt(pair, recut=recut)) for recut in _other_cuts(pair))


def reordered(pair: Pair, order: list[int]) -> Attempt:
    """Each piece keeps its length in its new place, so that the test does not raise."""
    call = pair.new
    lengths = [call.lengths[order.index(place)] for place in range(len(order))]
    if call.axis is None or lengths == call.lengths:
        return Attempt(pair, order)
    return Attempt(pair, order, Recut(call.axis, 1, lengths))


def _meant_orders(pair: Pair) -> list[list[int]]:
    """Those that give each name the numbers that its namesake in the original has."""
    held = pair.order
    if pair.old is None or held is None:
        return []
    new, old = (place_of(call.site).unpacked for call in (pair.new, pair.old))
    readings = filter(None, (by_names(new, old), by_uses(new, old)))
    return [
        [held.index(i) for i in found.order] for found in readings if len(found.order) == len(held)
    ]


def _orders(count: int) -> Iterator[tuple[Odds, list[int]]]:
    for first, second in (
        sorted(combinations(range(count), 2), key=lambda p: p[1] - p[0])
        if count <= _MOST_SWAPPED
        else ()
    ):
        order = list(range(count))
        order[first], order[second] = second, first
        yield Odds.A_SWAP, order
    for other in list(permutations(range(count)))[1:] if count <= _MOST_PERMUTED else ():
        yield Odds.ANOTHER_ORDER, list(other)


def _other_cuts(pair: Pair) -> Iterator[Recut]:
    """For a call whose counterpart may be slices: interleaved for blocks, and the reverse."""
    call = pair.new
    axis, lengths, count = call.axis, call.lengths, len(call.pieces)
    if axis is None or not 1 < count <= _MOST_SWAPPED:
        return
    if call.drops_axis and axis:
        yield Recut(axis - 1, 1, [math.prod(call.shape[axis - 1 :]) // count] * count, merges=True)
    elif len(set(lengths)) > 1:
        yield Recut(axis, 1, lengths[::-1])
    elif lengths[0] > 1:
        yield Recut(axis, lengths[0], [1] * count)
