"""A copy of the API as a file of the user's project."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from split_lint.finding import Copy, UsageError
from split_lint.run.configuration import read_toml
from split_lint.semantics.names import API_MARKER
from split_lint.source import contents, formatters
from split_lint.source.copies import is_copy, libraries_of_copy
from split_lint.source.project import find_tool, nearest_root
from split_lint.source.writing import write_atomically
from split_lint.vendoring.copies import LIBRARIES, api_source


def present_text(target: Path) -> str:
    """Empty where there is no file. Raises `UsageError` where it is not ours to replace."""
    text = contents.text(str(target))
    if target.exists() and not is_copy(text):
        raise UsageError(f"{target} exists and was not written by split-lint, so it is left alone")
    return text


def new_content(target: Path, libraries: Collection[str] | None) -> bytes:
    """What the project has put above the mark, such as a licence, stays."""
    notice = present_text(target).partition(API_MARKER)[0]
    return _laid_out(target, (notice + api_source(libraries)).encode())


def _laid_out(target: Path, data: bytes) -> bytes:
    """With black where the project has chosen that, and else with ruff."""
    pyproject = Path(nearest_root(str(target.parent)) or target.parent, "pyproject.toml")
    tools = read_toml(str(pyproject)).get("tool", {}) if pyproject.exists() else {}
    if "black" in tools and (black := find_tool("black")):
        return formatters.by_black(black, str(target), data)
    ruff = find_tool("ruff")
    return formatters.by_ruff(ruff, str(target), data) if ruff else data


class NewCopies:
    """The copies that one run of `--fix` needs. Each has the libraries of its old text too."""

    def __init__(self, writes: bool) -> None:
        self._writes = writes
        self._libraries: dict[str, set[str]] = {}
        # Each file as it was. None for a new one.
        self.before: dict[str, bytes | None] = {}

    def provide(self, copies: Collection[Copy]) -> None:
        """Raises `OSError`, and then the fixes that need these must not be written."""
        for file in {copy.file for copy in copies}:
            old = contents.read(file) if os.path.exists(file) else None
            had = libraries_of_copy(present_text(Path(file))) if old else ()
            present = self._libraries.get(file, {*(LIBRARIES if had is None else had)})
            wanted = present | {copy.library for copy in copies if copy.file == file}
            if wanted != present:
                if self._writes:
                    write_atomically(file, new_content(Path(file), wanted))
                self._libraries[file] = wanted
                self.before.setdefault(file, old)

    def diffs(self) -> Iterator[tuple[str, bytes | None, bytes]]:
        for file, old in sorted(self.before.items()):
            yield file, old, new_content(Path(file), self._libraries[file])
