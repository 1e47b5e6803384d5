"""Editing a TOML file, with its comments, order, line ends and byte order mark kept."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from split_lint.finding import UsageError


def edited(path: Path, edit: Callable[[Any], None]) -> bytes:
    old = path.read_bytes() if path.exists() else b""
    try:
        document = tomlkit.parse(old.decode("utf-8-sig"))
        edit(document)
    except (TOMLKitError, ValueError, TypeError, AttributeError) as error:
        raise UsageError(f"cannot edit {path}: {error}") from None
    text = tomlkit.dumps(document)
    if b"\r\n" in old and b"\n" not in old.replace(b"\r\n", b""):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")


def own_table(document: Any) -> Any:
    """`[tool.split-lint]`, made where there is none."""
    document.setdefault("tool", tomlkit.table(is_super_table=True)).setdefault("split-lint", {})
    return document["tool"]["split-lint"]
