"""`split-lint compare`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter

from split_lint.cli import options, text_formats
from split_lint.cli.terminal import Palette, counted, printable
from split_lint.porting.cuts import Cut, cuts_in
from split_lint.porting.difference import Undecided, difference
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
    options.add_settings_arguments(parser)


def _quoted(task: Task | None, cut: Cut) -> str:
    assert task is not None
    return f"{text_formats.place(task.path, cut.where)}: {printable(cut.text)}"


def run(arguments: argparse.Namespace) -> int:
    pairs = file_pairs(arguments.old, arguments.new, options.configuration_from(arguments))
    tasks = [task for pair in pairs for task in pair if task]
    reports = {
        task.path: report
        for task, report in runner.run(cuts_in, tasks, None, quiet=arguments.quiet)
    }
    paint = Palette(sys.stdout, arguments.color)
    tally: Counter[str] = Counter()
    others: list[str] = []
    for old_file, new_file in pairs:
        old, new = (
            reports[task.path].items if task and task.path in reports else ()
            for task in (old_file, new_file)
        )
        matched = pair_calls(old, new)
        for before, after in matched:
            try:
                found = difference(before, after)
            except Undecided:
                tally["undecided"] += 1
                others.append(
                    f"undecided: {_quoted(old_file, before)}\n      and: {_quoted(new_file, after)}"
                )
                continue
            tally["changed" if found else "same"] += 1
            if found:
                print(f"{paint('error', 'changed')}: the pieces differ {printable(found.setting)}")
                print(f"  old: {_quoted(old_file, before)}\n       {found.old}")
                print(f"  new: {_quoted(new_file, after)}\n       {printable(found.new)}\n")
        paired = {id(cut) for pair in matched for cut in pair}
        for label, task, cuts in (("old", old_file, old), ("new", new_file, new)):
            alone = [
                f"only in {label}: {_quoted(task, cut)}" for cut in cuts if id(cut) not in paired
            ]
            tally["unpaired"] += len(alone)
            others += alone
    failures = sorted(
        (path, finding) for path, report in reports.items() for finding in report.findings
    )
    for line in text_formats.concise(failures, Palette(sys.stderr, arguments.color), False):
        print(line, file=sys.stderr)
    if not arguments.quiet:
        sys.stdout.writelines(f"{line}\n" for line in others)
        sys.stdout.flush()
        print(
            f"{counted(tally['same'], 'pair')} alike, {tally['changed']} different, "
            f"{tally['undecided']} undecided; "
            f"{counted(tally['unpaired'], 'call')} without a partner.",
            file=sys.stderr,
        )
    return int(bool(tally["changed"] or failures))
