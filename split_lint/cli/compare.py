"""`split-lint compare`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from split_lint.cli import machine_formats, options, text_formats
from split_lint.cli.terminal import Palette, counted, printable
from split_lint.porting.cuts import Cut, cuts_in
from split_lint.porting.difference import Difference, Undecided, difference
from split_lint.porting.pairing import pair_calls
from split_lint.porting.revisions import file_pairs
from split_lint.run import runner
from split_lint.run.task import Task


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a file, a folder or a git revision")
    parser.add_argument("new", metavar="NEW", help="the same kind of thing, after the change")
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="print the changed meanings and nothing else"
    )
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    parser.add_argument("--output-format", choices=("text", "json"), default="text")
    options.add_settings_arguments(parser)


class _Placed(NamedTuple):
    path: str
    cut: Cut

    def __str__(self) -> str:
        return f"{text_formats.place(self.path, self.cut.where)}: {printable(self.cut.text)}"


class _Row(NamedTuple):
    # "alike", "different", "undecided" or "unpaired".
    verdict: str
    old: _Placed | None
    new: _Placed | None
    difference: Difference | None = None


def _rows(old: list[_Placed], new: list[_Placed]) -> Iterator[_Row]:
    olds, news = ({id(placed.cut): placed for placed in side} for side in (old, new))
    for before, after in pair_calls([p.cut for p in old], [p.cut for p in new]):
        pair = olds.pop(id(before)), news.pop(id(after))
        try:
            found = difference(before, after)
            yield _Row("different" if found else "alike", *pair, found)
        except Undecided:
            yield _Row("undecided", *pair)
    yield from (_Row("unpaired", placed, None) for placed in olds.values())
    yield from (_Row("unpaired", None, placed) for placed in news.values())


def _as_json(row: _Row) -> machine_formats.Json:
    def side(placed: _Placed) -> machine_formats.Json:
        where = placed.cut.where
        location = {"location": machine_formats.point(where), "cell": where.cell}
        return {"filename": placed.path, **location, "text": placed.cut.text}

    return {
        "verdict": row.verdict,
        "old": row.old and side(row.old),
        "new": row.new and side(row.new),
        "difference": row.difference and row.difference._asdict(),
    }


def _print(rows: list[_Row], paint: Palette, quiet: bool) -> None:
    for _, old, new, found in rows:
        if found:
            print(f"{paint('error', 'changed')}: the pieces differ {printable(found.setting)}")
            print(
                f"  old: {old}\n       {found.old}\n  new: {new}\n       {printable(found.new)}\n"
            )
    for verdict, old, new, _ in () if quiet else rows:
        if verdict == "undecided":
            print(f"undecided: {old}\n      and: {new}")
        elif verdict == "unpaired":
            print(f"only in {'old' if old else 'new'}: {old or new}")


def run(arguments: argparse.Namespace) -> int:
    pairs = file_pairs(arguments.old, arguments.new, options.configuration_from(arguments))
    tasks = [task for pair in pairs for task in pair if task]
    reports = {
        task.path: report
        for task, report in runner.run(cuts_in, tasks, None, quiet=arguments.quiet)
    }

    def cuts(task: Task | None) -> list[_Placed]:
        report = reports.get(task.path) if task else None
        return [_Placed(task.path, cut) for cut in report.items] if task and report else []

    rows = [row for old, new in pairs for row in _rows(cuts(old), cuts(new))]
    tally = Counter(row.verdict for row in rows)
    if arguments.output_format == "json":
        print(machine_formats.dump(list(map(_as_json, rows))))
    else:
        _print(rows, Palette(sys.stdout, arguments.color), arguments.quiet)
    failures = sorted(
        (path, finding) for path, report in reports.items() for finding in report.findings
    )
    for line in text_formats.concise(failures, Palette(sys.stderr, arguments.color), False):
        print(line, file=sys.stderr)
    if not arguments.quiet:
        sys.stdout.flush()
        print(
            f"{counted(tally['alike'], 'pair')} alike, {tally['different']} different, "
            f"{tally['undecided']} undecided; "
            f"{counted(tally['unpaired'], 'call')} without a partner.",
            file=sys.stderr,
        )
    return int(bool(tally["different"] or failures))
