"""A split call reduced to what `compare` needs, in a form that can cross between processes."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain import origins
from split_lint.analysis.domain.values import list_identity, shape_of
from split_lint.analysis.finder import find_calls
from split_lint.engine.examination import one_line
from split_lint.engine.noqa import Directives
from split_lint.finding import Location
from split_lint.porting.axes import Axis
from split_lint.porting.unpacked import Unpacked, unpacked_by
from split_lint.rules import signs
from split_lint.run.task import Report, Task
from split_lint.semantics.partition import Pieces, Reading
from split_lint.semantics.symbolic import Expr, Symbol
from split_lint.source.document import Document
from split_lint.source.parsing import expression_in
from split_lint.source.reading import decode, is_model

_CONVERSION = re.compile(r"(?:int|list|tuple)\((.*)\)|\[int\(i\)foriin(.*)\]|(.*)\.tolist\(\)")


_TOTALS = re.compile(r"list\((?:\w+\.)?accumulate\((.*)\)\)\[:-1\]")


_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
# The name of the symbol for the length of the axis that is cut.
AXIS = "the length"


class Run(NamedTuple):
    """What a record saw."""

    shape: tuple[int | None, ...]
    axis: int
    amount: int | list[int]
    pieces: Pieces


class Cut(NamedTuple):
    where: Location
    text: str
    scope: str
    names: tuple[str, ...]
    pieces: Unpacked
    array: str
    # The argument's text, less spaces, conversions and the objects that its names hang from.
    amount: str
    axis: Axis
    length: Expr | None
    unpacked: int | None
    on_int: Reading | None
    on_list: Reading | None
    kind: str | None
    # "number", "list", "range", "totals", "trimmed totals", "other" or "opaque".
    form: str
    exprs: tuple[Expr, ...]
    # The same, read from the argument's text alone.
    as_written: tuple[str, tuple[Expr, ...]] | None
    # The list whose totals these are, or else the argument itself: its name, and its origin.
    source: tuple[str, str]
    # Why the call raises whatever it is given.
    failure: str
    library: str | None
    # The axis is a layer's width, which the model fixes.
    is_width: bool
    # The argument's default, or its plural name, speaks for a list.
    seems_list: bool
    runs: tuple[Run, ...]
    # A `noqa` stands on the call.
    is_accepted: bool

    @property
    def listed_pieces(self) -> int | None:
        """How many pieces there are, where the argument is a list of known length."""
        is_known = self.form == "list" and self.on_list
        return len(self.exprs) + (is_known.meaning == "indices") if is_known else None


def cuts_in(task: Task, data: bytes) -> Report:
    if is_model(task.path):
        return Report([])
    document = decode(task.path, data)
    calls = find_calls(document, task.path, task.settings)
    directives = Directives(document)
    return Report([], items=tuple(cut_of(call, document, directives) for call in calls))


def cut_of(call: SplitCall, document: Document, directives: Directives) -> Cut:
    function = call.function
    return Cut(
        document.locate(call.site.start),
        one_line(call.site.text),
        call.context.scope,
        tuple(call.uses.names),
        unpacked_by(call),
        _bare(call.array.text) if call.array else "",
        _bare(call.argument.text) if call.argument else "",
        axis_of(call),
        call.length,
        call.uses.unpacked,
        call.reading if call.kind == "int" else function.on_int,
        function.on_list,
        call.kind if call.kind_is_proven else None,
        *_form(call),
        _as_written(call),
        _source(call),
        "does not exist" if call.evidence.missing_from else call.signature_error or "",
        call.library,
        _is_width(call),
        call.kind == "list"
        or (signs.kind_by_name(call) != "int" and call.argument_name[-1:] == "s"),
        tuple(_runs(call)),
        directives.suppress("SPL", call.site.start, call.site.end),
    )


def axis_of(call: SplitCall) -> Axis:
    channels = origins.channels(call.array_origin)
    ranks = {call.rank} - {None} or {run.rank for run in call.runs}
    rank = ranks.pop() if len(ranks) == 1 else None
    if rank is None and channels:
        rank = shape_of(call.array_value).likely_rank
    text = _bare(call.axis_argument.text) if call.axis_argument else ""
    is_fixed = call.function.fixed_axis is not None
    # `hsplit` cuts axis 1 of all but a vector.
    number = call.function.fixed_axis if is_fixed and call.axis is None else call.axis
    return Axis(number, str(number) if is_fixed else text, rank, channels)


def _is_width(call: SplitCall) -> bool:
    if call.array is not None and call.array.name in ("bias", "weight"):
        return True
    if role := axis_of(call).role:
        return role == "the channels"
    is_learned = "weights" in call.array_origin.sources or call.trail.is_layered
    return call.axis != 0 and (
        origins.is_projection(call.array_origin) or (is_learned and call.axis == -1)
    )


def _runs(call: SplitCall) -> Iterator[Run]:
    for run in call.runs:
        amount = run.concrete_argument
        if run.seen and run.rank and run.axis is not None and run.pieces and amount is not None:
            yield Run(run.seen.shape, run.axis % run.rank, amount, run.pieces)


def _bare(text: str) -> str:
    text = one_line(text).replace(" ", "").replace("'", '"')
    while conversion := _CONVERSION.fullmatch(text):
        text = next(group for group in conversion.groups() if group is not None)
    return re.sub(r"\b(?:self|config|args|cfg)\.", "", text).strip("()[],")


def _form(call: SplitCall) -> tuple[str, tuple[Expr, ...]]:
    if call.argument and _TOTALS.fullmatch(one_line(call.argument.text)):
        return "trimmed totals", ()
    if call.numbers is not None:
        return "list", tuple(call.numbers)
    if bounds := origins.stepped_range(call.origin):
        return "range", bounds
    if parts := origins.totalled(call.origin):
        return "trimmed totals" if origins.without_last(parts) else "totals", ()
    if (whole := origins.without_last(call.origin)) and (parts := origins.totalled(whole)):
        return "other" if origins.without_last(parts) else "trimmed totals", ()
    return ("number", (call.number,)) if call.number and call.kind == "int" else ("opaque", ())


def _source(call: SplitCall) -> tuple[str, str]:
    origin = call.origin
    totals = origins.totalled(origins.without_last(origin) or origin)
    if totals is None:
        symbol = list_identity(call.value)
    else:
        origin = origins.without_last(totals) or totals
        symbol = origin.value.symbol if origin.value else None
    return _bare(symbol.name) if symbol else "", origins.outline(origin)


def _as_written(call: SplitCall) -> tuple[str, tuple[Expr, ...]] | None:
    node = expression_in(call.argument.text) if call.argument else None
    if node is None or call.array is None:
        return None
    axis = call.axis_argument.text if call.axis_argument else call.axis
    length = _bare(f"{call.array.text}.shape[{axis}]")
    while isinstance(node, ast.Call) and ast.unparse(node.func) == "list" and node.args:
        node = node.args[0]
    if isinstance(node, ast.List | ast.Tuple):
        is_flat = not any(isinstance(item, ast.Starred) for item in node.elts)
        return ("list", tuple(_read(item, length) for item in node.elts)) if is_flat else None
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range" and len(node.args) == 3:
        return "range", tuple(_read(bound, length) for bound in node.args)
    return ("number", (_read(node, length),)) if call.kind == "int" else None


def _read(node: ast.expr, length: str) -> Expr:
    """A sum or product of numbers, with any other text as one symbol."""
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        left, right = _read(node.left, length), _read(node.right, length)
        return cast(Expr, _OPERATORS[type(node.op)](left, right))
    text = _bare(ast.unparse(node))
    if re.fullmatch(r"-?\d+", text):
        return Expr.of(int(text))
    name = AXIS if text == length else text
    return Expr.of(Symbol(name, key=name))
