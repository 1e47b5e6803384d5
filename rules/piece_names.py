"""Telling by their names which pieces stand for which parts."""

from __future__ import annotations

import re
from collections.abc import Sequence

_SAME_WORDS = (
    "q query queries wq xq",
    "k key keys wk xk",
    "v value values wv xv",
    "uncond unconditional unconditioned negative neg null",
    "cond conditional conditioned positive pos",
    "img image images",
    "txt text",
    "ctx context",
    "src source",
    "tgt trg target",
    "enc encoder",
    "imag im imaginary",
    "real re",
    "mu mean loc",
    "gate gating",
    "fwd forward fw",
    "bwd backward bw",
)
_MEANING = {word: line.split()[0] for line in _SAME_WORDS for word in line.split()}
# These say what a value is, and not whose.
_GENERAL = {"data", "hidden", "input", "out", "output", "proj", "self", "state", "tensor", "weight"}


def meanings(name: str) -> set[str]:
    words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name))
    return {_MEANING.get(word) or word.removesuffix("s") or word for word in words} - _GENERAL


def matched(pieces: Sequence[str], parts: Sequence[str]) -> list[int] | None:
    """For each piece, the part that its name stands for. None unless the names settle them all."""
    own, theirs = _telling(pieces), _telling(parts)
    found = [[index for index, words in enumerate(theirs) if words & mine] for mine in own]
    taken = [indexes[0] for indexes in found if indexes]
    left = [index for index in range(len(parts)) if index not in taken]
    if len(pieces) != len(parts) or any(len(indexes) > 1 for indexes in found):
        return None
    if len(left) > 1 or len(set(taken)) < len(taken) or not taken:
        return None
    return [(indexes or left)[0] for indexes in found]


def _telling(names: Sequence[str]) -> list[set[str]]:
    """The words that tell each name from all the others."""
    words = [meanings(name) for name in names]
    return [mine.difference(*words[:i], *words[i + 1 :]) for i, mine in enumerate(words)]
