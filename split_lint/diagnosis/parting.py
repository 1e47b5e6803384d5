"""Where the two sides' numbers part."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from split_lint.diagnosis.pairs import Pair
from split_lint.diagnosis.trial import Call, Site, Trial


class Parting(NamedTuple):
    # The last pair that agrees before it.
    alike: Pair | None
    # The first call that was given other numbers than its counterpart, and its place among all.
    apart: Pair | None
    position: int


def find_parting(trial: Trial, pairs: Sequence[Pair]) -> Parting:
    """A call with no partner proves nothing until the original has a call that it stands for."""
    lone = [call for call in trial.old if not _is_taken(call, pairs)]
    partners = {(pair.new.site, pair.old.site) for pair in pairs if pair.old}
    doubted = {
        index: Pair(new, counterpart)
        for index, (new, old, _) in enumerate(pairs)
        if old is None and (counterpart := _counterpart(new, lone, partners))
    }
    # A line that only looks like one of the original's is cleared if the numbers agree after it.
    last = max((index for index, pair in enumerate(pairs) if is_witness(pair)), default=-1)
    sure = {site for site, _ in partners} | {doubted[i].new.site for i in doubted if i > last}
    position = next((index for index in doubted if doubted[index].new.site in sure), len(pairs))
    before = pairs[: min(doubted, default=position)]
    alike = next((pair for pair in reversed(before) if pair.old), None)
    return Parting(alike, doubted.get(position), position)


def is_witness(pair: Pair) -> bool:
    """Indexes and tokens agree whatever went before them."""
    return pair.old is not None and "int" not in pair.new.dtype and pair.relation != "other"


def _is_taken(old: Call, pairs: Sequence[Pair]) -> bool:
    return old.given.is_constant or any(p.old and p.new.given.matches(old.given) for p in pairs)


def _counterpart(new: Call, lone: Sequence[Call], partners: set[tuple[Site, Site]]) -> Call | None:
    """A call of the line that `new` pairs with elsewhere, or else one with pieces as large."""
    fitting = [old for old in lone if old.given.size == new.given.size]
    known = [old for old in fitting if (new.site, old.site) in partners]
    alike = [old for old in fitting if _sizes(old) == _sizes(new)]
    found = () if new.given.is_constant else known or alike
    return min(found, key=lambda old: abs(old.nth - new.nth), default=None)


def _sizes(call: Call) -> list[int]:
    return sorted(piece.size for piece in call.pieces if piece.size)
