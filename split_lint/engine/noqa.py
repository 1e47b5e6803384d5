"""Reading and writing `noqa` comments. One counts on any line of its call."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from split_lint.finding import Edit
from split_lint.source.document import Document
from split_lint.source.lexing import STRING_OR_COMMENT

# As in ruff, a colon may have spaces around it, and one that no code follows silences nothing.
_CODES = (
    r"(?:\s*(?P<colon>:)[\s,]*(?P<codes>(?:(?:[A-Z]+[0-9]+|SPL\b)[\s,]*)*(?<![\s,]))?|(?![^\s#]))"
)
_NOQA = re.compile(rf"#\s*(?i:noqa){_CODES}")
_FILE_NOQA = re.compile(rf"#\s*(?i:(?:flake8|ruff)\s*[:=]\s*noqa){_CODES}")


class Directives:
    """A document's `noqa` comments. The same words inside a string are no directive."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_row: dict[int, list[re.Match[str]]] = {}
        self._for_file: list[re.Match[str]] = []
        if not any(tail in document.code for tail in ("qa", "QA", "Qa", "qA")):
            return
        for comment in STRING_OR_COMMENT.finditer(document.code):
            if comment[0][0] == "#" and "noqa" in comment[0].lower():
                row = document.row_of(comment.start())
                self._by_row[row] = list(_NOQA.finditer(comment[0]))
                if document.lines[row - 1].lstrip() == comment[0]:
                    self._for_file += _FILE_NOQA.finditer(comment[0])

    def suppress(self, code: str, start: int, end: int) -> bool:
        rows = range(self._document.row_of(start), _last_row(self._document, end) + 1)
        matches = [*self._for_file, *(m for row in rows for m in self._by_row.get(row, ()))]
        return any(_covers(match, code) for match in matches)


def _covers(match: re.Match[str], code: str) -> bool:
    prefixes = re.findall(r"[A-Z]+[0-9]*", match["codes"] or "")
    return not match["colon"] or any(len(p) > 2 and code.startswith(p) for p in prefixes)


def _last_row(document: Document, end: int) -> int:
    """The call's last row, or the first after it that no backslash continues."""
    row = document.row_of(end)
    while row < len(document.lines) and document.lines[row - 1].endswith("\\"):
        row += 1
    return row


def comment_edits(document: Document, findings: Iterable[tuple[str, int, int]]) -> list[Edit]:
    """Edits that suppress each (code, start, end), on its first line that takes a comment."""
    in_string: set[int] = set()
    comments: dict[int, int] = {}
    for match in STRING_OR_COMMENT.finditer(document.code):
        if match[0].startswith("#"):
            comments[document.row_of(match.start())] = match.start()
        else:
            in_string.update(range(document.row_of(match.start()), document.row_of(match.end())))
    wanted: defaultdict[int, set[str]] = defaultdict(set)
    for code, start, end in findings:
        for row in range(document.row_of(start), _last_row(document, end) + 1):
            if row in comments or not (row in in_string or document.lines[row - 1].endswith("\\")):
                wanted[row].add(code)
                break
    edits = []
    for row, codes in wanted.items():
        start, listed = document.line_starts[row - 1], ", ".join(sorted(codes))
        end = start + len(document.lines[row - 1])
        existing = _NOQA.search(document.code, comments[row], end) if row in comments else None
        if existing and existing["codes"]:
            edits.append(Edit(existing.end(), existing.end(), f", {listed}"))
        else:
            edits.append(
                Edit(start + len(document.lines[row - 1].rstrip()), end, f"  # noqa: {listed}")
            )
    return edits
