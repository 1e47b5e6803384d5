"""Finding statements by their text, which is far quicker than walking the whole tree."""

from __future__ import annotations

import re
import string
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from split_lint.source.pruning.outline import FIRST_ROW, Statement

_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")


class Search:
    """A statement is found, at any depth, if the text stands on its lines."""

    def __init__(self, module: Statement, lines: list[str]) -> None:
        self._module = module
        self.text = "\n".join(lines)
        self._starts = [0, *accumulate([len(line) + 1 for line in lines])]
        self._by_row: dict[int, list[Statement]] = {}

    def matching(self, pattern: str) -> list[Statement]:
        return self.at([match.start() for match in re.finditer(pattern, self.text)])

    def mentioning(self, word: str, within: Statement | None = None) -> list[Statement]:
        """`word` is a name, or an attribute with its dot."""
        return self.at(self.ends(word, within))

    def offsets(self, pattern: str) -> dict[str, list[int]]:
        """Where the pattern matches, by the text of its group."""
        offsets: dict[str, list[int]] = {}
        for match in re.finditer(pattern, self.text):
            offsets.setdefault(match[1], []).append(match.start())
        return offsets

    def ends(self, word: str, within: Statement | None = None) -> Iterator[int]:
        """Where each mention of the word ends."""
        within = within or self._module
        text, end = self.text, self._starts[min(within.last, len(self._starts) - 1)]
        offset = text.find(word, self._starts[within.first - 1], end)
        while offset >= 0:
            stop = offset + len(word)
            before = "" if word[0] == "." else text[offset - 1 : offset]
            if _WORD_CHARACTERS.isdisjoint(before + text[stop : stop + 1]):
                yield stop
            offset = text.find(word, stop, end)

    def outermost_at(self, offset: int) -> Statement:
        """The module's last statement that starts on or before the offset's row."""
        statements = self._module.children
        return statements[bisect_right(statements, self._row(offset), key=FIRST_ROW) - 1]

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def at(self, offsets: Iterable[int]) -> list[Statement]:
        found: list[Statement] = []
        for offset in offsets:
            row = self._row(offset)
            if row not in self._by_row:
                self._by_row[row] = self._module.at(row)
            found += self._by_row[row]
        return list(dict.fromkeys(found))
