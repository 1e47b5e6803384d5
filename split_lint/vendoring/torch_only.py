# The split-lint explicit API.
"""Split functions whose names say what they do, for PyTorch."""

from __future__ import annotations

from typing import Any

import torch

__all__ = ["split_at", "split_by_count", "split_by_lengths", "split_by_size"]

_REST = -1


def split_by_count(
    x: torch.Tensor, count: Any, *, axis: Any = 0, uneven: str = "error"
) -> tuple[torch.Tensor, ...]:
    """Split `x` into `count` pieces.

    For 6 items in 4 pieces, `uneven="error"` raises, "spread" gives 2, 2, 1, 1,
    "allow_fewer" gives 2, 2, 2 and "allow_empty" gives 2, 2, 2, 0.
    """
    count = _number(count, "count")
    if uneven == "allow_fewer":
        return x.chunk(count, dim=axis)
    if uneven == "allow_empty":
        size = (x.shape[axis] + count - 1) // count
        return torch.tensor_split(x, [size * i for i in range(1, count)], axis)
    if uneven not in ("error", "spread"):
        raise ValueError(f"unknown uneven={uneven!r}")
    length = x.shape[axis]
    is_proxy = not isinstance(length, int) and hasattr(length, "tracer")
    if uneven == "error" and not is_proxy and length % count != 0:
        raise ValueError(f"length {length} does not divide into {count} equal pieces")
    return torch.tensor_split(x, count, axis)


def split_by_size(x: torch.Tensor, size: Any, *, axis: Any = 0) -> tuple[torch.Tensor, ...]:
    """Split `x` into pieces of length `size`. The last piece may be shorter."""
    if type(size) is not int or size != 0 or x.shape[axis]:
        size = _number(size, "size")
    return torch.split(x, size, axis)


def split_by_lengths(x: torch.Tensor, lengths: Any, *, axis: Any = 0) -> tuple[torch.Tensor, ...]:
    """Split `x` into pieces of these lengths. One may be -1, the rest."""
    lengths = _numbers(lengths)
    # `==` would force a symbolic length to take a value.
    if isinstance(lengths, list) and any(n is _REST for n in lengths):
        rest = x.shape[axis] - sum(lengths) - 1
        lengths = [rest if n is _REST else n for n in lengths]
    try:
        return torch.split(x, lengths, axis)
    except RuntimeError as error:
        raise ValueError(f"lengths {lengths} do not cover axis {axis}") from error


def split_at(x: torch.Tensor, indices: Any, *, axis: Any = 0) -> tuple[torch.Tensor, ...]:
    """Split `x` before each index. n indices give n + 1 pieces."""
    return torch.tensor_split(x, _numbers(indices), axis)


def _number(value: Any, what: str) -> Any:
    if isinstance(value, (list, tuple, range)):
        raise TypeError(f"a {what} is one number; see split_by_lengths and split_at")
    if type(value).__module__ == "numpy":
        value = value.item()
    if type(value) is int and value < 1:
        raise ValueError(f"{what} must be 1 or more, not {value}")
    return value


def _numbers(values: Any) -> Any:
    if hasattr(values, "tracer"):
        return values
    if isinstance(values, int) or getattr(values, "ndim", None) == 0:
        raise TypeError("a list is needed; see split_by_count and split_by_size")
    return values.tolist() if hasattr(values, "tolist") else list(values)


# TorchScript cannot compile a keyword-only default, so it gets these twins.
def _script_count(
    x: torch.Tensor, count: int, axis: int = 0, uneven: str = "error"
) -> list[torch.Tensor]:
    if uneven == "allow_fewer":
        return list(torch.chunk(x, count, axis))
    if uneven == "allow_empty":
        size = (x.size(axis) + count - 1) // count
        return list(torch.tensor_split(x, [size * i for i in range(1, count)], axis))
    if uneven != "spread" and (uneven != "error" or x.size(axis) % count != 0):
        raise ValueError("the count does not divide the axis")
    return list(torch.tensor_split(x, count, axis))


def _script_size(x: torch.Tensor, size: int, axis: int = 0) -> list[torch.Tensor]:
    return list(torch.split(x, size, axis))


def _script_lengths(x: torch.Tensor, lengths: list[int], axis: int = 0) -> list[torch.Tensor]:
    rest = x.size(axis) - sum(lengths) - 1
    return list(torch.split(x, [rest if n == -1 else n for n in lengths], axis))


def _script_at(x: torch.Tensor, indices: list[int], axis: int = 0) -> list[torch.Tensor]:
    return list(torch.tensor_split(x, indices, axis))


vars(split_by_count)["__prepare_scriptable__"] = lambda: _script_count
vars(split_by_size)["__prepare_scriptable__"] = lambda: _script_size
vars(split_by_lengths)["__prepare_scriptable__"] = lambda: _script_lengths
vars(split_at)["__prepare_scriptable__"] = lambda: _script_at
