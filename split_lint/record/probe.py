"""What `diagnose` watches a test with: it notes fingerprints, and may change one call's pieces."""

from __future__ import annotations

import contextlib
import math
import os
import sys
from collections import Counter
from collections.abc import Sequence
from types import FrameType
from typing import Any

from . import unmocked
from .arguments import Target, shape_of
from .fingerprints import Fingerprint, numbers_of
from .recuts import Recut, find_recut, reshaped
from .sites import call_at

# For each call in the source.
_MOST_NOTED = 64
_MOST_PIECES = 256
_DROP_THE_AXIS = ("unbind", "unstack")


class Probe:
    def __init__(self, path: str, sides: dict[str, str], change: dict[str, Any] | None) -> None:
        """`sides` has the real path of "old" and of "new"."""
        self._path, self._change = path, change
        self._sides = sorted(sides.items(), key=lambda side: -len(side[1]))
        self._places: dict[tuple[Any, int], tuple[str, list[Any]] | None] = {}
        self._noted: Counter[str] = Counter()
        self._recut = Recut(*change["recut"]) if change and change.get("recut") else None
        self._entered: set[str] = set()
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: Any) -> None:
        """A side may run and make no split call."""
        if event == "exec" and len(self._entered) < len(self._sides):
            side = self._side_of(getattr(arguments[0], "co_filename", ""))
            if side and side not in self._entered:
                self._entered.add(side)
                self._write({"entered": side})

    def _side_of(self, name: str) -> str | None:
        path = os.path.join(unmocked.paths.realpath(name), "") if name[:1] not in "<" else ""
        return next((s for s, top in self._sides if path.startswith(os.path.join(top, ""))), None)

    def note(self, target: Target, frame: FrameType, args: Any, keywords: Any, outcome: Any) -> Any:
        place = self._place(frame, target)
        if place is None or isinstance(outcome, BaseException):
            return None
        side, site = place
        array = target.array(args, keywords)
        shape = shape_of(array) or ()
        axis = _axis(target, args, keywords, len(shape))
        changed = None
        if self._change and site == self._change["site"]:
            changed = self._changed(
                array, outcome, unstacks(target.name, shape, axis, len(outcome))
            )
        self._noted[str(site)] += 1
        if self._noted[str(site)] <= _MOST_NOTED and len(outcome) <= _MOST_PIECES:
            entry = {"side": side, "site": site, "function": target.name, "shape": shape}
            self._write({**entry, "axis": axis, **_read(array, changed or outcome)})
        return changed

    def _place(self, frame: FrameType, target: Target) -> tuple[str, list[Any]] | None:
        code = frame.f_code
        if (key := (code, frame.f_lasti)) not in self._places:
            self._places[key] = None
            side = self._side_of(code.co_filename)
            if side and (call := call_at(code, frame.f_lasti, frame.f_lineno, target.name)):
                span = call.lineno, call.col_offset, call.end_lineno, call.end_col_offset
                self._places[key] = side, [unmocked.paths.realpath(code.co_filename), *span]
        return self._places[key]

    def _changed(self, array: Any, pieces: Any, drops_axis: bool) -> Any:
        change = self._change or {}
        is_only_reordered = change.get("order") and self._recut is None
        new = pieces if is_only_reordered else self._cut_again(array, pieces, drops_axis)
        if new and (order := change.get("order")):
            new = [new[index] for index in order] if len(new) == len(order) else None
        return (tuple if isinstance(pieces, tuple) else list)(new) if new else None

    def _cut_again(self, array: Any, pieces: Any, drops_axis: bool) -> list[Any] | None:
        if self._recut is None and self._change:
            numbers = numbers_of(array)
            if Fingerprint.of(numbers).matches(Fingerprint(*self._change["given"])):
                wanted = [Fingerprint(*piece) for piece in self._change["wanted"]]
                self._recut = find_recut(numbers, wanted, drops_axis)
                self._write({"recut": self._recut})
        new = self._recut.pieces(array) if self._recut else None
        if new and self._recut and (drops_axis or self._recut.merges) and len(new) == len(pieces):
            return list(map(_shaped_as, new, pieces))
        return new

    def _write(self, entry: dict[str, Any]) -> None:
        with contextlib.suppress(OSError):
            unmocked.append(self._path, unmocked.as_json(entry) + "\n")


def unstacks(function: str, shape: Sequence[int | None], axis: int | None, count: int) -> bool:
    """Whether each piece is one item of an axis that was made for it, as in `reshape(-1, 2)`."""
    is_last = len(shape) > 2 and axis == len(shape) - 1
    return function in _DROP_THE_AXIS or (is_last and shape[-1] == count)


def _shaped_as(new: Any, old: Any) -> Any:
    shape = [int(size) for size in old.shape]
    return reshaped(new, shape) if math.prod(shape) == math.prod(map(int, new.shape)) else new


def _axis(target: Target, args: Any, keywords: Any, rank: int) -> int | None:
    if target.name in _DROP_THE_AXIS and target.library not in ("keras", "tensorflow"):
        # Their axis stands where a split's second argument does.
        args = (None, *args)
    axis = target.axis(args, keywords, rank)
    return None if axis is None or not rank else axis % rank


def _read(array: Any, pieces: Any) -> dict[str, Any]:
    try:
        return {
            "given": Fingerprint.of(numbers_of(array)),
            "pieces": [Fingerprint.of(numbers_of(piece)) for piece in pieces],
            "dtype": str(getattr(array, "dtype", "")),
        }
    except Exception as error:
        return {"unread": type(error).__name__}


def run_eagerly(library: str) -> None:
    """The other libraries have a variable for this."""
    with contextlib.suppress(Exception):
        if library == "tensorflow":
            sys.modules[library].config.run_functions_eagerly(True)
        elif library == "paddle":
            sys.modules[library].jit.enable_to_static(False)
