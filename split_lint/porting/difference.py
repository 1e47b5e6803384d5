"""Whether two calls give the same pieces, found by trying both on sample numbers."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice, permutations
from typing import NamedTuple

from split_lint.porting.cuts import AXIS, Cut
from split_lint.porting.relation import TOTALS, Relation, relate
from split_lint.rules.piece_names import meanings
from split_lint.semantics.partition import Outcome, Pieces, Refusal, partition
from split_lint.semantics.symbolic import Expr, Symbol, concrete

_SAMPLES = 12
_LONGEST_AXIS = 30
_MOST_RENAMINGS = 120
_LONGEST_RANGE = 10_000
FINER = "one call cuts more finely than the other, and the rest may be cut elsewhere"
_OF_THE_ARGUMENT = ("form", "exprs", "kind", "length", "array", "axis")
Amount = int | list[int]


class Difference(NamedTuple):
    """Why the pieces differ, and an example of each."""

    setting: str
    old: str
    new: str


class Undecided(Exception):
    """The code does not show whether the pieces are the same. The text says why."""


class Unrelated(Undecided):
    def __init__(self) -> None:
        super().__init__("the two arguments cannot be related")


def difference(old: Cut, new: Cut) -> Difference | None:
    """Judge by the arguments' values, or else by their text. Raises `Undecided`."""
    try:
        return _difference(old, new)
    except Unrelated:
        if old.as_written is None or new.as_written is None:
            raise
    old, new = (
        cut._replace(form=cut.as_written[0], exprs=cut.as_written[1], length=None)
        for cut in (old, new)
        if cut.as_written
    )
    return _difference(old, new)


def _difference(old: Cut, new: Cut) -> Difference | None:
    is_constant = all(cut.exprs and concrete(cut.exprs) is not None for cut in (old, new))
    relation = relate(old, new)
    if relation is Relation.SAME and not is_constant and {old.kind, new.kind} != {"int", "list"}:
        same = old if old.kind or not new.kind else new
        if same.form in ("opaque", "other", *TOTALS) or not _is_named(same):
            same = same._replace(form="opaque", exprs=())
        shared = {name: getattr(same, name) for name in _OF_THE_ARGUMENT}
        old, new = old._replace(**shared), new._replace(**shared)
        return _first_difference(old, new, {})
    if old.form == "list" and new.form == "trimmed totals" and old.amount in new.amount:
        old = old._replace(form="opaque", exprs=())
    if relation is Relation.TOTALLED and old.form in TOTALS and new.form == "list":
        new = new._replace(form="opaque", exprs=())
    forms = {old.form, new.form}
    is_totalled = "opaque" in forms and len(forms & {*TOTALS}) == 1
    if is_totalled or forms <= {*TOTALS}:
        return _first_difference(old._replace(kind="list"), new._replace(kind="list"), {})
    if forms - {"number", "list", "range"} or not (_is_named(old) and _is_named(new)):
        raise Unrelated
    return _under_any_renaming(old, new)


def _under_any_renaming(old: Cut, new: Cut) -> Difference | None:
    known = _names(old) | {_name(symbol) for symbol in (old.length.symbols if old.length else ())}
    renamed = sorted(_names(new) - known)
    if not renamed:
        # A constant on one side may be the very value of a name on the other.
        if (
            _names(old)
            and not _names(new)
            and old.form == new.form == "number"
            and old.on_int == new.on_int
        ):
            raise Unrelated
        return _first_difference(old, new, {})
    options = islice(permutations(sorted(known - _names(new)), len(renamed)), _MOST_RENAMINGS)
    renamings = (dict(zip(renamed, option, strict=True)) for option in options)
    fitting = [renaming for renaming in renamings if _agree(old, new, renaming)]
    if any(_suits_the_names(renaming, known) for renaming in fitting):
        return None
    if fitting:
        pairs = " and ".join(f"`{mine}` is `{theirs}`" for mine, theirs in fitting[0].items())
        raise Undecided(f"the pieces are the same only if {pairs}")
    counts = old.listed_pieces, new.listed_pieces
    if None not in counts and counts[0] != counts[1]:
        return Difference("for any input", f"gives {counts[0]} pieces", f"gives {counts[1]} pieces")
    raise Unrelated


def _agree(old: Cut, new: Cut, renaming: dict[str, str]) -> bool:
    try:
        return _first_difference(old, new, renaming) is None
    except Undecided:
        return False


def _suits_the_names(renaming: dict[str, str], known: set[str]) -> bool:
    """No name has more words in common with another than with the one that it is taken for."""
    return all(
        len(meanings(mine) & meanings(theirs)) >= len(meanings(mine) & meanings(other))
        for mine, theirs in renaming.items()
        for other in known
    )


def _name(symbol: Symbol) -> str:
    return re.sub(r"^(?:\w+\.)+(?!shape\b)", "", symbol.name)


def _free_symbols(cut: Cut) -> set[Symbol]:
    return {symbol for expr in cut.exprs for symbol in expr.symbols} - {
        cut.length.symbol if cut.length else None
    }


def _names(cut: Cut) -> set[str]:
    return {_name(symbol) for symbol in _free_symbols(cut) if not _is_axis(symbol, cut)}


def _is_named(cut: Cut) -> bool:
    return all(symbol.name for symbol in _free_symbols(cut))


def _is_axis(symbol: Symbol, cut: Cut) -> bool:
    return symbol.name == AXIS or symbol.name.endswith(f"{cut.array}.shape[{cut.axis.number}]")


