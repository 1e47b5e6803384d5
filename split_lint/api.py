# The split-lint explicit API.
"""Split functions whose names say what they do, with the same pieces on every array library.

This file needs only the standard library, and runs on Python 3.9 and later.
"""

from __future__ import annotations

import importlib
import itertools
import numbers
import operator
import sys
from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeVar, overload

__all__ = ["split_at", "split_by_count", "split_by_lengths", "split_by_size"]


_Tensor = TypeVar("_Tensor", covariant=True)


class _TorchLike(Protocol[_Tensor]):
    @classmethod
    def __torch_function__(cls, func: Any, types: Any) -> Any: ...
    # The pieces of a `Parameter` are plain tensors.
    def detach(self) -> _Tensor: ...


class _Shaped(Protocol):
    @property
    def shape(self) -> Any: ...


_Array = TypeVar("_Array", bound=_Shaped)
_Uneven = Literal["error", "spread", "allow_fewer", "allow_empty"]
_POLICIES = ("error", "spread", "allow_fewer", "allow_empty")
_REST = -1


@overload
def split_by_count(
    x: _TorchLike[_Tensor], count: Any, *, axis: Any = 0, uneven: _Uneven = "error", xp: None = None
) -> tuple[_Tensor, ...]: ...
@overload
def split_by_count(
    x: _Array, count: Any, *, axis: Any = 0, uneven: _Uneven = "error", xp: Any = None
) -> list[_Array]: ...
@overload
def split_by_count(
    x: Any, count: Any, *, axis: Any = 0, uneven: _Uneven = "error", xp: Any = None
) -> Any: ...
def split_by_count(
    x: Any, count: Any, *, axis: Any = 0, uneven: _Uneven = "error", xp: Any = None
) -> Any:
    """Split `x` into `count` pieces.

    `uneven` says what happens when `count` does not divide the axis. For 6 items in 4 pieces,
    "error" raises, "spread" gives 2, 2, 1, 1, "allow_fewer" gives 2, 2, 2 and "allow_empty"
    gives 2, 2, 2, 0. `xp` is the module to split with, for an input that it would convert.
    """
    if type(count) is not int:
        _expect_number(count, "split_by_count", "a count")
    if uneven not in _POLICIES:
        raise ValueError(f"uneven must be one of {_POLICIES}, not {uneven!r}")
    return _backend(x, xp).by_count(x, count, axis, uneven)


@overload
def split_by_size(
    x: _TorchLike[_Tensor], size: Any, *, axis: Any = 0, xp: None = None
) -> tuple[_Tensor, ...]: ...
@overload
def split_by_size(x: _Array, size: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]: ...
@overload
def split_by_size(x: Any, size: Any, *, axis: Any = 0, xp: Any = None) -> Any: ...
def split_by_size(x: Any, size: Any, *, axis: Any = 0, xp: Any = None) -> Any:
    """Split `x` into pieces of length `size`. The last piece may be shorter."""
    # torch reads a tensor of one item as a size.
    if type(size) is not int and not (_is_torch(size) and _rank(size) and size.numel() == 1):
        _expect_number(size, "split_by_size", "a size")
    return _backend(x, xp).by_size(x, size, axis)


@overload
def split_by_lengths(
    x: _TorchLike[_Tensor], lengths: Any, *, axis: Any = 0, xp: None = None
) -> tuple[_Tensor, ...]: ...
@overload
def split_by_lengths(x: _Array, lengths: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]: ...
@overload
def split_by_lengths(x: Any, lengths: Any, *, axis: Any = 0, xp: Any = None) -> Any: ...
def split_by_lengths(x: Any, lengths: Any, *, axis: Any = 0, xp: Any = None) -> Any:
    """Split `x` into pieces of these lengths. They must cover the axis; one may be -1, the rest."""
    if type(lengths) is not list and type(lengths) is not tuple:
        lengths = _expect_list(lengths, "split_by_lengths", "lengths")
    return _backend(x, xp).by_lengths(x, lengths, axis)


