"""Stand-ins for the libraries' split functions, which note what the project's own calls see."""

from __future__ import annotations

import functools
import itertools
import numbers
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

from .journal import MOST_DISTINCT, Journal, Tally
from .sites import site_at

_MOST_ITEMS = 256
_INT = frozenset({int})
_ARRAY_PACKAGES = {"cupy", "jax", "jaxlib", "keras", "mlx", "numpy", "paddle", "pandas"}
_ARRAY_PACKAGES |= {"tensorflow", "torch"}


class Target(NamedTuple):
    """A catalog row, as far as recording needs it."""

    library: str
    module: str
    # The class that has it as a method. Empty for a function.
    owner: str
    name: str
    array_keywords: list[str]
    argument_keywords: list[str]
    axis_keywords: list[str]
    fixed_axis: int | None


class _Place:
    """One call in the project's code."""

    def __init__(self, fields: dict[str, Any], code: object) -> None:
        self.fields = fields
        self.seen: dict[object, Tally] = {}
        # The same, by the arguments as they were given. A loop's repeats are found here.
        self.repeats: dict[object, Tally] = {}
        # Kept alive, because the place is found by its id.
        self._code = code


class Recorder:
    def __init__(self, path: str, root: str) -> None:
        self._journal, self._root = Journal(path), os.path.join(root, "")
        self._places: dict[tuple[int, int], _Place | None] = {}
        self._files: dict[str, str | None] = {}

    def note(
        self, target: Target, frame: FrameType, args: Any, keywords: Any, outcome: Any
    ) -> None:
        """`outcome` is the call's result, or its exception."""
        place = self._places.get((id(frame.f_code), frame.f_lasti)) or self._place(frame, target)
        # `torch.jit.trace` would put our own look at a shape into its graph.
        if place is None or (target.library == "torch" and sys.modules["torch"]._C._is_tracing()):
            return
        rest, given = (*args[1:], *keywords.values()), None
        if args and _is_array(args[0].__class__) and _INT.issuperset(map(type, rest)):
            given = id(target), type(outcome), tuple(args[0].shape), rest, *keywords
        tally = place.repeats.get(given) or self._tally(place, target, args, keywords, outcome)
        if tally is not None:
            if given is not None:
                place.repeats[given] = tally
            self._journal.count(tally)

    def _tally(
        self, place: _Place, target: Target, args: Any, keywords: Any, outcome: Any
    ) -> Tally | None:
        shape = _shape(_given(args, keywords, 0, target.array_keywords))
        argument = _amount(_given(args, keywords, 1, target.argument_keywords))
        axis = target.fixed_axis
        if axis is None:
            axis = _integer(_given(args, keywords, 2, target.axis_keywords, 0))
        elif target.name == "hsplit" and shape and len(shape) == 1:
            axis = 0
        error = type(outcome).__name__ if isinstance(outcome, BaseException) else None
        key = target.module, target.owner, shape, argument, axis, error
        tally = place.seen.get(key)
        if tally is None and shape is not None and len(place.seen) < 2 * MOST_DISTINCT:
            lengths = [] if error else [_length(piece, axis) for piece in outcome]
            is_odd = error or 0 in lengths or (target.name == "chunk" and len(lengths) != argument)
            if is_odd or len(place.seen) < MOST_DISTINCT:
                runs = [[size, len(list(run))] for size, run in itertools.groupby(lengths)]
                function = ".".join(filter(None, (target.module, target.owner, target.name)))
                fields = {"library": target.library, "function": function, "shape": shape}
                fields.update(axis=axis, argument=argument)  # type: ignore[call-overload]
                more = {"pieces": None if error else runs[:_MOST_ITEMS], "error": error}
                tally = place.seen[key] = self._journal.add({**place.fields, **fields, **more})
        return tally

    def _place(self, frame: FrameType, target: Target) -> _Place | None:
        code = frame.f_code
        if code.co_filename not in self._files:
            self._files[code.co_filename] = self._own_path(code.co_filename)
        path = self._files[code.co_filename]
        if path is None:
            return None
        key = id(code), frame.f_lasti
        if key not in self._places:
            self._places[key] = None
            if site := site_at(code, frame.f_lasti, frame.f_lineno, target.name):
                self._places[key] = _Place({"path": path, **site._asdict()}, code)
        return self._places[key]

    def _own_path(self, name: str) -> str | None:
        """From the record's folder. None for a file that is not the project's."""
        path = os.path.realpath(name)
        folders = path[len(self._root) :].split(os.sep)
        if not path.startswith(self._root) or {"site-packages", "dist-packages"} & {*folders}:
            return None
        relative = os.path.relpath(path, os.path.dirname(self._journal.path))
        return relative.replace(os.sep, "/") if os.path.isfile(path) else None


