"""Ignore files, read as git reads them."""

from __future__ import annotations

import os
import re
from typing import NamedTuple


class Pattern(NamedTuple):
    # That of its ignore file.
    folder: str
    regex: re.Pattern[str]
    ignores: bool
    folders_only: bool


def read_ignores(folder: str, name: str) -> tuple[Pattern, ...]:
    path = os.path.join(folder, name)
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = [re.sub(r"(?<!\\) +$", "", line) for line in file.read().splitlines()]
    except OSError:
        return ()
    return tuple(_pattern(folder, line) for line in lines if line.strip("!/") and line[0] != "#")


def is_ignored(path: str, is_folder: bool, patterns: tuple[Pattern, ...]) -> bool:
    """The last that matches wins. The walk has already decided on the entry's parents."""
    path = path.replace(os.sep, "/")
    for folder, regex, ignores, folders_only in reversed(patterns):
        if (is_folder or not folders_only) and regex.match(path[len(folder) :].lstrip("/")):
            return ignores
    return False


def _pattern(folder: str, line: str) -> Pattern:
    from wcmatch import glob

    text = line.removeprefix("!").removesuffix("/")
    text = text.removeprefix("/") if "/" in text else f"**/{text}"
    # `name/**` is everything inside the folder, and not the folder.
    text += "/*" if text.endswith("/**") else ""
    regexes, _ = glob.translate(text, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX)
    return Pattern(folder, re.compile("|".join(regexes) or "(?!)"), line[0] != "!", line[-1] == "/")
