"""Noting how values are used, which tells an array from an object with the same methods."""

from __future__ import annotations

from split_lint.analysis.domain.values import Array, Items, Unknown, Value
from split_lint.analysis.interpreter.objects import Frame

# Attributes that batch containers and tables have, and no array.
CONTAINER_ATTRIBUTES = frozenset({"batch_size", "get", "items", "keys", "to_pylist"})


def note_use(frame: Frame, value: Value | None, as_array: bool = True) -> None:
    if isinstance(value, Items):
        for item in (*value.parts, value.element) if as_array else ():
            note_use(frame, item)
    elif isinstance(value, Array) and value.split:
        value.split.as_array = as_array and value.split.as_array is not False
    elif isinstance(value, Unknown) and (symbol := value.expr.symbol):
        frame.signs[symbol] = as_array and frame.signs.get(symbol, True)


def note_container(*values: Value | None) -> None:
    """These are used in a way for which a list and a tuple differ."""
    for value in values:
        if isinstance(value, Items) and value.split:
            value.split.needs_container = True
