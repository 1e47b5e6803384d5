"""`split-lint diagnose`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator

from split_lint.cli import machine_formats, options, text_formats
from split_lint.cli.record import find_program
from split_lint.cli.terminal import Palette, counted, printable, warn
from split_lint.diagnosis import report
from split_lint.diagnosis.attempts import Attempt
from split_lint.diagnosis.places import place_of
from split_lint.diagnosis.search import Result, Search
from split_lint.diagnosis.trial import ParityTest, Site
from split_lint.finding import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the original's file or folder")
    parser.add_argument("new", metavar="NEW", help="the port's file or folder")
    parser.add_argument(
        "words", nargs="+", metavar="-- COMMAND", help="a test that exits with 0 if the two agree"
    )
    parser.add_argument(
        "--max-runs",
        type=options.positive,
        default=50,
        metavar="N",
        help="run the test at most this often (default: 50)",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    parser.add_argument("--output-format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    for path in (arguments.old, arguments.new):
        if not os.path.exists(path):
            raise UsageError(f"{path} does not exist")
    if os.path.samefile(arguments.old, arguments.new):
        raise UsageError("OLD and NEW must be two files or folders")
    command = [find_program(arguments.words[0]), *arguments.words[1:]]
    test = ParityTest(command, arguments.old, arguments.new)

    def progress(what: str) -> None:
        if not arguments.quiet:
            print(printable(f"Run {test.runs + 1}: {what}"), file=sys.stderr, flush=True)

    def announce(attempt: Attempt) -> None:
        progress(f"{_where(attempt.pair.new.site)} with {report.tried(attempt)}")

    progress("the test as it is")
    result = Search(test, arguments.max_runs, announce).result()
    items = list(report.items(result))
    if arguments.output_format == "json":
        print(machine_formats.dump(list(map(_as_json, items))))
    else:
        paint = Palette(sys.stdout, arguments.color)
        lines = [line for item in items for line in _as_text(item, paint)]
        print(paint.drawable("\n".join([*lines, _summary(result, test.runs)])))
    sys.stdout.flush()
    for site, error in result.unread.items() if not result.passed else ():
        warn(f"{_where(site)}: its values could not be read ({error}), as under `vmap` or a trace")
    for obstacle in result.obstacles:
        warn(obstacle)
    return int(not result.passed)


def _where(site: Site) -> str:
    return text_formats.place(site.path, place_of(site).start)


def _as_json(item: report.Item) -> machine_formats.Json:
    place = item.place
    return {
        "verdict": item.verdict,
        "filename": place.path,
        "location": machine_formats.point(place.start),
        "end_location": machine_formats.point(place.end),
        "message": item.message,
    }


def _as_text(item: report.Item, paint: Palette) -> Iterator[str]:
    place, style = item.place, "error" if item.verdict == "culprit" else "warning"
    yield f"{paint(style, item.verdict)}: {printable(item.message)}"
    yield f"  {paint('frame', '-->')} {text_formats.place(place.path, place.start)}"
    names = ", ".join(place.unpacked.names)
    yield printable(f"  now         {f'{names} = ' * bool(names)}{place.text}")
    if item.cure:
        yield f"  should be   {paint('added', printable(item.cure))}"
    for label, call in item.cuts:
        yield f"  {label:<10}  {report.picture(call)}  {_where(call.site)}"
    yield ""


def _summary(result: Result, runs: int) -> str:
    if result.passed:
        return "The test passes."
    found = "Found the line" if result.culprit else "No line could be blamed"
    return f"{found} after {counted(runs, 'run')}."
