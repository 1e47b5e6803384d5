"""`split-lint explain`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from dataclasses import replace
from itertools import cycle

from split_lint.analysis.call import SplitCall
from split_lint.analysis.finder import find_calls
from split_lint.cli import options
from split_lint.cli.terminal import Palette, printable
from split_lint.engine.examination import one_line
from split_lint.finding import FileError, UsageError
from split_lint.porting import comparison
from split_lint.porting.spelling import ACCUMULATE, TARGETS, Speller
from split_lint.rules import wording
from split_lint.semantics import catalog
from split_lint.semantics.names import API_NAMES
from split_lint.semantics.partition import Outcome, Pieces
from split_lint.semantics.symbolic import Expr
from split_lint.settings import Settings
from split_lint.source.document import Document
from split_lint.source.reading import decode, read_bytes

_USUAL_IMPORTS = (
    "import cupy, jax, keras, mlx, numpy, paddle, tensorflow, torch\n"
    "import cupy as cp, jax.numpy as jnp, mlx.core as mx, numpy as np, tensorflow as tf\n"
    f"from keras import ops\nfrom split_lint.api import {', '.join(sorted(API_NAMES))}\n"
)
_PLACE = re.compile(r"(?P<path>.+?)(?::cell (?P<cell>\d+))?:(?P<row>\d+)(?::\d+)?")
_DEFAULT_LENGTH = 10
_WIDEST_BAR = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "call", metavar="CALL", help="a call, such as 'torch.split(x, 2)', or FILE:LINE"
    )
    parser.add_argument(
        "--length",
        type=int,
        metavar="N",
        help=f"the axis' length (default: the known one, or {_DEFAULT_LENGTH})",
    )
    parser.add_argument(
        "--library",
        choices=sorted(catalog.METHOD_LIBRARIES),
        help="whose method `x.split(...)` is (default: torch)",
    )
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    options.add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.length is not None and not 0 <= arguments.length < 2**63:
        raise UsageError("--length must be from 0 to 2**63 - 1")
    try:
        calls = _calls(arguments)
    except FileError as error:
        raise UsageError(f"{arguments.call}: {error}") from None
    if not calls:
        raise UsageError(f"no split call was found in {arguments.call}")
    paint = Palette(sys.stdout, arguments.color)
    print("\n\n".join("\n".join(_explained(call, arguments.length, paint)) for call in calls))
    return 0


def _calls(arguments: argparse.Namespace) -> list[SplitCall]:
    place = _PLACE.fullmatch(arguments.call)
    if place is None:
        document = Document(_USUAL_IMPORTS + arguments.call.strip())
        return find_calls(document, "", Settings(), assumed_library=arguments.library or "torch")
    path = os.path.abspath(place["path"])
    document = decode(path, read_bytes(path))
    calls = find_calls(
        document,
        "",
        options.configuration_from(arguments).for_file(path),
        assumed_library=arguments.library,
    )
    spans = [(call, document.locate(call.start), document.locate(call.end)) for call in calls]
    return [
        call
        for call, a, b in spans
        if a.row <= int(place["row"]) <= b.row and place["cell"] in (None, str(a.cell))
    ]


def _explained(call: SplitCall, length: int | None, paint: Palette) -> list[str]:
    lines = [paint("bold", printable(one_line(call.text)))]
    if call.missing_from or call.signature_error:
        reason = (
            f"{wording.title(call)} {call.signature_error}"
            if call.signature_error
            else "this library has no such function"
        )
        return [*lines, printable(f"  raises: {reason}")]
    if length is None:
        length = (
            call.length.value if call.length and call.length.value is not None else _DEFAULT_LENGTH
        )
    call = replace(call, length=Expr.of(length), length_assumption="")
    amount, outcome = call.concrete_argument, call.outcome
    if call.reading:
        lines.append(printable(f"  {wording.reads_as(call)}"))
    if amount is None:
        lines.append(
            "  Its argument is not a constant, so no pieces are drawn; write the call with "
            "numbers to see them."
        )
    elif outcome:
        lines.append(f"  On an axis of length {length}: {_drawn(outcome, length, paint)}")
    lines += ["", paint("bold", "The same argument in each library")]
    for row in comparison.rows():
        readings = {"int": [row.on_int], "list": [row.on_list]}.get(
            call.kind or "", [row.on_int, row.on_list]
        )
        if any(readings):
            drawn = "" if amount is None else _drawn(row.outcome(length, amount), length, paint)
            lines.append(
                (
                    f"  {row.library:<10}  {row.function:<21}  "
                    f"{' / '.join(map(comparison.described, readings)):<23}  {drawn}"
                ).rstrip()
            )
    if call.reading and call.kind_is_proven and (outcome is None or call.pieces):
        lines += ["", paint("bold", "The same pieces in each library")]
        lines += [
            printable(f"  {library:<12}  {text}") for library, text in _spellings(call, length)
        ]
    return lines


def _spellings(call: SplitCall, length: int) -> list[tuple[str, str]]:
    assert call.reading is not None
    amount, axis = call.concrete_argument, call.axis or 0
    text = (
        str(amount)
        if amount is not None
        else one_line(call.argument.text)
        if call.argument
        else "..."
    )
    axis_text = (
        str(axis) if call.axis is not None or not call.axis_argument else call.axis_argument.text
    )
    array = wording.brief(call.array.text) if call.array else "x"
    explicit = wording.explicit(call, call.reading, text).strip("`")
    spellings = [("explicit API", explicit)]
    for target in TARGETS:
        spelling = Speller(call, target, array, text, axis_text).spell()
        if (
            spelling is None
            and call.pieces
            and call.pieces.starts is None
            and 1 < call.pieces.count <= 12
        ):
            spelling = Speller.of_pieces(target, call.pieces)
        if spelling is None:
            spelled = f"{explicit[:-1]}, xp=keras.ops)" if target == "keras" else explicit
        else:
            keyword = (
                "" if axis_text == "0" else f", {spelling.function.axis_keywords[0]}={axis_text}"
            )
            spelled = (
                f"{spelling.function.title}({array}, "
                f"{spelling.amount.replace(ACCUMULATE, 'itertools.accumulate')}{keyword})"
            )
        spellings.append((catalog.LIBRARY_TITLES[target], spelled))
    if call.pieces and amount is not None:
        spellings.append(("ONNX", comparison.onnx_spelling(call.pieces, length, axis)))
        spellings.append(
            ("Burn", comparison.burn_spelling(call.pieces, call.reading, length, amount, axis))
        )
    return spellings


def _drawn(outcome: Outcome, length: int, paint: Palette) -> str:
    if not isinstance(outcome, Pieces):
        return paint("removed", comparison.result(outcome))
    block, empty = "█·" if "utf" in (sys.stdout.encoding or "").lower() else "#."
    sizes = [size for size, repeats in outcome.runs for _ in range(min(repeats, _WIDEST_BAR))][
        : _WIDEST_BAR // 2
    ]
    widths = [size if length <= _WIDEST_BAR else -(-size * _WIDEST_BAR // length) for size in sizes]
    bars = [
        paint(style, block * width or empty)
        for width, style in zip(widths, cycle(("frame", "note")))
    ]
    return " ".join([*bars, *(["..."] if len(sizes) < outcome.count else [])]) + f"  {outcome}"
