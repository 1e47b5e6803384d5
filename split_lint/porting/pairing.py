"""Pairing the calls of two versions of a file. A doubtful pair would raise a false alarm."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from split_lint.porting.cuts import Cut
from split_lint.rules.signs import words

_ENOUGH = 4


def pair_calls(old: Sequence[Cut], new: Sequence[Cut]) -> list[tuple[Cut, Cut]]:
    old_places, new_places = _places(old), _places(new)
    alone = len(old) == len(new) == 1
    scored = sorted(
        (-score, abs(i - j), i, j)
        for i, before in enumerate(old)
        for j, after in enumerate(new)
        if (score := _likeness(before, after) + 2 * (old_places[i] == new_places[j]) + 2 * alone)
        >= _ENOUGH
    )
    taken: dict[int, int] = {}
    used: set[int] = set()
    for _, _, i, j in scored:
        if i not in taken and j not in used:
            taken[i] = j
            used.add(j)
    return [(old[i], new[taken[i]]) for i in sorted(taken)]


def _places(cuts: Sequence[Cut]) -> list[tuple[str, int, int]]:
    """Each call's scope, its place in it, and the number of calls there."""
    totals = Counter(cut.scope for cut in cuts)
    seen: Counter[str] = Counter()
    places = []
    for cut in cuts:
        seen[cut.scope] += 1
        places.append((cut.scope, seen[cut.scope], totals[cut.scope]))
    return places


def _likeness(old: Cut, new: Cut) -> int:
    own_words = [set(words(cut.scope)) - {"call", "forward", "init"} for cut in (old, new)]
    score = 2 if old.scope == new.scope else 1 if own_words[0] & own_words[1] else 0
    if old.names and old.names == new.names:
        score += 3
    elif len(old.names) > 1 and [name[0] for name in old.names] == [name[0] for name in new.names]:
        # `query, key, value` and `q, k, v`.
        score += 2 + (len(old.names) > 2)
    elif old.unpacked and old.unpacked == new.unpacked:
        score += 1 + bool(_words(*old.names) & _words(*new.names))
    amounts = sorted((_words(old.amount), _words(new.amount)), key=len)
    # Indices name all but the last of the lengths.
    score += 2 if len(amounts[0]) > 1 and amounts[0] <= amounts[1] else old.amount == new.amount
    return score + (2 if old.array == new.array else bool(_words(old.array) & _words(new.array)))


def _words(*texts: str) -> set[str]:
    return {word for text in texts for word in words(text)} - {"states", "x"}
