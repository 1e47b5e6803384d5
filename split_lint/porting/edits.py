"""What an edit did to one call's pieces. Where the two versions cannot be related, nothing."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from split_lint.analysis.call import SplitCall
from split_lint.porting.cuts import Cut
from split_lint.porting.difference import Undecided, difference
from split_lint.porting.outlines import Version
from split_lint.porting.relation import TOTALS, Relation, relate
from split_lint.rules import wording
from split_lint.semantics.partition import ALLOW_FEWER, EXACT, SPREAD, Reading
from split_lint.semantics.symbolic import Expr, concrete

_REMAINDERS = {
    "error": "an error",
    "spread": "spread over the pieces",
    "allow_fewer": "a short last piece, or fewer pieces",
    "allow_empty": "a short or empty last piece",
}


class Side(NamedTuple):
    version: Version
    call: SplitCall
    cut: Cut


class Change(NamedTuple):
    code: str
    message: str
    example: str = ""


def change_between(old: Side, new: Side) -> Change | None:
    if old.cut.failure or new.cut.failure:
        return None
    change = _of_argument(old, new) or _of_axis(old, new) or _of_names(old, new)
    return change if change and _cut_one_array(old, new) else None


def _cut_one_array(old: Side, new: Side) -> bool:
    if old.version.array(old.call) != new.version.array(new.call):
        return False
    # Under another name, it is the same array only if its old name is gone.
    gone = set(re.findall(r"\w+", old.cut.array)) - set(re.findall(r"\w+", new.cut.array))
    return gone.isdisjoint(new.version.names(new.call))


def _of_argument(old: Side, new: Side) -> Change | None:
    relation = relate(old.cut, new.cut)
    if relation is Relation.SAME:
        return _of_reading(old, new)
    if relation is Relation.REORDERED:
        return _of_order(old, new)
    example = _example(old.cut, new.cut) if relation is Relation.TOTALLED else ""
    if not example:
        return None
    return Change("SPL501", f"was {_list_read(old)}; is now {_list_read(new)}", example)


def _list_read(side: Side) -> str:
    meaning = wording.MEANINGS[side.cut.on_list.meaning] if side.cut.on_list else "no list"
    source = wording.listed([side.cut.source[0] or "..."])
    if side.cut.form in TOTALS:
        return (
            f"{meaning} from {'all the' if side.cut.form == 'totals' else 'the'} totals of {source}"
        )
    shown = f"[{', '.join(map(str, side.cut.exprs))}]" if side.cut.form == "list" else None
    return f"{wording.listed([shown]) if shown else source} as {meaning}"


def _of_order(old: Side, new: Side) -> Change | None:
    before, after = (_items(side.cut, as_written=True) for side in (old, new))
    if sorted(before) != sorted(after) or before == after:
        before, after = (_items(side.cut, as_written=False) for side in (old, new))
    numbers = {text: n for n, text in enumerate(dict.fromkeys(before), 1)}
    samples = [
        cut if concrete(cut.exprs) else _given(cut, [numbers[item] for item in items])
        for cut, items in ((old.cut, before), (new.cut, after))
    ]
    shown = [wording.listed([f"[{', '.join(items)}]"]) for items in (before, after)]
    what = "lengths" if old.call.meaning != "indices" else "indices"
    message = f"the {what} were {shown[0]}; they are now {shown[1]}"
    return Change(
        "SPL504",
        f"the {what} are in another order" if "`...`" in shown else message,
        _example(*samples),
    )


def _items(cut: Cut, as_written: bool) -> list[str]:
    return list(map(str, cut.as_written[1] if as_written and cut.as_written else cut.exprs))


def _of_reading(old: Side, new: Side) -> Change | None:
    kind = old.call.kind or new.call.kind
    readings = [
        (before.plain, after.plain)
        for wanted, before, after in (
            ("int", old.cut.on_int, new.cut.on_int),
            ("list", old.cut.on_list, new.cut.on_list),
        )
        if kind in (None, wanted) and before and after
    ]
    changed = [pair for pair in readings if pair[0] != pair[1]]
    # Of an unknown kind, only the kind that the argument does not seem to be may differ.
    if not changed or (
        len(changed) < len(readings) and old.cut.seems_list != changed[0][0].takes_list
    ):
        return None
    if old.call.pieces and old.call.pieces == new.call.pieces:
        return None
    before, after = changed[0]
    example = _example_of_readings(old.cut, new.cut, before)
    if before.meaning != after.meaning:
        return Change(
            "SPL501", f"was {_described(before, old)}; is now {_described(after, new)}", example
        )
    if _leaves_no_remainder(old.call, new.call, before, after):
        return None
    was, now = (_REMAINDERS[reading.uneven or "error"] for reading in (before, after))
    return Change("SPL503", f"a remainder was {was}; it is now {now}", example)


def _leaves_no_remainder(old: SplitCall, new: SplitCall, before: Reading, after: Reading) -> bool:
    if any((call.assumed or call).assuming_last_axis().divides for call in (old, new)):
        return True
    if old.concrete_argument == 1 or (
        old.concrete_argument == 2 and {before, after} == {ALLOW_FEWER, SPREAD}
    ):
        return True
    # This is what `--fix` writes where the pieces must be equal.
    must_be_equal = old.uses.unpacked or "stacked" in old.uses.of_pieces
    is_our_fix = new.function.library == "api" and old.function.library != "api"
    return bool(must_be_equal) and is_our_fix and after == EXACT


def _described(reading: Reading, side: Side) -> str:
    text = wording.brief(side.call.argument.text) if side.call.argument else "..."
    amount = text if text.isdecimal() else f"`{text}`"
    phrases = {"count": f"{amount} pieces", "size": f"pieces of size {amount}"}
    return phrases.get(reading.meaning) or f"{amount} as {wording.MEANINGS[reading.meaning]}"


def _given(cut: Cut, amount: int | list[int]) -> Cut:
    """The call with a made-up argument."""
    cut = cut._replace(length=None, as_written=None)
    if isinstance(amount, int):
        return cut._replace(form="number", kind="int", exprs=(Expr.of(amount),))
    return cut._replace(form="list", kind="list", exprs=tuple(map(Expr.of, amount)))


def _example_of_readings(old: Cut, new: Cut, reading: Reading) -> str:
    if concrete(old.exprs):
        return _example(old, new)
    amount: int | list[int] = [2, 4] if reading.takes_list else 3
    example = _example(_given(old, amount), _given(new, amount))
    return example and f"with an argument of {amount} and {example.removeprefix('on ')}"


def _example(old: Cut, new: Cut) -> str:
    """The pieces on a small length. A port's excuses for other pieces do not hold for an edit."""
    with contextlib.suppress(Undecided):
        if found := difference(*(c._replace(unpacked=None, is_width=False) for c in (old, new))):
            return f"{found.setting}: the old call {found.old}, and the new one {found.new}"
    return ""


