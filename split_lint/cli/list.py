"""`split-lint list`."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from split_lint.cli import machine_formats, options, text_formats
from split_lint.cli.terminal import Palette, counted, printable
from split_lint.run import runner
from split_lint.run.task import Report, Task


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file_arguments(parser)
    parser.add_argument("--output-format", choices=("full", "concise", "json"), default="full")


def _work(task: Task, data: bytes) -> Report:
    from split_lint.run import jobs

    return jobs.list_calls(task, data)


def run(arguments: argparse.Namespace) -> int:
    tasks = options.tasks_from(arguments, options.read_stdin(arguments))
    reports = sorted(
        runner.run(_work, tasks, arguments.jobs, quiet=arguments.quiet),
        key=lambda item: item[0].path,
    )
    rows: list[tuple[Any, ...]] = [
        (task.path, *item) for task, report in reports for item in report.items
    ]
    if arguments.output_format == "json":
        print(
            machine_formats.dump(
                [machine_formats.span(path, a, b) | fields for path, a, b, _, fields in rows]
            )
        )
    else:
        for path, start, _, text, fields in rows:
            details = [
                f"{key}={fields[key]}"
                for key in ("uneven", "axis", "length")
                if fields[key] is not None
            ]
            if fields["runs"] is not None:
                details.append(
                    f"ran {counted(fields['runs'], 'time')}" if fields["runs"] else "never ran"
                )
            line = (
                f"{fields['library'] or 'any'} {fields['name']}: "
                f"{', '.join([fields['meaning'], *details])}"
            )
            quoted = f"\n    {printable(text)}" if arguments.output_format == "full" else ""
            print(f"{text_formats.place(path, start)}: {printable(line)}{quoted}")
    failures = [(task.path, finding) for task, report in reports for finding in report.findings]
    for line in text_formats.concise(failures, Palette(sys.stderr), False):
        print(line, file=sys.stderr)
    return int(bool(failures))