@overload
def split_at(
    x: _TorchLike[_Tensor], indices: Any, *, axis: Any = 0, xp: None = None
) -> tuple[_Tensor, ...]: ...
@overload
def split_at(x: _Array, indices: Any, *, axis: Any = 0, xp: Any = None) -> list[_Array]: ...
@overload
def split_at(x: Any, indices: Any, *, axis: Any = 0, xp: Any = None) -> Any: ...
def split_at(x: Any, indices: Any, *, axis: Any = 0, xp: Any = None) -> Any:
    """Split `x` before each index. n indices give n + 1 pieces; each index is a slice bound."""
    if type(indices) is not list and type(indices) is not tuple:
        indices = _expect_list(indices, "split_at", "indices")
    return _backend(x, xp).at(x, indices, axis)


def _module(name: str) -> Any:
    """AutoGraph warns where it is led into `importlib`."""
    return sys.modules.get(name) or importlib.import_module(name)


def _is_torch(value: Any) -> bool:
    return hasattr(value, "__torch_function__")


def _is_proxy(value: Any) -> bool:
    # `torch.compile` lets a symbolic length pass for an int, and refuses `hasattr` on it.
    return not isinstance(value, int) and hasattr(value, "tracer")


def _rank(value: Any) -> int | None:
    """None for anything but an array. A proxy's `ndim` is another proxy."""
    rank = getattr(value, "ndim", None)
    return rank if type(rank) is int else None


def _expect_number(value: Any, function: str, what: str) -> None:
    if isinstance(value, (list, tuple, range)) or _rank(value):
        raise TypeError(
            f"{function} takes {what}, not a {type(value).__name__}; "
            "use split_by_lengths for piece lengths, or split_at for cut indices"
        )
    if value is None or isinstance(value, (str, bytes)):
        raise TypeError(f"{function} takes {what} as an int, not {value!r}")


def _expect_list(value: Any, function: str, what: str) -> Any:
    if isinstance(value, numbers.Number) or _rank(value) == 0:
        raise TypeError(
            f"{function} takes a list of {what}, not one number; "
            "use split_by_count for a count, or split_by_size for a size"
        )
    if value is None or isinstance(value, (str, bytes)):
        raise TypeError(f"{function} takes a list of {what}, not {value!r}")
    is_lazy = isinstance(value, range) or hasattr(type(value), "__next__")
    return list(value) if is_lazy else value


def _whole(number: Any) -> int:
    return int(number) if isinstance(number, float) and number % 1 == 0 else operator.index(number)


def _ints(values: Any) -> list[int]:
    return [_whole(value) for value in (values.tolist() if hasattr(values, "tolist") else values)]


def _positive(number: Any, what: str, error: type[ValueError] = ValueError) -> int:
    whole = _whole(number)
    if whole < 1:
        raise error(f"{what} must be 1 or more, not {whole}")
    return whole


def _uneven_error(length: int, count: int, axis: int) -> ValueError:
    return ValueError(
        f"axis {axis} has length {length}, which does not divide into {count} equal pieces; "
        'pass uneven="spread", "allow_fewer" or "allow_empty" to say where the remainder goes'
    )


def _covering(
    lengths: Sequence[Any], length: Any, axis: int, error: type[ValueError] = ValueError
) -> list[Any]:
    """The lengths with -1 replaced by the rest, once they are known to cover the axis."""
    negative = [n for n in lengths if isinstance(n, int) and n < 0]
    if negative not in ([], [_REST]):
        raise error(f"lengths may hold one -1 and no other negative number, not {lengths}")
    rest = length - sum(lengths) - len(negative)
    if isinstance(rest, int) and (rest < 0 or (rest and not negative)):
        raise error(f"lengths {lengths} do not cover axis {axis}, which has length {length}")
    return [rest if isinstance(n, int) and n < 0 else n for n in lengths]


def _first_to_succeed(native: Any, general: Any, x: Any, amount: Any, axis: int, *more: Any) -> Any:
    """The library's own pieces, or else those of the general way."""
    if native is None:
        return general(x, amount, axis, *more)
    try:
        return native(x, amount, axis)
    except Exception as theirs:
        try:
            return general(x, amount, axis, *more)
        except Exception as ours:
            raise _caught_as_both(ours, theirs) from None