def _of_axis(old: Side, new: Side) -> Change | None:
    before, after = old.cut.axis, new.cut.axis
    if before.number is None or after.number is None:
        is_changed = before.number is None and after.number == 0 and not after.text
    elif rank := before.rank or after.rank:
        is_changed = before.number % rank != after.number % rank
    else:
        # With no rank, 1 and -1 may be one axis. Only in a vector are 0 and -1.
        numbers = before.number, after.number
        is_changed = len({*numbers}) == 2 and (0 in numbers or before.number * after.number > 0)
    if not is_changed or old.call.site.has_star or new.call.site.has_star:
        return None
    default = " by default" * (new.call.axis_argument is None and not after.text)
    message = (
        f"was cut on {wording.axis(old.call)}; is now cut on {wording.axis(new.call)}{default}"
    )
    return Change("SPL502", message, _example_of_axes(before.number, after.number))


def _example_of_axes(old: int | None, new: int | None) -> str:
    if old is None or new is None:
        return ""
    rank = max(2, *(axis + 1 if axis >= 0 else 1 - axis for axis in (old, new)))
    halves = [tuple(2 if i == axis % rank else 4 for i in range(rank)) for axis in (old, new)]
    return (
        f"half of an array of shape {(4,) * rank} was {halves[0]}, and is now {halves[1]}"
        if rank < 9
        else ""
    )


def _of_names(old: Side, new: Side) -> Change | None:
    if not (old.call.uses.unpackings and new.call.uses.unpackings):
        return _of_index(old.call, new.call)
    before, after = (side.call.uses.unpackings[0].names for side in (old, new))
    if len(before) != len(after):
        return None
    for place, name in enumerate(before):
        if name.strip("_") and name in after and after[place] != name and before.count(name) == 1:
            # Two names may have traded places everywhere.
            readers = old.version.readers(old.call, name)
            if readers != new.version.readers(new.call, after[place]) or not readers:
                return Change(
                    "SPL505",
                    f"`{name}` was piece {place + 1}; it is now piece {after.index(name) + 1}",
                    f"the pieces were named `{', '.join(n or '...' for n in before)}`",
                )
    return None


def _of_index(old: SplitCall, new: SplitCall) -> Change | None:
    picks = [[use.index for use in call.uses.indexings if use.is_only_use] for call in (old, new)]
    match picks:
        case [[int(before)], [int(after)]] if before != after and (before < 0) == (after < 0):
            if old.uses.names == new.uses.names and old.concrete_argument == new.concrete_argument:
                return Change(
                    "SPL505", f"took the piece at [{before}]; now takes the one at [{after}]"
                )
    return None
