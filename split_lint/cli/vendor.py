"""`split-lint vendor`."""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Sequence
from pathlib import Path

from split_lint.adoption import gate
from split_lint.adoption.changes import Changes
from split_lint.cli import options
from split_lint.cli.remarks import settings_remarks
from split_lint.cli.terminal import printable, shown_path
from split_lint.finding import UsageError
from split_lint.run.configuration import is_module_name, read_toml, suggestion
from split_lint.semantics.names import API_MARKER
from split_lint.source import ruff
from split_lint.source.prefilter import libraries_of_copy
from split_lint.source.project import find_tool
from split_lint.source.writing import write_atomically
from split_lint.vendoring.copies import LIBRARIES, api_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="where to write it, such as pkg/_splits.py"
    )
    options.add_list(parser, "--only", "LIBRARY", "write just these, or `all` (default: as before)")


def _libraries(names: list[str] | None, old: str) -> Sequence[str] | None:
    for name in names or ():
        if name not in (*LIBRARIES, "all"):
            raise UsageError(f"unknown library `{name}`{suggestion(name, LIBRARIES)}")
    return libraries_of_copy(old) if not names else None if "all" in names else sorted({*names})


def _lay_out(target: Path, pyproject: Path) -> None:
    """With the project's black where it has chosen that, and else with its ruff."""
    root = str(pyproject.parent)
    tools = read_toml(str(pyproject)).get("tool", {}) if pyproject.exists() else {}
    if "black" in tools and (black := find_tool("black", root)):
        subprocess.run([black, "--quiet", target], capture_output=True, check=False)
    elif program := find_tool("ruff", root):
        write_atomically(str(target), ruff.laid_out(program, str(target), target.read_bytes()))


def run(arguments: argparse.Namespace) -> int:
    target: Path = Path(arguments.file.parent.resolve(), arguments.file.name)
    if target.suffix != ".py" or target.name == "__init__.py":
        raise UsageError(f"{arguments.file} must be a module's path, such as pkg/_splits.py")
    old = target.read_text(encoding="utf-8-sig", errors="replace") if target.is_file() else ""
    # What the project has put above the mark, such as a licence, stays.
    notice, mark, _ = old.partition(API_MARKER)
    is_ours = mark and all(line[:1] in ("", "#") for line in notice.splitlines())
    if target.exists() and not is_ours:
        raise UsageError(
            f"{arguments.file} exists and was not written by split-lint, so it is left alone"
        )
    pyproject = _pyproject_for(target)
    module = _module_name(target, pyproject.parent)
    changes = Changes()
    changes.put(target, (notice + api_source(_libraries(arguments.only, old))).encode())
    gate.set_own_key(changes, pyproject, "api-module", module)
    remarks = list(settings_remarks(changes))
    changes.write()
    _lay_out(target, pyproject)
    setting = f', and set api-module = "{module}" in {shown_path(str(pyproject))}'
    print(printable(f"Wrote {arguments.file}{'' if changes.by_hand else setting}."))
    for remark in remarks:
        print(remark)
    return 0


def _pyproject_for(target: Path) -> Path:
    """The one to name the API in."""
    found = [path for folder in target.parents if (path := folder / "pyproject.toml").is_file()]
    # Each package of a monorepo is installed alone, and needs a copy of its own.
    is_package = found and {"build-system", "project"} & read_toml(str(found[0])).keys()
    nearest = found[0] if found else Path.cwd().resolve() / "pyproject.toml"
    pyproject = nearest if is_package else gate.configured_by(target.parent) or nearest
    if not target.is_relative_to(pyproject.parent):
        raise UsageError(f"{target} is outside this project")
    return pyproject


def _module_name(target: Path, root: Path) -> str:
    packages = [
        folder
        for folder in target.parents
        if root in folder.parents and (folder / "__init__.py").is_file()
    ]
    parts = target.relative_to(root).with_suffix("").parts
    if "src" in parts[:-1] and not (packages and packages[-1].name == "src"):
        parts = parts[parts.index("src") + 1 :]
    elif packages:
        parts = target.relative_to(packages[-1].parent).with_suffix("").parts
    if not is_module_name(module := ".".join(parts)):
        raise UsageError(f"`{module}` could not be imported; choose a path inside a package")
    return module
