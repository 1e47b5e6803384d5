"""What `compare` says of one pair of calls. It vouches only for what the code or a record shows."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from split_lint.porting import axes
from split_lint.porting.cuts import Cut, Run
from split_lint.porting.difference import FINER, Difference, Undecided, difference
from split_lint.porting.relation import Relation, relate
from split_lint.porting.unpacked import reordering
from split_lint.semantics.partition import Pieces, partition
from split_lint.semantics.symbolic import concrete

_ALWAYS = "for any input"


class Verdict(NamedTuple):
    # "alike", "different", "undecided", "accepted" or "unpaired".
    name: str
    reason: str | None = None
    difference: Difference | None = None


def judge(old: Cut, new: Cut, is_sure: bool) -> Verdict:
    """`is_sure` says that the two calls plainly stand for each other."""
    verdict = _by_the_code(old, new)
    if verdict.difference and not is_sure:
        verdict = Verdict(
            "undecided", f"the two may not stand for each other; if so, {verdict.reason}"
        )
    if verdict.name != "alike" and new.is_accepted:
        return verdict._replace(name="accepted")
    return verdict


def _by_the_code(old: Cut, new: Cut) -> Verdict:
    other_order = reordering(new.pieces, old.pieces)
    try:
        found = _difference(old, new)
    except Undecided as doubt:
        if other_order is None:
            return Verdict("undecided", str(doubt))
        found = None
    # Pieces in another order have their lengths in another order too.
    if found and not (
        other_order and relate(old, new) is not Relation.SAME and found.setting != _ALWAYS
    ):
        reason = f"{found.setting}, the old call {found.old} and the new one {found.new}"
        return Verdict("different", reason, found)
    if other_order:
        return Verdict(
            "undecided", f"{other_order.reason}, which is right only if the weights were permuted"
        )
    return Verdict("alike")


def _difference(old: Cut, new: Cut) -> Difference | None:
    if old.failure:
        raise Undecided(f"the old call fails: it {old.failure}")
    if new.failure:
        return Difference(_ALWAYS, "works", f"raises: it {new.failure}")
    runs = [(a, b) for a in old.runs for b in new.runs if Counter(a.shape) == Counter(b.shape)]
    is_same_axis = axes.are_same(old.axis, new.axis, (old.library, new.library))
    if is_same_axis is None and runs:
        is_same_axis = _recorded_axes_are_same(*runs[0])
    if is_same_axis is False or (is_same_axis is None and _axis_is_lost(old, new)):
        return Difference(_ALWAYS, *(f"cuts {_axis_name(cut)}" for cut in (old, new)))
    if old.unpacked and new.unpacked and old.unpacked != new.unpacked and old.amount != new.amount:
        raise Undecided(FINER)
    found = _pieces_differ(old, new, runs if is_same_axis else [])
    if is_same_axis is None and (found is None or old.amount != new.amount):
        raise Undecided(
            f"the old call cuts {_axis_name(old)} and the new one {_axis_name(new)}; "
            "a record would show whether they are the same"
        )
    return found


def _pieces_differ(old: Cut, new: Cut, runs: list[tuple[Run, Run]]) -> Difference | None:
    outcomes = [(a, b.pieces) for a, b in runs] or _replayed(old, new)
    # One call may serve layers of several sizes, so each run needs only one that is like it.
    for run, pieces in outcomes:
        if not any(other.shape == run.shape and other.pieces == new for other, new in outcomes):
            return Difference(
                f"on the recorded shape {run.shape}", f"gives {run.pieces}", f"gives {pieces}"
            )
    # A batch's length changes from run to run.
    if outcomes and old.axis.number != 0:
        return None
    try:
        return difference(old, new)
    except Undecided:
        if outcomes:
            return None
        raise


def _replayed(old: Cut, new: Cut) -> list[tuple[Run, Pieces]]:
    """What the new call gives on the old one's recorded lengths, where its argument is known."""
    numbers = concrete(new.exprs) if new.form in ("number", "list") else None
    if numbers is None and old.amount != new.amount:
        return []
    outcomes = []
    for run in old.runs:
        amount = run.amount if numbers is None else numbers[0] if new.form == "number" else numbers
        reading = new.on_int if isinstance(amount, int) else new.on_list
        pieces = partition(reading, run.shape[run.axis] or 0, amount)
        if not isinstance(pieces, Pieces):
            return []
        outcomes.append((run, pieces))
    return outcomes


def _recorded_axes_are_same(old: Run, new: Run) -> bool | None:
    length = old.shape[old.axis]
    if length != new.shape[new.axis]:
        return False
    return (old.shape == new.shape and old.axis == new.axis) or old.shape.count(length) == 1 or None


def _axis_is_lost(old: Cut, new: Cut) -> bool:
    """Ports change layouts, so another axis counts only in the same code, or if left out."""
    first, second = old.axis.number, new.axis.number
    if first is None or second is None or first == second or old.array != new.array:
        return False
    if old.library != new.library and old.axis.text and new.axis.text:
        channel, other = sorted((first, second), key=lambda axis: axis not in (1, -3))
        if channel in (1, -3) and other != 0:
            return False
    if old.axis.rank and old.axis.rank == new.axis.rank:
        return True
    return (old.scope == new.scope and (first < 0) == (second < 0)) or not new.axis.text


def _axis_name(cut: Cut) -> str:
    axis = cut.axis
    name = f"axis {axis.text if axis.number is None else axis.number}"
    return f"{name} ({axis.role})" if axis.role else name