def recording(original: Any, target: Target, recorder: Recorder) -> Callable[..., Any]:
    """A function that calls the original, and lets nothing that the recorder does show."""

    @functools.wraps(original)
    def call(*args: Any, **keywords: Any) -> Any:
        try:
            result = original(*args, **keywords)
        except Exception as error:
            _note(recorder, target, args, keywords, error)
            # A bare `raise` adds no frame, so the traceback reads as it would have.
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        _note(recorder, target, args, keywords, result)
        return result

    return call


def _note(recorder: Recorder, target: Target, args: Any, keywords: Any, outcome: Any) -> None:
    try:
        if not _is_compiling():
            recorder.note(target, sys._getframe(2), args, keywords, outcome)
    except Exception:
        return


def _is_compiling() -> bool:
    compiler = sys.modules.get("torch.compiler")
    return compiler is not None and hasattr(compiler, "is_compiling") and compiler.is_compiling()


def stand_in(original: Any, call: Callable[..., Any], path: str) -> Any:
    """An object that equals the original, so that tables of functions still find it."""

    class Function:
        __call__ = staticmethod(call)
        # `torch.compile` asks whether it is a function before it looks in its tables.
        __class__ = type(original)

        def __eq__(self, other: object) -> bool:
            return other is self or other is original

        def __hash__(self) -> int:
            return hash(original)

        def __getattr__(self, name: str) -> Any:
            return getattr(original, name)

        def __repr__(self) -> str:
            return repr(original)

        def __reduce__(self) -> Any:
            import pkgutil

            return pkgutil.resolve_name, (path,)

    Function.__module__ = getattr(original, "__module__", None) or Function.__module__
    return functools.update_wrapper(Function(), original)


def _given(args: Any, keywords: Any, position: int, names: list[str], default: Any = None) -> Any:
    if position < len(args):
        return args[position]
    for name in names:
        if name in keywords:
            return keywords[name]
    return default


@functools.lru_cache(maxsize=256)
def _is_array(kind: type) -> bool:
    """A proxy is none: whatever is asked of it becomes part of a graph."""
    modules = [cls.__module__ for cls in kind.__mro__]
    is_proxy = any(module.startswith("torch.fx") for module in modules)
    return not is_proxy and any(module.partition(".")[0] in _ARRAY_PACKAGES for module in modules)


def _shape(array: Any) -> tuple[int | None, ...] | None:
    if type(array) in (list, tuple, range):
        return (len(array),)
    if not _is_array(array.__class__):
        return None
    return tuple([size if type(size) is int and size >= 0 else None for size in array.shape])


def _length(piece: Any, axis: int | None) -> int | None:
    shape = _shape(piece)
    return shape[axis] if shape and axis is not None else None


def _integer(value: Any) -> int | None:
    return int(value) if type(value) is int or isinstance(value, numbers.Integral) else None


def _amount(value: Any) -> int | tuple[int | None, ...] | None:
    """The count, size, lengths or indices. None for anything that is not made of ints."""
    if type(value) is int:
        return value
    if _is_array(value.__class__) and hasattr(value, "shape") and "int" in str(value.dtype):
        shape = _shape(value) or ()
        is_short = len(shape) <= 1 and all(
            size is not None and size <= _MOST_ITEMS for size in shape
        )
        try:
            value = (
                (value.tolist() if hasattr(value, "tolist") else value.numpy().tolist())
                if is_short
                else None
            )
        except Exception:
            return None
    if isinstance(value, (list, tuple, range)):
        return tuple(map(_integer, value)) if len(value) <= _MOST_ITEMS else None
    return _integer(value)
