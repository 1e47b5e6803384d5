"""Carrying a value's trail through calls, operators, attributes and subscripts."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.copying import replace
from split_lint.analysis.domain.packing import BLANK, LOST, Factor, Trail
from split_lint.analysis.domain.shapes import Shape
from split_lint.analysis.domain.values import (
    Array,
    Float,
    Items,
    Layer,
    Reference,
    Slice,
    Unknown,
    Value,
    expr_of,
    int_of,
    shape_of,
    starting_with,
)
from split_lint.analysis.interpreter.objects import Class, Routine
from split_lint.analysis.operations import packing_rows
from split_lint.analysis.operations.layouts import Layout
from split_lint.analysis.operations.packing_rows import EINOPS, PACKERS, ROWS, Step
from split_lint.semantics.catalog import library_of
from split_lint.semantics.names import PURE_CALLS
from split_lint.semantics.symbolic import Expr
from split_lint.source import modules
from split_lint.source.nodes import dotted_name, last_name, walk

if TYPE_CHECKING:
    from split_lint.analysis.interpreter.calls import Invocation

# A name counts here only against a warning: such code puts items in another order on purpose.
_REORDERS = re.compile(
    r"all_?(?:to|2)_?all|gather|scatter|shuffle|permut|rearrang|reorder|regroup|interleav|sort"
    r"|flip|roll|transpos|reshap|view|fold|flatten|pack|patchif|swap|index|select|split|chunk"
    r"|shard|pad|repeat|tile|stack|cat$|merge|window|rotat|shift",
    re.IGNORECASE,
)
_WEIGHTS = ("bias", "kernel", "weight")


def with_trail(value: Value, trail: Trail | None) -> Value:
    is_array = isinstance(value, (Array, Unknown, Float)) or getattr(value, "kind", "") == "slice"
    return replace(value, trail=trail) if is_array and trail is not value.trail else value


def after_call(call: Invocation, result: Value, libraries: set[str]) -> Value:
    """For a call that was not followed."""
    callee = call.callee
    is_method = callee is None and call.base is not None
    inputs = [call.base, *call.values] if is_method and call.base else call.values
    trailed = [value for value in inputs if value.trail]
    is_layer = call.is_sublayer or isinstance(callee, Layer)
    if not (trailed or call.name in PACKERS or is_layer) or not inputs:
        return result
    path = callee.path if isinstance(callee, Reference) else ""
    row = EINOPS.get(path) or (ROWS.get(call.name) if is_method or library_of(path) else None)
    if row and not (is_method and getattr(call.base, "foreign", False)):
        trail = row(_step(call, library_of(path) or _library(call.base, libraries)))
        if trail is None or trail.is_lost or not (trail.axes or trail.piece_of):
            trail = LOST if any(v.trail and v.trail.axes for v in trailed) else None
    elif isinstance(callee, Layer) and not callee.may_return_anything:
        trail = _through_layer(callee, inputs[0])
    elif _may_keep_order(call, path):
        trail = _through_unseen_code(call.values)
    else:
        trail = LOST if trailed and call.name not in PURE_CALLS else None
    is_lost = any(value.trail and value.trail.is_lost for value in inputs[:1])
    return with_trail(result, LOST if is_lost and call.name not in PACKERS else trail)


def _library(receiver: Value | None, imported: set[str]) -> str | None:
    own = getattr(receiver, "library", None) or (
        receiver and receiver.trail and receiver.trail.library
    )
    others = imported - {"numpy"} or imported
    return str(own) if own else next(iter(others)) if len(others) == 1 else None


def _step(call: Invocation, library: str | None) -> Step:
    given, is_method = call.given, call.callee is None
    stars = [argument.star for argument in call.passed]
    if stars[-1:] == ["*"] and not any(stars[:-1]) and given.is_open and is_method:
        # `x.view(n, *rest)`
        given = Arguments([starting_with(call.values[:-1], call.values[-1], Items("tuple"))], {})
    first = call.passed[0].value if call.passed and not is_method else None
    names = list(map(_label, first.elts)) if isinstance(first, (ast.List, ast.Tuple)) else []
    return Step(
        call.name,
        library,
        given.after(call.base) if call.base and is_method else given,
        is_method,
        names,
    )


def _label(node: ast.expr) -> str:
    """What the code calls a part: `a` for `a.float()` or `f(a)`."""
    while isinstance(node, ast.Call):
        receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
        is_method = receiver is not None and last_name(node.func) in ROWS
        if is_method and receiver is not None and not (node.args and _is_module(receiver)):
            node = receiver
        elif node.args:
            node = node.args[0]
        else:
            return ""
    return dotted_name(node).removeprefix("self.") or last_name(node)


def _is_module(node: ast.expr) -> bool:
    root = dotted_name(node).partition(".")[0]
    return root in ("F", "jnp", "mx", "nn", "np", "ops", "tf") or library_of(root) is not None


def _through_layer(layer: Layer, source: Value) -> Trail:
    layout = Layout.of(source)
    trail = layout.trail._replace(follows=layout.trail.follows or layout.shape)
    if layer.width is None:
        return trail.worked()
    if layer.keeps_other_axes:
        return packing_rows.without_last(trail)
    first = trail.moved(lambda axis: 0 if axis == 0 else None, None)
    return first.worked()._replace(follows=trail.follows)


def _may_keep_order(call: Invocation, path: str) -> bool:
    """Whether the callee is likely to be a model, a layer or another map over rows."""
    callee = call.callee
    if not call.values or _REORDERS.search(call.name) or isinstance(callee, Class):
        return False
    if isinstance(callee, Routine):
        calls = (node for node in walk(callee.node) if isinstance(node, ast.Call))
        return not any(_REORDERS.search(last_name(inner.func)) for inner in calls)
    if path:
        return library_of(path) is None and modules.may_be_own(path)
    return callee is not None or (isinstance(call.base, Unknown) and call.base.trail is None)


def _through_unseen_code(values: list[Value]) -> Trail:
    layout = Layout.of(values[0])
    trail = packing_rows.item_by_item(values) or BLANK
    # Its rank and last axis may be anything.
    kept = {axis: p for axis, p in trail.axes.items() if axis == 0 or axis != trail.key(-1)}
    follows = layout.trail.follows or layout.shape
    return trail._replace(axes=kept, rank=None, follows=follows, is_layered=True).worked()


def after_operator(symbol: str, left: Value, right: Value, result: Value) -> Value:
    if left.trail is None and right.trail is None:
        return result
    if symbol == "@":
        return with_trail(result, packing_rows.product_trail(left, right, -1))
    return with_trail(result, packing_rows.item_by_item([left, right]))


def after_attribute(base: Value, name: str, result: Value) -> Value:
    if isinstance(base, Layer) and name in _WEIGHTS and base.width and base.keeps_other_axes:
        return Unknown(
            origin=result.origin._replace(step="attribute", name=name), trail=_of_weight(base, name)
        )
    if base.trail is None:
        return result
    if name == "T":
        return with_trail(result, packing_rows.transposed(base))
    if name == "data" and base.origin.step == "attribute":
        result = replace(result, origin=base.origin) if base.trail.follows else result
    # `model(x).logits`
    is_output = isinstance(base, Unknown) and base.trail.is_layered
    return with_trail(result, base.trail) if is_output or name == "data" else result


def _of_weight(layer: Layer, name: str) -> Trail:
    assert layer.width is not None
    dims = [layer.width] if name == "bias" else [Expr.fresh(), layer.width]
    shape = Shape(tuple(dims[::-1] if layer.library in ("torch", "mlx") else dims))
    return Trail(rank=shape.rank, follows=shape)


def after_subscript(base: Value, index: Value, result: Value) -> Value:
    if isinstance(base, Items) and base.kind != "slice":
        return result
    if isinstance(index, Slice) and index.start is None and _is_multiple(base, index):
        stop = expr_of(index.stop)
        assert stop is not None
        return with_trail(result, BLANK.with_axis(0, (Factor(stop),)))
    if base.trail is None:
        return result
    # `model(x)[0]`
    is_output = isinstance(base, Unknown) and base.trail.is_layered and int_of(index) == 0
    is_kept = is_output or base.trail.is_lost
    return with_trail(result, base.trail if is_kept else packing_rows.indexed(base, index))


def _is_multiple(base: Value, index: Slice) -> bool:
    """`x[: len(x) // n * n]`"""
    stop = expr_of(index.stop) if index.step is None else None
    is_product = stop is not None and stop.symbol is None and stop.value is None
    return is_product and stop is not None and shape_of(base).dim(0).symbols <= stop.symbols