def _first_difference(old: Cut, new: Cut, renaming: dict[str, str]) -> Difference | None:
    kinds = [old.kind] if old.kind or old.form != "opaque" else ["int", "list"]
    found = [_difference_for(kind, old, new, renaming) for kind in kinds]
    # They differ only on an int, which the argument does not seem to be.
    if len(found) == 2 and found[0] and not found[1] and old.seems_list:
        raise Undecided("the pieces are the same only if the argument is a list")
    return next(filter(None, found), None)


def _difference_for(
    kind: str | None, old: Cut, new: Cut, renaming: dict[str, str]
) -> Difference | None:
    refused, agreed = None, False
    for seed in range(_SAMPLES):
        sample = _Sample(seed, kind, renaming)
        for length in sample.lengths(old):
            before, after = (sample.outcome(cut, length) for cut in (old, new))
            if (
                not isinstance(before, Pieces)
                or after is None
                or old.unpacked not in (None, before.count)
            ):
                continue
            # A sampled index beyond the axis is nothing that the code was written for.
            if _names(old) and isinstance(after, Refusal) and 0 in dict(before.runs):
                continue
            if before == after:
                agreed = True
                continue
            if isinstance(after, Pieces):
                _refuse_doubtful(old, new, before, after)
            found = Difference(
                sample.setting(old, length),
                f"gives {before}",
                f"gives {after}" if isinstance(after, Pieces) else f"raises: {after.value}",
            )
            # Code that unpacks n chunks means them to be equal, so refusing a remainder is fair.
            is_meant_equal = old.unpacked or old.is_width
            if isinstance(after, Pieces) or (after is Refusal.UNEVEN and not is_meant_equal):
                return found
            refused = refused or found
    return None if agreed else refused


def _refuse_doubtful(old: Cut, new: Cut, before: Pieces, after: Pieces) -> None:
    """Raises `Undecided` where other pieces need not be a mistake."""
    is_count = all(c.kind == "int" and c.on_int and c.on_int.meaning == "count" for c in (old, new))
    is_width_open = old.is_width and (old.length is None or old.length.value is None)
    if old.amount == new.amount:
        if is_count and is_width_open:
            raise Undecided("the pieces are the same only if the count divides the layer's width")
    elif before.is_orderly and after.is_orderly and max(before.count, after.count) < _LONGEST_RANGE:
        coarse, fine = sorted((set(accumulate(p.sizes)) for p in (before, after)), key=len)
        if coarse < fine and new.unpacked == after.count:
            raise Undecided(FINER)


@cache
def _drawn(seed: str) -> int:
    return random.Random(seed).randint(2, 7)


class _Sample:
    """One choice of numbers for every name."""

    def __init__(self, seed: int, kind: str | None, renaming: dict[str, str]) -> None:
        self._seed, self._renaming = seed, renaming
        self._opaque: Amount = [self._number("a"), self._number("b"), self._number("c")]
        if kind == "int":
            self._opaque = self._number("a")

    def _number(self, name: str) -> int:
        return _drawn(f"{self._seed}{self._renaming.get(name, name)}")

    def _evaluate(self, expr: Expr, cut: Cut, length: int | None) -> int:
        def lookup(symbol: Symbol) -> int:
            is_axis = _is_axis(symbol, cut) or (cut.length and symbol == cut.length.symbol)
            return length if is_axis and length is not None else self._number(_name(symbol))

        try:
            return expr.evaluate(lookup)
        except ZeroDivisionError:
            return 0

    def _amount(self, cut: Cut, length: int) -> Amount | None:
        numbers = [self._evaluate(expr, cut, length) for expr in cut.exprs]
        if cut.form in ("number", "list"):
            return numbers[0] if cut.form == "number" else numbers
        if cut.form == "range":
            is_small = numbers[2] and abs((numbers[1] - numbers[0]) // numbers[2]) < _LONGEST_RANGE
            return list(range(*numbers)) if is_small else None
        if isinstance(self._opaque, int) or cut.form == "opaque":
            return self._opaque
        return list(accumulate(self._opaque))[: -1 if cut.form == "trimmed totals" else None]

    def outcome(self, cut: Cut, length: int) -> Outcome | None:
        amount = self._amount(cut, length)
        return (
            None
            if amount is None
            else partition(cut.on_int if isinstance(amount, int) else cut.on_list, length, amount)
        )

    def lengths(self, cut: Cut) -> Iterator[int]:
        """The lengths that the old code may plausibly have been given."""
        if cut.length and cut.length.symbol is None:
            length = self._evaluate(cut.length, cut, None)
            if cut.length.value is not None or isinstance(self.outcome(cut, length), Pieces):
                yield length
                return
        amount = self._amount(cut, _LONGEST_AXIS)
        is_fixed = amount == self._amount(cut, _LONGEST_AXIS * 2)
        if isinstance(amount, list) and is_fixed:
            yield sum(n for n in amount if n > 0)
            yield from (max(map(abs, amount), default=0) + 3, sum(map(abs, amount)) + 5)
        elif (
            isinstance(amount, int)
            and is_fixed
            and cut.on_int
            and cut.on_int.meaning == "size"
            and cut.unpacked
        ):
            yield amount * cut.unpacked
        else:
            yield from range(_LONGEST_AXIS, 0, -1) if not is_fixed else range(2, _LONGEST_AXIS)
            yield from (
                (amount * 2, amount * 3 + 1) if isinstance(amount, int) and amount > 0 else ()
            )

    def setting(self, cut: Cut, length: int) -> str:
        values = [f"{name} = {self._number(name)}" for name in sorted(_names(cut))]
        values += [f"the argument {self._opaque}"] if cut.form == "opaque" else []
        return f"on an axis of length {length}" + (f", with {', '.join(values)}" if values else "")
