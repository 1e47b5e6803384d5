"""How two calls' arguments are related, going by where they come from and not by their names."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate

from split_lint.porting.cuts import Cut
from split_lint.semantics.symbolic import Expr

TOTALS = ("totals", "trimmed totals")


class Relation(Enum):
    SAME = auto()
    # The same items in another order.
    REORDERED = auto()
    # One holds the running totals of the other, or they differ in the last total.
    TOTALLED = auto()


def relate(old: Cut, new: Cut) -> Relation | None:
    forms = {old.form, new.form}
    is_totalled = len(forms) == 2 and forms & {*TOTALS} and forms <= {*TOTALS, "opaque", "list"}
    if is_totalled and _have_one_source(old, new):
        return Relation.TOTALLED
    for before, after in (map(_values, (old, new)), map(_written, (old, new))):
        if before and after and (relation := _relate_items(before, after)):
            return relation
    is_same = old.amount == new.amount or (old.form == new.form == "opaque" and _is_moved(old, new))
    return Relation.SAME if is_same else None


def _have_one_source(old: Cut, new: Cut) -> bool:
    (old_name, old_origin), (new_name, new_origin) = old.source, new.source
    if old_origin != new_origin:
        return False
    # A name that the two calls share may have been given to the totals, and now to the list.
    is_renamed = old.amount == new.amount and old.amount in (old_name, new_name)
    if old_name and new_name and not is_renamed:
        return old_name == new_name
    return is_renamed or bool(old_origin) or old.amount in new.amount or new.amount in old.amount


def _is_moved(old: Cut, new: Cut) -> bool:
    """The same parameter or attribute, by way of another variable."""
    return bool(old.source[0]) and old.source == new.source


def _values(cut: Cut) -> Sequence[Expr]:
    is_known = cut.form in ("list", "number") and all(expr.is_readable for expr in cut.exprs)
    return cut.exprs if is_known else ()


def _written(cut: Cut) -> Sequence[Expr]:
    return cut.as_written[1] if cut.as_written and cut.as_written[0] == "list" else ()


def _relate_items(old: Sequence[Expr], new: Sequence[Expr]) -> Relation | None:
    before, after = (list(map(str, items)) for items in (old, new))
    if before == after:
        return Relation.SAME
    if sorted(before) == sorted(after):
        return Relation.REORDERED
    for items, other in ((old, after), (new, before)):
        totals = list(map(str, accumulate(items)))
        if other in (totals, totals[:-1]):
            return Relation.TOTALLED
    return None
