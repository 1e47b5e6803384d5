"""Pairing the calls of two versions of a file. A doubtful pair would raise a false alarm."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from split_lint.porting.cuts import Cut
from split_lint.rules.signs import words

_ENOUGH = 4
_SHORT_NAME = 2


def pair_calls(old: Sequence[Cut], new: Sequence[Cut]) -> list[tuple[Cut, Cut]]:
    olds, news = _traits(old), _traits(new)
    enough = _ENOUGH - 2 * (len(old) == len(new) == 1)
    scored = sorted(
        (-score, abs(i - j), i, j)
        for i, before in enumerate(olds)
        for j, after in enumerate(news)
        if (score := _likeness(before, after)) >= enough
    )
    taken: dict[int, int] = {}
    used: set[int] = set()
    for _, _, i, j in scored:
        if i not in taken and j not in used:
            taken[i] = j
            used.add(j)
    return [(old[i], new[taken[i]]) for i in sorted(taken)]


class _Traits(NamedTuple):
    cut: Cut
    # Its scope, its place in it, and the number of calls there.
    place: tuple[str, int, int]
    scope: set[str]
    initials: list[str]
    names: set[str]
    amount: set[str]
    array: set[str]


def _traits(cuts: Sequence[Cut]) -> list[_Traits]:
    totals = Counter(cut.scope for cut in cuts)
    seen: Counter[str] = Counter()
    traits = []
    for cut in cuts:
        seen[cut.scope] += 1
        place = cut.scope, seen[cut.scope], totals[cut.scope]
        scope = _words(cut.scope) - {"call", "forward", "init"}
        initials = [name[0] for name in cut.names]
        described = _words(*cut.names), _words(cut.amount), _words(cut.array)
        traits.append(_Traits(cut, place, scope, initials, *described))
    return traits


def _likeness(before: _Traits, after: _Traits) -> int:
    old, new = before.cut, after.cut
    score = 2 if old.scope == new.scope else not before.scope.isdisjoint(after.scope)
    score += 2 * (before.place == after.place) + (old.axis == new.axis != 0)
    if old.names and old.names == new.names:
        score += 3
    elif len(old.names) > 1 and before.initials == after.initials:
        # `query, key, value` and `q, k, v`.
        score += 2 + (len(old.names) > 2)
    elif old.unpacked and old.unpacked == new.unpacked:
        score += 1 + (not before.names.isdisjoint(after.names))
    elif old.unpacked and new.unpacked:
        score -= 1
    fewer, more = before.amount, after.amount
    fewer, more = (fewer, more) if len(fewer) <= len(more) else (more, fewer)
    # Indices name all but the last of the lengths.
    score += 2 if len(fewer) > 1 and fewer <= more else old.amount == new.amount
    if old.array == new.array:
        # A name of its own follows a call into a helper; `x` says little.
        return score + 2 + (len(old.array) > _SHORT_NAME)
    return score + (not before.array.isdisjoint(after.array))


def _words(*texts: str) -> set[str]:
    return {word for text in texts for word in words(text)} - {"states", "x"}
