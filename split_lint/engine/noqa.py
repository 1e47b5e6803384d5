"""Reading and writing `noqa` comments. One counts on any line of its call."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from split_lint.finding import Edit
from split_lint.source.document import Document
from split_lint.source.lexing import STRING_OR_COMMENT

_CODES = r"(?::\s*(?P<codes>[A-Z]+[0-9]*(?:[,\s]+[A-Z]+[0-9]+)*)\b)?"
_NOQA = re.compile(rf"#\s*(?i:noqa)\b{_CODES}")
_FILE_NOQA = re.compile(rf"^[ \t]*#\s*(?i:(?:flake8|ruff)\s*[:=]\s*noqa)\b{_CODES}", re.MULTILINE)


def may_suppress(document: Document) -> bool:
    return any(tail in document.code for tail in ("qa", "QA", "Qa", "qA"))


def is_suppressed(document: Document, code: str, start: int, end: int) -> bool:
    last = _last_row(document, end)
    lines = document.lines[document.row_of(start) - 1 : last]
    return any(_covers(match, code) for line in lines for match in _NOQA.finditer(line))


def suppressed_in_file(document: Document, codes: Iterable[str]) -> set[str]:
    matches = list(_FILE_NOQA.finditer(document.code))
    return {code for code in codes for match in matches if _covers(match, code)}


def _covers(match: re.Match[str], code: str) -> bool:
    prefixes = re.findall(r"\w+", match["codes"] or "")
    return not prefixes or any(len(prefix) > 2 and code.startswith(prefix) for prefix in prefixes)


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
        if existing:
            edits.append(Edit(existing.end(), existing.end(), f", {listed}"))
        else:
            edits.append(
                Edit(start + len(document.lines[row - 1].rstrip()), end, f"  # noqa: {listed}")
            )
    return edits
