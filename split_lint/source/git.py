"""Reading a repository with git's own commands. Nothing is checked out, and nothing is run."""

from __future__ import annotations

import os
import subprocess

from split_lint.source.project import find_tool


def git(folder: str, *arguments: str, given: bytes = b"") -> bytes | None:
    """What the command prints. None where it fails, or there is no git."""
    if (program := find_tool("git")) is None:
        return None
    # A repository's settings may name a program that watches its files.
    line = [program, "-C", folder, "-c", "core.fsmonitor=false", *arguments]
    done = subprocess.run(line, input=given, capture_output=True, check=False)
    return None if done.returncode else done.stdout


def tracked_files(folder: str) -> list[str]:
    names = (git(folder, "ls-files", "-z") or b"").split(b"\0")[:-1]
    return [os.path.join(folder, os.path.normpath(os.fsdecode(name))) for name in names]
