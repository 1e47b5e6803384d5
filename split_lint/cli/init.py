"""`split-lint init`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from split_lint.cli import text_formats, toml_file
from split_lint.cli.diffs import print_diff
from split_lint.cli.terminal import Palette, counted, shown_path
from split_lint.engine import baseline
from split_lint.finding import Finding, UsageError
from split_lint.run import runner
from split_lint.run.configuration import Configuration, read_toml
from split_lint.run.task import Report, Task
from split_lint.settings import Settings
from split_lint.source.discovery import discover
from split_lint.source.writing import write_atomically
from split_lint.vendoring.copies import LIBRARIES

_DEFAULTS = {"fail-on": "warning", "baseline": "split-lint-baseline.json"}
_HOOK = """\
- repo: local
  hooks:
    - id: split-lint
      name: split-lint
      entry: split-lint check --force-exclude
      language: system
      types_or: [python, pyi, jupyter]
      require_serial: true
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--diff", action="store_true", help="print the changes, and write nothing")
    parser.add_argument("--color", choices=("auto", "always", "never"), default="auto")


def _work(task: Task, data: bytes) -> Report:
    from split_lint.run import jobs

    return jobs.survey(task, data)


def run(arguments: argparse.Namespace) -> int:
    root, configuration = _root(), Configuration()
    pyproject = root / "pyproject.toml"
    chosen = _tools(pyproject).get("split-lint", {})
    paths = discover([str(root)], configuration.for_folder, False)
    tasks = [Task(path, configuration.for_file(path)) for path in paths]
    reports = sorted(runner.run(_work, tasks, None), key=lambda item: item[0].path)
    own = configuration.for_folder(str(root))

    def will_fail(task: Task, finding: Finding) -> bool:
        settings: Settings = task.settings
        if "fail-on" not in chosen and not _has_table(task.path, root):
            settings = settings._replace(fail_on=_DEFAULTS["fail-on"])
        return settings.reports(finding.code, task.path) and settings.fails_on(finding)

    failing = [(t.path, f) for t, report in reports for f in report.findings if will_fail(t, f)]
    changes = _settings(root) | _hook(root / ".pre-commit-config.yaml")
    known = Path(own.baseline or root / _DEFAULTS["baseline"])
    is_new = not known.exists()
    changes |= {known: baseline.encode(str(known), failing)} if is_new else {}
    _describe(len(paths), reports, failing if is_new else [], Palette(sys.stdout, arguments.color))
    changes = {path: new for path, new in changes.items() if new != _content(path)}
    for path, new in changes.items():
        if arguments.diff:
            paint = Palette(sys.stdout, arguments.color)
            print_diff(str(path), _content(path), new, paint, sys.stdout)
            continue
        try:
            write_atomically(str(path), new)
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        print(f"Wrote {shown_path(str(path))}.")
    if not changes:
        print("Everything is set up already.")
    return int(arguments.diff and bool(changes))


def _root() -> Path:
    """The nearest folder that is a project or a repository; else this one."""
    folders = [Path.cwd(), *Path.cwd().parents]
    marked = (f for f in folders if (f / "pyproject.toml").exists() or (f / ".git").exists())
    return next(marked, folders[0])


def _tools(pyproject: Path) -> Any:
    return read_toml(str(pyproject)).get("tool", {}) if pyproject.is_file() else {}


def _has_table(path: str, root: Path) -> bool:
    """Whether settings below the root apply to the file, and not the root's."""
    folders = (folder for folder in Path(path).parents if root in folder.parents)
    return any("split-lint" in _tools(folder / "pyproject.toml") for folder in folders)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _describe(
    files: int, reports: list[tuple[Task, Report]], known: text_formats.Located, paint: Palette
) -> None:
    libraries = Counter(library for _, report in reports for library in report.items)
    listed = ", ".join(f"{count} {name or 'explicit'}" for name, count in libraries.most_common())
    calls = counted(libraries.total(), "split call")
    print(f"Found {calls} in {counted(files, 'file')}{f': {listed}' if listed else ''}.")
    if bugs := [(path, finding) for path, finding in known if finding.severity != "note"]:
        print("These go into the baseline. Look at each; `check --no-baseline` shows them again:")
        print(*text_formats.concise(bugs, paint, False), sep="\n")
    notes = sum(f.severity == "note" for _, report in reports for f in report.findings)
    used = ",".join(name for name in LIBRARIES if name in libraries)
    if notes and used and not reports[0][0].settings.api_module:
        package = Counter(_package(task) for task, report in reports if report.items)
        target = os.path.join(package.most_common(1)[0][0], "_splits.py")
        print(
            f"To clear the {counted(notes, 'note')} without a new dependency, run "
            f"`split-lint vendor {target} --only {used}`, then `split-lint check --fix`."
        )


def _package(task: Task) -> str:
    packages = [f for f in Path(task.path).parents if (f / "__init__.py").is_file()]
    return os.path.relpath(packages[-1]) if packages else ""


def _settings(root: Path) -> dict[Path, bytes]:
    pyproject = root / "pyproject.toml"
    ruff = next(filter(Path.is_file, (root / ".ruff.toml", root / "ruff.toml")), None)

    def edit(document: Any) -> None:
        if ruff is None and "ruff" in document.get("tool", {}):
            _declare_external(document["tool"]["ruff"])
        for key, value in _DEFAULTS.items():
            toml_file.own_table(document).setdefault(key, value)

    changes = {pyproject: toml_file.edited(pyproject, edit)}
    if ruff:
        changes[ruff] = toml_file.edited(ruff, _declare_external)
    return changes


def _declare_external(ruff: Any) -> None:
    """Ruff would otherwise delete the `noqa` comments that name our codes."""
    table = ruff if "external" in ruff else ruff.get("lint")
    if table is None:
        ruff["lint"] = {"external": ["SPL"]}
    elif "external" not in table:
        table["external"] = ["SPL"]
    elif "SPL" not in table["external"]:
        table["external"].append("SPL")


def _hook(path: Path) -> dict[Path, bytes]:
    """The hook goes in as text, at the end of `repos`, so that nothing else moves."""
    old = _content(path).decode("utf-8", "surrogateescape")
    if not path.exists() or re.search(r"^[^#\n]*\bid: *['\"]?split-lint", old, re.MULTILINE):
        return {}
    repos = re.search(
        r"^\ufeff?repos:(?P<empty> *\[\])?[ \t]*(?:#.*)?\r?(?:\n|\Z)"
        r"(?P<items>(?:(?:[ \t]*(?:#.*)?\r?\n)*(?:[ \t]+[^\s#]|- ).*(?:\n|\Z))*)",
        old,
        re.MULTILINE,
    )
    if repos is None:
        print(f"{shown_path(str(path))} has no `repos:` block. Add this hook yourself:\n{_HOOK}")
        return {}
    first = re.search(r"^( *)- ", repos["items"], re.MULTILINE)
    newline = "\r\n" if "\r\n" in old else "\n"
    hook = "".join(f"{first[1] if first else '  '}{line}{newline}" for line in _HOOK.splitlines())
    head = old[: repos.end()]
    head = head[: repos.start("empty")] + head[repos.end("empty") :] if repos["empty"] else head
    text = head + ("" if head.endswith("\n") else newline) + hook + old[repos.end() :]
    return {path: text.encode("utf-8", "surrogateescape")}
