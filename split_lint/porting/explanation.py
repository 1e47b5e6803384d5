"""One call in words and bars, and beside the other libraries: for `explain`, and for a hover."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

from split_lint.analysis.call import SplitCall
from split_lint.engine.examination import one_line
from split_lint.porting import comparison
from split_lint.porting.spelling import ACCUMULATE, TARGETS, Speller
from split_lint.rules import wording
from split_lint.semantics import catalog
from split_lint.semantics.partition import Outcome, Pieces
from split_lint.semantics.symbolic import Expr

DEFAULT_LENGTH = 10
_WIDEST_BAR = 40


class Style(NamedTuple):
    paint: Callable[[str, str], str] = lambda colour, text: text
    # What draws an item, and an empty piece.
    glyphs: str = "█·"
    # Makes the user's text harmless where it is shown.
    printable: Callable[[str], str] = str


def explained(call: SplitCall, length: int | None, style: Style) -> list[str]:
    paint, _, printable = style
    lines = [paint("bold", printable(one_line(call.site.text)))]
    if call.evidence.missing_from or call.signature_error:
        reason = (
            f"{wording.title(call)} {call.signature_error}"
            if call.signature_error
            else "this library has no such function"
        )
        return [*lines, printable(f"  raises: {reason}")]
    lines += [printable(f"  {line}") for line in wording.recorded_runs(call)]
    call = call.runs[0] if call.runs and call.concrete_argument is None else call
    known = (run.length.value for run in (*call.runs, call) if run.length)
    length = next(size for size in (length, *known, DEFAULT_LENGTH) if size is not None)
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
        lines.append(f"  On an axis of length {length}: {_drawn(outcome, length, style)}")
    lines += ["", paint("bold", "The same argument in each library")]
    for row in comparison.rows():
        readings = {"int": [row.on_int], "list": [row.on_list]}.get(
            call.kind or "", [row.on_int, row.on_list]
        )
        if any(readings):
            drawn = "" if amount is None else _drawn(row.outcome(length, amount), length, style)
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


def _drawn(outcome: Outcome, length: int, style: Style) -> str:
    paint, block, empty = style.paint, style.glyphs[0], style.glyphs[1]
    if not isinstance(outcome, Pieces):
        return paint("removed", comparison.result(outcome))
    sizes = [size for size, repeats in outcome.runs for _ in range(min(repeats, _WIDEST_BAR))][
        : _WIDEST_BAR // 2
    ]
    widths = [size if length <= _WIDEST_BAR else -(-size * _WIDEST_BAR // length) for size in sizes]
    bars = [
        paint(colour, block * width or empty)
        for width, colour in zip(widths, cycle(("frame", "note")))
    ]
    return " ".join([*bars, *(["..."] if len(sizes) < outcome.count else [])]) + f"  {outcome}"
