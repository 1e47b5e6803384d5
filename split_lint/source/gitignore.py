"""Ignore files, read as git reads them."""

from __future__ import annotations

import os
import re
from typing import NamedTuple


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    ignores: bool
    folders_only: bool


class IgnoreFile(NamedTuple):
    folder: str
    patterns: tuple[_Pattern, ...]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Only the entry itself is matched: the walk has already decided on its parents."""
        relative = path[len(self.folder) :].lstrip(os.sep).replace(os.sep, "/")
        for regex, ignores, folders_only in reversed(self.patterns):
            if (is_folder or not folders_only) and regex.match(relative):
                return ignores
        return None


def read_ignores(folder: str, name: str) -> tuple[IgnoreFile, ...]:
    path = os.path.join(folder, name)
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = [re.sub(r"(?<!\\) +$", "", line) for line in file.read().splitlines()]
    except OSError:
        return ()
    patterns = tuple(_pattern(line) for line in lines if line.strip("!/") and line[0] != "#")
    return (IgnoreFile(folder, patterns),) if patterns else ()


def is_ignored(path: str, is_folder: bool, files: tuple[IgnoreFile, ...]) -> bool:
    """`files` are those that apply, outermost first."""
    verdicts = (file.verdict(path, is_folder) for file in reversed(files))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _pattern(line: str) -> _Pattern:
    from wcmatch import glob

    text = line.removeprefix("!").removesuffix("/")
    text = text.removeprefix("/") if "/" in text else f"**/{text}"
    # `name/**` is everything inside the folder, and not the folder.
    text += "/*" if text.endswith("/**") else ""
    regexes, _ = glob.translate(text, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX)
    return _Pattern(re.compile("|".join(regexes) or "(?!)"), line[0] != "!", line[-1] == "/")
