"""The output formats for people: `full`, `concise`, statistics and the summary."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from split_lint.cli.terminal import Palette, counted, printable, shown_path
from split_lint.finding import Finding, Location

Located = Sequence[tuple[str, Finding]]


def place(path: str, where: Location) -> str:
    cell = "" if where.cell is None else f":cell {where.cell}"
    return f"{printable(shown_path(path))}{cell}:{where.row}:{where.column}"


def is_fixable(finding: Finding, unsafe: bool) -> bool:
    return finding.fix is not None and (finding.fix.safe or unsafe)


def _headline(finding: Finding, paint: Palette, unsafe: bool) -> str:
    star = " [*]" if is_fixable(finding, unsafe) else ""
    return f"{paint(finding.severity, finding.code)}{star} {printable(finding.message)}"


def concise(findings: Located, paint: Palette, unsafe: bool) -> Iterator[str]:
    for path, finding in findings:
        yield f"{paint('bold', place(path, finding.start))}: {_headline(finding, paint, unsafe)}"


def full(findings: Located, paint: Palette, unsafe: bool) -> Iterator[str]:
    for path, finding in findings:
        start, end = finding.start, finding.end
        margin = " " * len(str(end.row))
        bar = paint("frame", f"{margin} |")
        yield f"{paint(finding.severity, finding.severity)} {_headline(finding, paint, unsafe)}"
        yield f"{margin}{paint('frame', '-->')} {place(path, start)}"
        if finding.excerpt:
            yield bar
            for row, line in enumerate(finding.excerpt.split("\n"), start.row):
                first = start.column - 1 if row == start.row else len(line) - len(line.lstrip())
                last = end.column - 1 if row == end.row else len(line)
                yield f"{paint('frame', f'{row:>{len(margin)}} |')} {_visible(line)}".rstrip()
                if carets := "^" * _width(line[first:last]):
                    yield f"{bar} {' ' * _width(line[:first])}{paint(finding.severity, carets)}"
            yield bar
        if finding.fix:
            yield (
                f"{paint('note', 'help')}: "
                f"{finding.fix.title}{'' if finding.fix.safe else ' (unsafe fix)'}"
            )
        yield ""


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    text = _visible(text)
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def tally(findings: Located, unsafe: bool) -> list[tuple[str, str, int, int]]:
    """Each code with its name, its count and how many are fixable, commonest first."""
    counts = Counter((finding.code, finding.name) for _, finding in findings)
    fixable = Counter(finding.code for _, finding in findings if is_fixable(finding, unsafe))
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [(code, name, count, fixable[code]) for (code, name), count in ranked]


def statistics(findings: Located, paint: Palette, unsafe: bool) -> Iterator[str]:
    rows = tally(findings, unsafe)
    for code, name, count, fixable in rows:
        mark = "*" if fixable == count else "-" if fixable else " "
        yield f"{count:>{len(str(rows[0][2]))}}\t{paint('bold', code)}\t[{mark}] {name}"


def summary(findings: Located, fixed: int, unsafe: bool) -> Iterator[str]:
    if fixed:
        yield f"Fixed {counted(fixed, 'call')}."
    if not findings:
        yield "No findings remain." if fixed else "All checks passed!"
        return
    severities = Counter(finding.severity for _, finding in findings)
    errors, warnings, notes = (counted(severities[s], s) for s in ("error", "warning", "note"))
    yield f"Found {errors}, {warnings} and {notes}."
    fixable = sum(is_fixable(finding, unsafe) for _, finding in findings)
    hidden = sum(finding.fix is not None for _, finding in findings) - fixable
    more = f"{counted(hidden, 'hidden fix')} can be enabled with the `--unsafe-fixes` option"
    if fixable:
        yield f"[*] {fixable} fixable with the `--fix` option{f' ({more})' if hidden else ''}."
    elif hidden:
        yield f"No safe fixes available ({more})."


def stale_entries(count: int) -> Iterator[str]:
    if count:
        entries = "1 baseline entry no longer matches" if count == 1 else None
        entries = entries or f"{count} baseline entries no longer match"
        yield f"{entries}; `--write-baseline FILE` writes the baseline afresh."


def next_step(findings: Located, fails: bool) -> Iterator[str]:
    if findings and all(finding.severity == "note" for _, finding in findings):
        advice = (
            "run `split-lint init` to fail only on bugs" if fails else "`--ignore SPL3` hides them"
        )
        yield f"Notes are not bugs: `--fix` makes the calls explicit, and {advice}."
