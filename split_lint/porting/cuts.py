"""A split call reduced to what `compare` needs, in a form that can cross between processes."""

from __future__ import annotations

import re
from typing import NamedTuple

from split_lint.analysis.call import SplitCall
from split_lint.analysis.finder import find_calls
from split_lint.engine import one_line
from split_lint.finding import Location
from split_lint.semantics.partition import Reading
from split_lint.semantics.symbolic import Expr
from split_lint.source.reading import decode, is_model
from split_lint.task import Report, Task

_CONVERSION = re.compile(r"(?:int|list|tuple)\((.*)\)|\[int\(i\)foriin(.*)\]|(.*)\.tolist\(\)")


_TOTALS = re.compile(r"list\((?:\w+\.)?accumulate\((.*)\)\)\[:-1\]")


class Cut(NamedTuple):
    where: Location
    text: str
    title: str
    scope: str
    names: tuple[str, ...]
    array: str
    # The argument's text, less spaces, conversions and the objects that its names hang from.
    amount: str
    axis: int | None
    states_axis: bool
    rank: int | None
    length: Expr | None
    unpacked: int | None
    on_int: Reading | None
    on_list: Reading | None
    kind: str | None
    # "number", "list", "range", "totals", "trimmed totals" or "opaque", with its expressions.
    form: str
    exprs: tuple[Expr, ...]
    # Why the call raises whatever it is given.
    failure: str


def cuts_in(task: Task, data: bytes) -> Report:
    if is_model(task.path):
        return Report([])
    document = decode(task.path, data)
    calls = find_calls(document, task.settings)
    return Report([], items=tuple(_cut(call, document.locate(call.start)) for call in calls))


def _cut(call: SplitCall, where: Location) -> Cut:
    function = call.function
    return Cut(
        where,
        one_line(call.text),
        function.title,
        call.scope,
        tuple(call.uses.names),
        _bare(call.array.text) if call.array else "",
        _bare(call.argument.text) if call.argument else "",
        call.axis,
        call.axis_argument is not None or function.fixed_axis is not None,
        call.rank,
        call.length,
        call.uses.unpacked,
        call.reading if call.kind == "int" else function.on_int,
        function.on_list,
        call.kind if call.kind_is_proven else None,
        *_form(call),
        "does not exist" if call.missing_from else call.signature_error or "",
    )


def _bare(text: str) -> str:
    text = one_line(text).replace(" ", "").replace("'", '"')
    while conversion := _CONVERSION.fullmatch(text):
        text = next(group for group in conversion.groups() if group is not None)
    return re.sub(r"\b(?:self|config|args|cfg)\.", "", text).strip("()[],")


def _form(call: SplitCall) -> tuple[str, tuple[Expr, ...]]:
    items = call.items
    if call.argument and _TOTALS.fullmatch(one_line(call.argument.text)):
        return "trimmed totals", ()
    if call.numbers is not None:
        return "list", tuple(call.numbers)
    if items and items.range_of:
        return "range", items.range_of
    if items and items.totals_of:
        return "trimmed totals" if getattr(items.totals_of, "trimmed_from", None) else "totals", ()
    if getattr(items and items.trimmed_from, "totals_of", None):
        return "trimmed totals", ()
    return ("number", (call.number,)) if call.number and call.kind == "int" else ("opaque", ())
