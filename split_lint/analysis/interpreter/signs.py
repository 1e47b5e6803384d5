"""Noting how values are used, which tells an array from an object with the same methods."""

from __future__ import annotations

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.origins import is_activation
from split_lint.analysis.domain.values import Array, Int, Items, Layer, Unknown, Value, int_of
from split_lint.analysis.interpreter.objects import Frame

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
        frame.signs[symbol] = as_array and frame.signs.get(symbol, True)


def _note_piece(value: Value | None, use: str) -> None:
    if isinstance(value, Array) and value.split:
        value.split.of_pieces.add(use)


def note_call(name: str, callee: Value | None, values: list[Value], is_layer: bool) -> None:
    """What a call tells of the pieces that it is given. A method's receiver comes first."""
    first, *others = values or [Unknown()]
    if name in _ACTIVATIONS:
        _note_piece(first, "activation")
    elif is_layer or isinstance(callee, Layer) or name in _LAYER_FUNCTIONS:
        for value in values:
            _note_piece(value, "layer")
    elif name in ("rearrange", "reshape", "unflatten", "view"):
        sizes = (size for value in others for size in (*value.parts, value))
        if any(isinstance(size, Int | Unknown) and int_of(size) is None for size in sizes):
            _note_piece(first, "reshaped")
    elif name == "stack" and isinstance(first, Items):
        for piece in (*first.parts, first.element):
            _note_piece(piece, "stacked")
    elif name == "len":
        _note_piece(first, "measured")
    elif name in ("argmax", "argmin", "max", "min") and not others:
        _note_piece(first, "needs items")


def note_join(name: str, given: Arguments) -> None:
    if name in ("cat", "concat", "concatenate"):
        pieces, axis = given.get(0), given.get(1, "axis", "dim")
        if not isinstance(pieces, Items) or not pieces.split:
            return
        if pieces.origin.step == "each":
            # A method such as `mean` may give one row for each piece, whatever its length.
            if pieces.origin.inputs[1].step not in ("array", "counts"):
                pieces.split.of_pieces.add("rejoined")
        else:
            pieces.split.joined_along = 0 if axis is None else int_of(axis)


def note_arithmetic(symbol: str, left: Value, right: Value) -> None:
    for piece, other in ((left, right), (right, left)):
        if piece.split is other.split:
            _note_piece(piece, "combined")
        elif is_activation(other.origin) or (symbol == "+" and int_of(other) == 1):
            _note_piece(piece, "modulation")


def note_index(base: Value, index: Value) -> None:
    if (position := int_of(index)) is not None:
        _note_piece(base, "needs items" if position in (0, -1) else "indexed")


def note_container(*values: Value | None) -> None:
    """These are used in a way for which a list and a tuple differ."""
    for value in values:
        if isinstance(value, Items) and value.split:
            value.split.needs_container = True
