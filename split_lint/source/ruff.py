"""Having the project's ruff tidy a fixed file, in the ways in which the original was tidy."""

from __future__ import annotations

import contextlib
import subprocess

_FORMAT = ("format",)
_SORT_IMPORTS = ("check", "--select", "I001", "--fix-only", "--no-cache")


def keep_formatted(ruff: str, path: str, old: bytes, new: bytes) -> bytes:
    return _keep(ruff, _FORMAT, path, old, new)


def keep_imports_sorted(ruff: str, path: str, old: bytes, new: bytes) -> bytes:
    return _keep(ruff, _SORT_IMPORTS, path, old, new)


def lay_out(ruff: str, path: str) -> None:
    """Format a whole file that split-lint wrote, and excuse it from the project's own rules."""
    for command in (_FORMAT, _SORT_IMPORTS, ("check", "--add-noqa", "--no-cache"), _FORMAT):
        line = [ruff, *command, "--quiet", "--force-exclude", path]
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(line, capture_output=True, timeout=30, check=False)


def _keep(ruff: str, command: tuple[str, ...], path: str, old: bytes, new: bytes) -> bytes:
    # Where ruff leaves the original alone, all that it changes in the new text is our edits.
    if _run(ruff, command, path, old) != old:
        return new
    return _run(ruff, command, path, new) or new


def _run(ruff: str, command: tuple[str, ...], path: str, data: bytes) -> bytes | None:
    line = [ruff, *command, "--quiet", "--force-exclude", f"--stdin-filename={path}", "-"]
    try:
        done = subprocess.run(line, input=data, capture_output=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None
