"""Pairing the two sides' calls by the numbers that they were given, and comparing their pieces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from split_lint.diagnosis.trial import Call, Trial
from split_lint.record.fingerprints import CLEARLY_OTHER, Fingerprint

_MOST_GROUPED = 10


class Pair(NamedTuple):
    new: Call
    # None where no call of the original was given these numbers.
    old: Call | None = None
    # "same", "finer", "coarser" or "other".
    relation: str = ""

    @property
    def order(self) -> list[int] | None:
        """For each piece, the original's piece that has its numbers."""
        return _order(self.new.pieces, self.old.pieces) if self.old else None


def pair_up(trial: Trial) -> list[Pair]:
    """One for each call of the port, in the order in which they ran."""
    by_size: defaultdict[int, list[Call]] = defaultdict(list)
    for call in trial.old:
        by_size[call.given.size].append(call)
    pairs = []
    for new in trial.new:
        olds = () if new.given.is_constant else by_size[new.given.size]
        found = [
            Pair(new, old, _relation(new, old)) for old in olds if old.given.matches(new.given)
        ]
        ranks = ["same", "finer", "coarser", "other"]
        pairs.append(min(found, key=lambda pair: ranks.index(pair.relation), default=Pair(new)))
    return pairs


def parting(trial: Trial, pairs: Sequence[Pair]) -> int:
    """Where the first call stands whose counterpart was given other numbers; else the end.

    A call may have no counterpart at all, because slices cannot be watched.
    """
    paired = {id(pair.old) for pair in pairs}
    left = {call.given.size for call in trial.old if id(call) not in paired}
    agreeing = {pair.new.site for pair in pairs if pair.old}
    for index, (new, old, _) in enumerate(pairs):
        has_counterpart = new.given.size in left or (new.site in agreeing and bool(left))
        if old is None and has_counterpart and not new.given.is_constant:
            return index
    return len(pairs)


def _relation(new: Call, old: Call) -> str:
    if _order(new.pieces, old.pieces):
        return "same"
    if _refines(new.pieces, old.pieces):
        return "finer"
    return "coarser" if _refines(old.pieces, new.pieces) else "other"


def _order(pieces: Sequence[Fingerprint], others: Sequence[Fingerprint]) -> list[int] | None:
    left, order = dict(enumerate(others)), []
    for piece in pieces:
        index = next((i for i, other in left.items() if piece.matches(other, CLEARLY_OTHER)), None)
        if index is None:
            return None
        order.append(index)
        del left[index]
    return None if left else order


def _refines(fine: Sequence[Fingerprint], coarse: Sequence[Fingerprint]) -> bool:
    """Whether each coarse piece is some of the fine ones."""
    if len(fine) <= len(coarse):
        return False
    if len(fine) <= _MOST_GROUPED:
        groups = [g for size in range(1, len(fine) + 1) for g in combinations(fine, size)]
    else:
        groups = [tuple(fine[a:b]) for a, b in combinations(range(len(fine) + 1), 2)]
    sizes = {piece.size for piece in coarse}
    unions = [Fingerprint.joined(g) for g in groups if sum(part.size for part in g) in sizes]
    return all(any(piece.matches(union, CLEARLY_OTHER) for union in unions) for piece in coarse)


def same_numbers(first: Sequence[Call], second: Sequence[Call]) -> bool:
    """Whether two runs gave these calls the same input, in whichever order processes ran."""
    return all(any(a.given.matches(b.given, CLEARLY_OTHER) for b in first) for a in second[:50])
