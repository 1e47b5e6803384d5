# The split-lint explicit API.
"""Split functions whose names say what they do, for one array library."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import sys
from typing import Any, TypeVar

__all__ = ["split_at", "split_by_count", "split_by_lengths", "split_by_size"]

_MODULE, _CONVERT = "numpy", "asanyarray"
_NATIVE = {"error": "split", "spread": "array_split", "indices": "split"}
_Array = TypeVar("_Array")


def split_by_count(
    x: _Array, count: Any, *, axis: Any = 0, uneven: str = "error", xp: Any = None
) -> list[_Array]:
    """Split `x` into `count` pieces.

    For 6 items in 4 pieces, `uneven="error"` raises, "spread" gives 2, 2, 1, 1,
    "allow_fewer" gives 2, 2, 2 and "allow_empty" gives 2, 2, 2, 0.
    """
    if uneven not in ("error", "spread", "allow_fewer", "allow_empty"):
        raise ValueError(f"unknown uneven={uneven!r}")
    count, array = _number(count, "count"), _array(x, xp)
    pieces = _native(uneven, array, count, axis)
    if pieces:
        return pieces
    length, count = array.shape[axis], int(count)
    size = (length + count - 1) // count
    if uneven == "error" and length % count:
        raise ValueError(f"length {length} does not divide into {count} equal pieces")
    if uneven == "spread":
        sizes = ((length + count - 1 - i) // count for i in range(count - 1))
        return _cut(array, list(itertools.accumulate(sizes)), axis)
    if uneven == "allow_fewer" and length:
        return _cut(array, list(range(size, length, size)), axis)
    return _cut(array, [size * i for i in range(1, count)], axis)


def split_by_size(x: _Array, size: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]:
    """Split `x` into pieces of length `size`. The last piece may be shorter."""
    size, array = int(_number(size, "size")), _array(x, xp)
    return _cut(array, list(range(size, array.shape[axis], size)), axis)


def split_by_lengths(x: _Array, lengths: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]:
    """Split `x` into pieces of these lengths. One may be -1, the rest."""
    lengths, array = _numbers(lengths), _array(x, xp)
    pieces = _native("lengths", array, lengths, axis)
    if pieces:
        return pieces
    rest = array.shape[axis] - sum(int(n) for n in lengths if n != -1)
    sizes = [rest if n == -1 else int(n) for n in lengths]
    is_vague = sum(int(n) < 0 for n in lengths) > 1 or min(sizes, default=0) < 0
    if is_vague or sum(sizes) != array.shape[axis]:
        raise ValueError(f"lengths {lengths} do not cover axis {axis}")
    return _cut(array, list(itertools.accumulate(sizes[:-1])), axis)


def split_at(x: _Array, indices: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]:
    """Split `x` before each index. n indices give n + 1 pieces."""
    indices, array = _numbers(indices), _array(x, xp)
    pieces = _native("indices", array, indices, axis)
    return pieces or _cut(array, [int(index) for index in indices], axis)


def _module(name: str) -> Any:
    """AutoGraph warns where it is led into `importlib`."""
    return sys.modules.get(name) or importlib.import_module(name)


def _number(value: Any, what: str) -> Any:
    if isinstance(value, (list, tuple, range)) or getattr(value, "ndim", None):
        raise TypeError(f"a {what} is one number; see split_by_lengths and split_at")
    if isinstance(value, int) and value < 1:
        raise ValueError(f"{what} must be 1 or more, not {value}")
    return value


def _numbers(values: Any) -> Any:
    if isinstance(values, int) or getattr(values, "ndim", None) == 0:
        raise TypeError("a list is needed; see split_by_count and split_by_size")
    return values if hasattr(values, "shape") else list(values)


def _array(x: Any, xp: Any) -> Any:
    """`xp` says that `x` may be another library's array, or a list."""
    convert = getattr(_module(_MODULE), _CONVERT)
    is_foreign = xp is not None and _MODULE != "numpy" and type(x).__name__ == "ndarray"
    return convert(x) if is_foreign or not hasattr(x, "shape") else x


def _native(meaning: str, x: Any, amount: Any, axis: int) -> list[Any]:
    """The library's own pieces; none where it has no such function, or refuses."""
    with contextlib.suppress(Exception):
        function = getattr(_module(_MODULE), _NATIVE[meaning])
        return list(function(x, amount, axis))
    return []


def _cut(x: Any, indices: list[int], axis: int) -> list[Any]:
    before = (slice(None),) * (axis % len(x.shape))
    ends: list[Any] = [None, *indices, None]
    spans = (slice(*ends[i : i + 2]).indices(x.shape[axis]) for i in range(len(indices) + 1))
    return [x[(*before, slice(start, max(start, stop)))] for start, stop, _ in spans]
