"""Pieces as a row of bars."""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle

from split_lint.semantics.partition import Pieces

# What draws an item, and an empty piece.
GLYPHS, PLAIN_GLYPHS = "█·", "#."
_WIDEST = 40


def drawn(
    pieces: Pieces, length: int, paint: Callable[[str, str], str] = lambda colour, text: text
) -> str:
    sizes = [size for size, repeats in pieces.runs for _ in range(min(repeats, _WIDEST))]
    sizes = sizes[: _WIDEST // 2]
    widths = [size if length <= _WIDEST else -(-size * _WIDEST // length) for size in sizes]
    bars = [
        paint(colour, GLYPHS[0] * width or GLYPHS[1])
        for width, colour in zip(widths, cycle(("frame", "note")))
    ]
    return " ".join([*bars, *(["..."] if len(sizes) < pieces.count else [])]) + f"  {pieces}"


def for_encoding(text: str, encoding: str | None) -> str:
    """With plain glyphs where the stream may not have the others."""
    is_unicode = "utf" in (encoding or "").lower()
    return text if is_unicode else text.translate(str.maketrans(GLYPHS, PLAIN_GLYPHS))