def _caught_as_both(ours: Exception, theirs: Exception) -> Exception:
    """Our clearer error, which a handler of the library's own class still catches."""
    if isinstance(ours, type(theirs)):
        return ours
    if type(ours) is not ValueError or isinstance(theirs, ValueError):
        return theirs
    members = {"__str__": lambda _: str(ours), "__reduce__": lambda _: theirs.__reduce__()}
    both: Any = type(type(theirs).__name__, (type(theirs), ValueError), members)
    # The library's constructor may take other arguments.
    error: Exception = both.__new__(both, *ours.args)
    vars(error).update(vars(theirs))
    return error


class _Backend:
    """Calls the library's own function where it has one that succeeds, and slices otherwise.

    A subclass names the functions that it has. Each takes (array, argument, axis).
    """

    exact: Any = None
    spread: Any = None
    size: Any = None
    lengths: Any = None
    indices: Any = None

    def __init__(self, module: Any) -> None:
        self.module = module

    def convert(self, x: Any) -> Any:
        return x

    def length(self, x: Any, axis: int) -> Any:
        """The axis' length: an int, or a tensor while a graph is traced."""
        return x.shape[axis]

    def known_length(self, x: Any, axis: int) -> int:
        length = self.length(x, axis)
        if not isinstance(length, int):
            raise ValueError(
                f"the number of pieces depends on axis {axis}, whose length is unknown"
            )
        return length

    def by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        native = self.exact if uneven == "error" else self.spread if uneven == "spread" else None
        return _first_to_succeed(native, self.cut_by_count, x, count, axis, uneven)

    def cut_by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        x, count = self.convert(x), _positive(count, "count")
        length = self.known_length(x, axis) if uneven == "allow_fewer" else self.length(x, axis)
        if uneven == "error":
            if isinstance(length, int) and length % count:
                raise _uneven_error(length, count, axis)
            return self.exact(x, count, axis)
        if length is None:
            self.known_length(x, axis)
        if uneven == "spread":
            sizes = ((length + count - 1 - i) // count for i in range(count - 1))
            return self.cut(x, list(itertools.accumulate(sizes)), axis)
        size = (length + count - 1) // count
        if uneven == "allow_fewer" and length:
            return self.cut(x, list(range(size, length, size)), axis)
        return self.cut(x, [size * i for i in range(1, count)], axis)

    def by_size(self, x: Any, size: Any, axis: int) -> Any:
        if self.size is not None:
            return self.size(x, size, axis)
        x = self.convert(x)
        length = self.known_length(x, axis)
        size = _positive(size if length or size else 1, "size")
        return self.cut(x, list(range(size, length, size)), axis)

    def by_lengths(self, x: Any, lengths: Any, axis: int) -> Any:
        return _first_to_succeed(self.lengths, self.cut_by_lengths, x, lengths, axis)

    def cut_by_lengths(self, x: Any, lengths: Any, axis: int) -> Any:
        x, lengths = self.convert(x), _ints(lengths)
        length = self.length(x, axis)
        if length is None:
            # Only the ends are known: count from the front up to a -1, and from the back after it.
            front = lengths.index(_REST) if _REST in lengths else len(lengths) - 1
            back = [-sum(lengths[i:]) or None for i in range(front + 1, len(lengths))]
            ends = [2**31 - 1 if end is None else end for end in back]
            return self.cut(x, [*itertools.accumulate(lengths[:front]), *ends], axis)
        sizes = _covering(lengths, length, axis)
        return self.cut(x, list(itertools.accumulate(sizes[:-1])), axis) if sizes else []

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        return _first_to_succeed(self.indices, self.cut_at, x, indices, axis)

    def cut_at(self, x: Any, indices: Any, axis: int) -> Any:
        return self.cut(self.convert(x), _ints(indices), axis)

    def cut(self, x: Any, indices: Sequence[Any], axis: int) -> list[Any]:
        self.length(x, axis)  # Raises for an axis that is out of range.
        whole = (slice(None),)
        before, after = (whole * axis, ()) if axis >= 0 else ((Ellipsis,), whole * (-1 - axis))
        bounds = zip([None, *indices], [*indices, None])
        return [x[(*before, slice(start, stop), *after)] for start, stop in bounds]


class _NumPy(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.exact = self.indices = module.split
        self.spread = module.array_split

    def convert(self, x: Any) -> Any:
        return x if hasattr(x, "shape") and not hasattr(x, "iloc") else self.module.asarray(x)

    # NumPy measures a nested list by its outer length, whichever axis it cuts.
    def by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        return _Backend.by_count(
            self, x if hasattr(x, "shape") else self.convert(x), count, axis, uneven
        )

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        return _Backend.at(self, x if hasattr(x, "shape") else self.convert(x), indices, axis)


class _Jax(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(_module("jax.numpy"))
        self.exact = self.indices = self.module.split
        self.spread = self.module.array_split
        self.lengths = getattr(_module("jax.lax"), "split", None)

    def convert(self, x: Any) -> Any:
        return self.module.asarray(x)


class _TensorFlow(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(_module("tensorflow"))
        if module.__name__.endswith("numpy"):
            self.exact = self.indices = module.split
        else:
            self.exact = self.lengths = self.module.split

    def convert(self, x: Any) -> Any:
        return self.module.convert_to_tensor(x)

    def length(self, x: Any, axis: int) -> Any:
        length = None if x.shape.rank is None else x.shape.as_list()[axis]
        return self.module.shape(x)[axis] if length is None else length

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        if self.indices is None and self.module.is_tensor(indices):
            indices = self.module.unstack(indices)
        if self.indices is None and any(map(self.module.is_tensor, indices)):
            return self.cut(self.convert(x), indices, axis)
        return super().at(x, indices, axis)


class _Keras(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(_module("keras.ops"))
        self.exact = self.indices = self.module.split
        self.spread = getattr(self.module, "array_split", None)

    def convert(self, x: Any) -> Any:
        return x if type(x).__name__ == "KerasTensor" else self.module.convert_to_tensor(x)

    def length(self, x: Any, axis: int) -> Any:
        return self.module.shape(x)[axis]

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        # In a traced graph, disorderly indices would fail only once it runs.
        is_plain = isinstance(indices, (list, tuple)) and all(type(i) is int for i in indices)
        if is_plain and (not indices or indices[0] < 0 or sorted(indices) != list(indices)):
            return self.cut(self.convert(x), indices, axis)
        return _Backend.at(self, x, indices, axis)


class _Mlx(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(_module("mlx.core"))
        self.exact = self.indices = self.module.split

    def convert(self, x: Any) -> Any:
        return x if isinstance(x, self.module.array) else self.module.array(x)

    def cut(self, x: Any, indices: Sequence[Any], axis: int) -> list[Any]:
        return list(self.indices(x, list(indices), axis))


class _Paddle(_Backend):
    def __init__(self, module: Any) -> None:
        super().__init__(_module("paddle"))
        self.exact = self.lengths = self.module.split
        self.spread = self.indices = getattr(self.module, "tensor_split", None)
        if module.__name__.endswith("compat"):
            self.size = self.lengths = module.split

    def convert(self, x: Any) -> Any:
        return x if self.module.is_tensor(x) else self.module.to_tensor(x)

    def by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        if count < 0:
            _positive(count, "count")  # Paddle would abort the process.
        return _Backend.by_count(self, x, count, axis, uneven)

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        # Paddle loses items at an index that lies before the start of the axis.
        if len(indices) and min(indices) < 0:
            x = self.convert(x)
            return self.cut(x, [max(index, -x.shape[axis]) for index in _ints(indices)], axis)
        return _Backend.at(self, x, indices, axis)

    def cut(self, x: Any, indices: Sequence[Any], axis: int) -> list[Any]:
        if self.indices is None:
            # Paddle 2 has no `tensor_split`, and refuses a slice that runs backwards.
            bounds = zip([None, *indices], [*indices, None])
            spans = (slice(*pair).indices(x.shape[axis]) for pair in bounds)
            return [self.module.slice(x, [axis], [a], [max(a, b)]) for a, b, _ in spans]
        return list(self.indices(x, list(indices), axis))


class _TorchValueError(ValueError, RuntimeError):
    """PyTorch raises `RuntimeError` for a bad value, and a caller may wait for that."""


class _Torch:
    """Holds no state and catches nothing before the native call, so that compilers can trace it."""

    def by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        import torch

        if isinstance(count, float):
            count = _whole(count)
        if type(count) is int and count < 1:
            _positive(count, "count", _TorchValueError)
        if uneven == "allow_fewer":
            # A container such as TensorDict may have the method, and not support the function.
            is_container = not isinstance(x, torch.Tensor) and hasattr(type(x), "chunk")
            return x.chunk(count, axis) if is_container else torch.chunk(x, count, axis)
        if uneven == "spread":
            return torch.tensor_split(x, count, axis)
        length = x.shape[axis]
        if uneven == "allow_empty":
            size = (length + count - 1) // count
            return torch.tensor_split(x, [size * i for i in range(1, count)], axis)
        if _is_proxy(length):
            torch._assert(length % count == 0, "the count is uneven")  # type: ignore[no-untyped-call]
        elif length % count != 0:
            raise _uneven_error(length, count, axis)
        return torch.tensor_split(x, count, axis)

    def by_size(self, x: Any, size: Any, axis: int) -> Any:
        import torch

        # torch refuses NumPy's numbers. A proxy has every attribute, so look at the type.
        if type(size) is not int and (isinstance(size, float) or type(size).__module__ == "numpy"):
            size = _whole(size)
        if type(size) is int and size < 1 and (size < 0 or x.shape[axis]):
            _positive(size, "size", _TorchValueError)
        return torch.split(x, size, axis)

    def by_lengths(self, x: Any, lengths: Any, axis: int) -> Any:
        import torch

        if not isinstance(lengths, (list, tuple)):
            lengths = lengths if _is_proxy(lengths) else _ints(lengths)
        for length in lengths if isinstance(lengths, (list, tuple)) else ():
            # `==` would force a symbolic length to take a value.
            if length is _REST:
                lengths = _covering(lengths, x.shape[axis], axis, _TorchValueError)
                return torch.split(x, lengths, axis)
        try:
            return torch.split(x, lengths, axis)
        except RuntimeError:
            lengths = _covering(_ints(lengths), x.shape[axis], axis, _TorchValueError)
            return torch.split(x, lengths, axis)

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        import torch

        if not isinstance(indices, (list, tuple)):
            is_native = _is_torch(indices) and (
                _rank(indices) is None or indices.dtype == torch.int64
            )
            indices = indices if is_native else _ints(indices)
        return torch.tensor_split(x, indices, axis)


class _TorchStyle:
    """An object of no known library that has torch's `chunk` and `split` methods."""

    def by_count(self, x: Any, count: Any, axis: int, uneven: str) -> Any:
        if uneven != "allow_fewer" or not hasattr(x, "chunk"):
            return _as_numpy(x).by_count(x, count, axis, uneven)
        return self.call(x.chunk, count, axis)

    def by_size(self, x: Any, size: Any, axis: int) -> Any:
        if not hasattr(x, "split"):
            return _as_numpy(x).by_size(x, size, axis)
        return self.call(x.split, size, axis)

    def by_lengths(self, x: Any, lengths: Any, axis: int) -> Any:
        if not hasattr(x, "split"):
            return _as_numpy(x).by_lengths(x, lengths, axis)
        return self.call(x.split, lengths, axis)

    def call(self, method: Any, amount: Any, axis: int) -> Any:
        if "dim" in getattr(getattr(method, "__code__", None), "co_varnames", ()):
            return method(amount, dim=axis)
        return method(amount, axis) if axis else method(amount)

    def at(self, x: Any, indices: Any, axis: int) -> Any:
        return _as_numpy(x).at(x, indices, axis)


def _as_numpy(x: Any) -> _NumPy:
    if isinstance(x, (list, tuple, range)) or hasattr(x, "__array__"):
        return _NumPy(_module("numpy"))
    raise TypeError(f"cannot split a {type(x).__name__}; pass an array, or a module as xp=")


_BACKENDS: dict[str, Any] = {
    "cupy": _NumPy,
    "jax": _Jax,
    "jaxlib": _Jax,
    "keras": _Keras,
    "mlx": _Mlx,
    "numpy": _NumPy,
    "paddle": _Paddle,
    "tensorflow": _TensorFlow,
}
_TORCH = _Torch()
# By the array's type, or by the module given as `xp`.
_chosen: dict[Any, Any] = {}


def _backend(x: Any, xp: Any) -> Any:
    if xp is None and hasattr(x, "__torch_function__"):
        return _TORCH
    key = type(x) if xp is None else xp
    backend = _chosen.get(key)
    if backend is None:
        backend = _for_type(x) if xp is None else _for_module(xp)
        if backend is None:
            return _backend(x, None)
        _chosen[key] = backend
    return backend


def _for_module(xp: Any) -> Any:
    """None for torch, and for a project's own wrapper: the array's type then decides."""
    parts = xp.__name__.split(".")
    root = "keras" if "keras" in parts else parts[0]
    return _BACKENDS[root](xp) if root in _BACKENDS else None


def _for_type(x: Any) -> Any:
    for root in (cls.__module__.partition(".")[0] for cls in type(x).__mro__):
        if root in _BACKENDS:
            return _BACKENDS[root](_module(root))
    # xarray has a `chunk` too, which means something else.
    has_methods = hasattr(x, "split") or (hasattr(x, "chunk") and not hasattr(x, "__array__"))
    return _TorchStyle() if has_methods and not isinstance(x, (str, bytes)) else _as_numpy(x)


def _scriptable(name: str) -> Any:
    """A typed twin for TorchScript, which cannot compile a keyword-only default."""
    import torch

    def split_by_count(
        x: torch.Tensor, count: int, axis: int = 0, uneven: str = "error"
    ) -> list[torch.Tensor]:
        if uneven == "allow_fewer":
            return torch.chunk(x, count, axis)  # type: ignore[return-value]
        if uneven == "allow_empty":
            size = (x.size(axis) + count - 1) // count
            return torch.tensor_split(x, [size * i for i in range(1, count)], axis)  # type: ignore[return-value]
        if uneven != "spread" and (uneven != "error" or x.size(axis) % count != 0):
            raise ValueError(
                f"cannot cut length {x.size(axis)} into {count} pieces with uneven={uneven}"
            )
        return torch.tensor_split(x, count, axis)  # type: ignore[return-value]

    def split_by_size(x: torch.Tensor, size: int, axis: int = 0) -> list[torch.Tensor]:
        return torch.split(x, size, axis)  # type: ignore[return-value]

    def split_by_lengths(x: torch.Tensor, lengths: list[int], axis: int = 0) -> list[torch.Tensor]:
        if -1 in lengths:
            rest = x.size(axis) - sum(lengths) - 1
            lengths = [rest if length == -1 else length for length in lengths]
        return torch.split(x, lengths, axis)  # type: ignore[return-value]

    def split_at(x: torch.Tensor, indices: list[int], axis: int = 0) -> list[torch.Tensor]:
        return torch.tensor_split(x, indices, axis)  # type: ignore[return-value]

    return locals()[name]


for _function in (split_at, split_by_count, split_by_lengths, split_by_size):
    vars(_function)["__prepare_scriptable__"] = lambda name=_function.__name__: _scriptable(name)


class _NotToStatic:
    """What `paddle.jit.not_to_static` attaches, so that `to_static` runs a function as it is."""

    def need_transform(self, mode: object) -> bool:
        return False

    def need_capture_control_flow(self) -> bool:
        return False


for _function in (split_at, split_by_count, split_by_lengths, split_by_size):
    vars(_function)["___jit_transform_options___"] = _NotToStatic()
