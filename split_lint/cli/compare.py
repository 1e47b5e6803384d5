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
from split_lint.porting.pairing import pair_calls
from split_lint.porting.revisions import file_pairs
from split_lint.porting.verdicts import Verdict, judge
from split_lint.run import runner
from split_lint.run.task import Task

_MOST_POOLED_FILES = 8
_UNPAIRED = Verdict("unpaired", "no call on the other side is like it")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a file, a folder or a git revision")
    parser.add_argument("new", metavar="NEW", help="the same kind of thing, after the change")
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="print the changed meanings and nothing else"
    )
    options.add_color_argument(parser)
    parser.add_argument("--output-format", choices=("text", "json"), default="text")
    options.add_settings_arguments(parser)


class _Placed(NamedTuple):
    path: str
    cut: Cut

    def __str__(self) -> str:
        return f"{text_formats.place(self.path, self.cut.where)}: {printable(self.cut.text)}"


class _Row(NamedTuple):
    verdict: Verdict
    old: _Placed | None
    new: _Placed | None


def _rows(old: list[_Placed], new: list[_Placed], same_file: bool) -> Iterator[_Row]:
    olds, news = ({id(placed.cut): placed for placed in side} for side in (old, new))
    for pair in pair_calls([p.cut for p in old], [p.cut for p in new], same_file):
        yield _Row(judge(*pair), olds.pop(id(pair.old)), news.pop(id(pair.new)))
    yield from (_Row(_UNPAIRED, placed, None) for placed in olds.values())
    yield from (_Row(_UNPAIRED, None, placed) for placed in news.values())


def _all_rows(files: list[tuple[list[_Placed], list[_Placed]]]) -> list[_Row]:
    """A port may move code to other files, so a few calls that are left get a second chance."""
    rows = [row for old, new in files for row in _rows(old, new, same_file=True)]
    old = [row.old for row in rows if row.old and not row.new]
    new = [row.new for row in rows if row.new and not row.old]
    if (
        len(files) == 1
        or max(len({p.path for p in side}) for side in (old, new)) > _MOST_POOLED_FILES
    ):
        return rows
    return [*(row for row in rows if row.old and row.new), *_rows(old, new, same_file=False)]


def _as_json(row: _Row) -> machine_formats.Json:
    def side(placed: _Placed) -> machine_formats.Json:
        where = placed.cut.where
        location = {"location": machine_formats.point(where), "cell": where.cell}
        return {"filename": placed.path, **location, "text": placed.cut.text}

    return {
        "verdict": row.verdict.name,
        "reason": row.verdict.reason,
        "old": row.old and side(row.old),
        "new": row.new and side(row.new),
        "difference": row.verdict.difference and row.verdict.difference._asdict(),
    }


def _print(rows: list[_Row], paint: Palette, quiet: bool) -> None:
    for (name, _, found), old, new in rows:
        if found and name == "different":
            print(f"{paint('error', 'changed')}: the pieces differ {printable(found.setting)}")
            print(
                f"  old: {old}\n       {found.old}\n  new: {new}\n       {printable(found.new)}\n"
            )
    for (name, reason, _), old, new in () if quiet else rows:
        if name == "undecided":
            print(f"{paint('warning', name)}: {printable(reason or '')}")
            print(f"  old: {old}\n  new: {new}\n")
    for (name, _, _), old, new in () if quiet else rows:
        if name == "unpaired":
            print(f"only in {'old' if old else 'new'}: {old or new}")


def run(arguments: argparse.Namespace) -> int:
    pairs = file_pairs(arguments.old, arguments.new, options.configuration_from(arguments))
    tasks = [task for pair in pairs for task in pair if task]
    reports = {
        t.path: report for t, report in runner.in_order(cuts_in, tasks, quiet=arguments.quiet)
    }

    def cuts(task: Task | None) -> list[_Placed]:
        report = reports.get(task.path) if task else None
        return [_Placed(task.path, cut) for cut in report.items] if task and report else []

    rows = _all_rows([(cuts(old), cuts(new)) for old, new in pairs])
    tally = Counter(row.verdict.name for row in rows)
    if arguments.output_format == "json":
        print(machine_formats.dump(list(map(_as_json, rows))))
    else:
        _print(rows, Palette(sys.stdout, arguments.color), arguments.quiet)
    failures = [(path, finding) for path, report in reports.items() for finding in report.findings]
    text_formats.print_failures(failures, arguments.color)
    if not arguments.quiet:
        sys.stdout.flush()
        accepted = f", {tally['accepted']} accepted" if tally["accepted"] else ""
        print(
            f"{counted(tally['alike'], 'pair')} alike, {tally['different']} different, "
            f"{tally['undecided']} undecided{accepted}; "
            f"{counted(tally['unpaired'], 'call')} without a partner.",
            file=sys.stderr,
        )
    return int(bool(tally["different"] or failures))
