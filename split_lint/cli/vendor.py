"""`split-lint vendor`."""

from __future__ import annotations

import argparse
import codecs
import os
from importlib import resources
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from split_lint.cli.terminal import printable, shown_path
from split_lint.finding import UsageError
from split_lint.run.configuration import is_module_name, read_toml
from split_lint.semantics.names import API_MARKER
from split_lint.source.writing import write_atomically

_HEADER = f"{API_MARKER} Written by `split-lint vendor`; run that again to update it.\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="where to write it, such as pkg/_splits.py"
    )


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
    api = resources.files("split_lint").joinpath("api.py").read_text(encoding="utf-8")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(str(target), (notice + _HEADER + api.partition("\n")[2]).encode())
        write_atomically(str(pyproject), settings)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename}: {error.strerror}") from None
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
    old = pyproject.read_bytes() if pyproject.exists() else b""
    try:
        document = tomlkit.parse(old.decode("utf-8-sig"))
        tools = document.setdefault("tool", tomlkit.table(is_super_table=True))
        table = tools.setdefault("split-lint", {})
        if extended:
            table["extend"] = Path(os.path.relpath(extended, pyproject.parent)).as_posix()
        table["api-module"] = module
    except (TOMLKitError, ValueError, TypeError, AttributeError) as error:
        raise UsageError(f"cannot edit {pyproject}: {error}") from None
    text = tomlkit.dumps(document)
    if b"\r\n" in old and b"\n" not in old.replace(b"\r\n", b""):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")
