"""`split-lint vendor`."""

from __future__ import annotations

import argparse
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from split_lint.cli import options, toml_file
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
    if "black" in read_toml(str(pyproject)).get("tool", {}) and (black := find_tool("black", root)):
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
    pyproject, extended = _pyproject_for(target)
    module = _module_name(target, pyproject.parent)
    settings = _with_api_module(pyproject, module, extended)
    api = api_source(_libraries(arguments.only, old))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(str(target), (notice + api).encode())
        write_atomically(str(pyproject), settings)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename}: {error.strerror}") from None
    _lay_out(target, pyproject)
    print(
        printable(
            f'Wrote {arguments.file}, and set api-module = "{module}" in '
            f"{shown_path(str(pyproject))}."
        )
    )
    return 0


def _pyproject_for(target: Path) -> tuple[Path, Path | None]:
    """The one to name the API in, and the outer one whose settings that must then extend."""
    found = [path for folder in target.parents if (path := folder / "pyproject.toml").is_file()]
    tables = {path: read_toml(str(path)) for path in found}
    configured = next((p for p in found if "split-lint" in tables[p].get("tool", {})), None)
    # Each package of a monorepo is installed alone, and needs a copy of its own.
    is_package = found and {"build-system", "project"} & tables[found[0]].keys()
    nearest = found[0] if found else Path.cwd().resolve() / "pyproject.toml"
    pyproject = nearest if is_package else configured or nearest
    if not target.is_relative_to(pyproject.parent):
        raise UsageError(f"{target} is outside this project")
    return pyproject, None if configured == pyproject else configured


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


def _with_api_module(pyproject: Path, module: str, extended: Path | None) -> bytes:
    def edit(document: Any) -> None:
        table = toml_file.own_table(document)
        if extended:
            table["extend"] = Path(os.path.relpath(extended, pyproject.parent)).as_posix()
        table["api-module"] = module

    return toml_file.edited(pyproject, edit)
