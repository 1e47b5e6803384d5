"""A search's result in words and bars."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from split_lint.diagnosis.attempts import Attempt
from split_lint.diagnosis.places import Place, place_of
from split_lint.diagnosis.search import Culprit, Result
from split_lint.diagnosis.trial import Call
from split_lint.record.recuts import Recut
from split_lint.semantics.drawing import drawn
from split_lint.semantics.partition import Pieces

_ELSEWHERE = "the fault may be at no split at all"


class Item(NamedTuple):
    # "culprit" or "suspect".
    verdict: str
    place: Place
    message: str
    # The line as it should read, or the call that gives the original's pieces.
    cure: str = ""
    # The calls to draw, one above the other, each under a label.
    cuts: tuple[tuple[str, Call], ...] = ()


def items(result: Result) -> Iterator[Item]:
    if result.culprit:
        yield _culprit(result.culprit)
    if call := result.last_alike:
        after = "before the next suspect" if result.first_apart else "before the end"
        message = f"the numbers still agree here, and part {after}; {_ELSEWHERE}"
        yield Item("suspect", place_of(call.site), message)
    if call := result.first_apart:
        since = "since the last suspect" if result.last_alike else "before any split agreed"
        yield Item(
            "suspect", place_of(call.site), f"the numbers have parted here, {since}; {_ELSEWHERE}"
        )


def _culprit(culprit: Culprit) -> Item:
    attempt = culprit.attempt
    new, old, _ = attempt.pair
    place = place_of(new.site)
    cuts = (*([("original", old)] if old else []), ("port", new))
    if attempt.order and attempt.recut:
        line = _unpacking(attempt, _call_for(new, attempt.recut))
        message = (
            f"the pieces and their lengths are in another order; the test passes with `{line}`"
        )
        return Item("culprit", place, message, f"{line}  # array: its input", cuts)
    if attempt.order:
        message = f"the pieces are in another order; the test passes with `{_unpacking(attempt)}`"
        return Item("culprit", place, message, _unpacking(attempt, place.text), cuts)
    if attempt.recut is None:
        message = "this is given the original's numbers, and cuts other pieces"
        return Item("culprit", place, message, "", cuts)
    cure = _call_for(new, attempt.recut)
    proof = (
        f"the test passes with `{cure}`"
        if culprit.is_cured
        else f"`{cure}` gives the original's pieces"
    )
    return Item(
        "culprit",
        place,
        f"{_difference(new, attempt.recut)}; {proof}",
        f"{cure}  # array: its input",
        cuts,
    )


def _unpacking(attempt: Attempt, call: str = "...") -> str:
    order, names = attempt.order or (), place_of(attempt.pair.new.site).unpacked.names
    if len(names) != len(order):
        return f"itemgetter({', '.join(map(str, order))})({call})"
    return ", ".join(name for _, name in sorted(zip(order, names, strict=True))) + f" = {call}"


def tried(attempt: Attempt) -> str:
    call = _call_for(attempt.pair.new, attempt.recut) if attempt.recut else "..."
    if attempt.order:
        return f"`{_unpacking(attempt, call)}`"
    return f"`{call}`" if attempt.recut else "the original's pieces"


def _difference(call: Call, recut: Recut) -> str:
    if recut.groups > 1:
        return f"this cuts blocks, but the pieces are interleaved in {recut.groups} groups"
    if recut.merges:
        return "this takes interleaved pieces, but they are blocks"
    if recut.axis != call.axis:
        return f"this cuts axis {call.axis}, but the pieces lie along axis {recut.axis}"
    return "this cuts at the wrong boundary"


def _call_for(call: Call, recut: Recut) -> str:
    """In the explicit API, with this run's numbers, for the `array` that the call is given."""
    axis, lengths = recut.axis, list(recut.lengths)
    after = [] if recut.merges else list(call.shape[axis + 1 :])
    inner = [recut.groups, sum(lengths)] if recut.groups > 1 else [sum(lengths)]
    sizes = ", ".join([*[f"*array.shape[:{axis}]"] * bool(axis), *map(str, [*inner, *after])])
    array = f"array.reshape({sizes})" if recut.groups > 1 or recut.merges else "array"
    axis += recut.groups > 1
    if len(set(lengths)) == 1:
        return f"split_by_count({array}, {len(lengths)}, axis={axis})"
    return f"split_by_lengths({array}, {lengths}, axis={axis})"


def picture(call: Call) -> str:
    lengths = call.lengths
    where = "" if call.axis is None else f" on axis {call.axis} of {call.shape}"
    return drawn(Pieces.of(lengths), sum(lengths)) + where if math.prod(call.shape) else ""
