"""Noting how values are used: what becomes of a split's pieces, and what is used as an array."""

from __future__ import annotations

from typing import TYPE_CHECKING

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.origins import is_activation
from split_lint.analysis.domain.values import (
    Array,
    Int,
    Items,
    Layer,
    Unknown,
    Value,
    expr_of,
    int_of,
    list_identity,
)
from split_lint.analysis.interpreter.frames import Frame
from split_lint.analysis.operations import library_calls
from split_lint.semantics.names import PURE_CALLS

if TYPE_CHECKING:
    from split_lint.analysis.interpreter.calls import Invocation

# Attributes that batch containers and tables have, and no array.
CONTAINER_ATTRIBUTES = frozenset({"batch_size", "get", "items", "keys", "to_pylist"})
_ACTIVATIONS = frozenset({"gelu", "relu", "silu", "softplus", "swish"})
_LAYER_FUNCTIONS = frozenset({"conv1d", "conv2d", "linear", "scaled_dot_product_attention"})


def note_use(frame: Frame, value: Value | None, as_array: bool = True) -> None:
    if isinstance(value, Items):
        for item in (*value.parts, value.element) if as_array else ():
            note_use(frame, item)
    elif isinstance(value, Array) and value.split:
        value.split.as_array = as_array and value.split.as_array is not False
    elif isinstance(value, Unknown) and (symbol := value.expr.symbol):
        seen = frame.notes.used_as_array
        seen[symbol] = as_array and seen.get(symbol, True)


def _note_piece(value: Value | None, use: str) -> None:
    if isinstance(value, Array) and value.split:
        value.split.of_pieces.add(use)


def note_call(frame: Frame, call: Invocation, is_split: bool) -> None:
    name, values = call.name, call.values
    _note_pieces_given(call)
    if name in ("cat", "concat", "concatenate"):
        _note_join(call.given)
    elif name in ("hash", "isinstance", "type"):
        note_container(*values)
    elif name == "append" and len(values) == 1:
        frame.notes.appended[call.node] = values[0]
    elif name in ("argsort", "lexsort", "sort", "sorted"):
        keys = (
            part for value in filter(None, (call.base, *values)) for part in (value, *value.parts)
        )
        frame.notes.sorted_keys.update(filter(None, map(list_identity, keys)))
    elif name == "divmod" and values and (divisor := expr_of(values[-1])):
        frame.notes.checked_divisors.add(divisor)
    if is_split:
        return
    if call.is_sublayer or library_calls.takes_only_arrays(call.callee):
        note_use(frame, values[0] if values else None)
    _note_other_call(frame, call)


def _note_other_call(frame: Frame, call: Invocation) -> None:
    name = call.name
    if name not in PURE_CALLS:
        for value in call.values:
            if (expr := expr_of(value)) and expr.symbol:
                frame.notes.handed_on.add(expr.symbol)
    if call.callee is None:
        note_container(call.base if name not in ("count", "index") else None)
        if name in CONTAINER_ATTRIBUTES or library_calls.is_array_method(name):
            note_use(frame, call.base, name not in CONTAINER_ATTRIBUTES)


def _note_pieces_given(call: Invocation) -> None:
    name = call.name
    values = [call.base, *call.values] if call.base and call.callee is None else call.values
    if not values:
        return
    first, *others = values
    if name in _ACTIVATIONS:
        _note_piece(first, "activation")
    elif call.is_sublayer or isinstance(call.callee, Layer) or name in _LAYER_FUNCTIONS:
        for value in values:
            _note_piece(value, "layer")
    elif name == "stack" and isinstance(first, Items):
        for piece in (*first.parts, first.element):
            _note_piece(piece, "stacked")
    elif first.split and (use := _use_of_first(name, others)):
        _note_piece(first, use)


def _use_of_first(name: str, others: list[Value]) -> str | None:
    if name in ("rearrange", "reshape", "unflatten", "view"):
        sizes = (size for value in others for size in (*value.parts, value))
        is_own = any(isinstance(size, (Int, Unknown)) and int_of(size) is None for size in sizes)
        return "reshaped" if is_own else None
    if name in ("argmax", "argmin", "max", "mean", "median", "min") and not others:
        return "needs items"
    return "measured" if name == "len" else None


def _note_join(given: Arguments) -> None:
    pieces, axis = given.get(0), given.get(1, "axis", "dim")
    if not isinstance(pieces, Items) or not pieces.split:
        return
    pieces.split.rejoined_along = 0 if axis is None else int_of(axis)
    if pieces.origin.step != "each":
        pieces.split.joined_along = pieces.split.rejoined_along
    # A method such as `mean` may give one row for each piece, whatever its length.
    elif pieces.origin.inputs[1].step not in ("array", "counts"):
        pieces.split.of_pieces.add("rejoined")


def note_arithmetic(frame: Frame, symbol: str, left: Value, right: Value) -> None:
    for piece, other in ((left, right), (right, left)):
        if piece.split is other.split:
            _note_piece(piece, "combined")
        elif is_activation(other.origin) or (symbol == "+" and int_of(other) == 1):
            _note_piece(piece, "modulation")
        if symbol in ("*", "/") and isinstance(piece, Int) and piece.trail and piece.trail.piece_of:
            piece.trail.piece_of.of_pieces.add("weighted")
    if symbol in ("+", "%"):
        note_container(left, right)
    elif symbol in ("-", "*", "/", "@", "**") and Items not in (type(left), type(right)):
        note_use(frame, left)
        note_use(frame, right)


def note_index(base: Value, index: Value) -> None:
    if (position := int_of(index)) is not None:
        _note_piece(base, "needs items" if position in (0, -1) else "indexed")


def note_container(*values: Value | None) -> None:
    """These are used in a way for which a list and a tuple differ."""
    for value in values:
        if isinstance(value, Items) and value.split:
            value.split.needs_container = True
