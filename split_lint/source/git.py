"""Reading a repository with git's own commands. Nothing is checked out, and nothing is run."""

from __future__ import annotations

import os
import subprocess

from split_lint.source.project import find_tool

_PLACES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")


def git(folder: str, *arguments: str) -> bytes | None:
    """What the command prints. None where it fails, or there is no git."""
    if (program := find_tool("git")) is None:
        return None
    # A repository's settings may name a program that watches its files.
    line = [program, "-C", folder, "-c", "core.fsmonitor=false", *arguments]
    # A hook inherits these, and they would hold for another repository's files too.
    environment = {name: value for name, value in os.environ.items() if name not in _PLACES}
    done = subprocess.run(line, input=b"", capture_output=True, env=environment, check=False)
    return None if done.returncode else done.stdout


def tracked_files(folder: str) -> list[str]:
    names = (git(folder, "ls-files", "-z") or b"").split(b"\0")[:-1]
    return [os.path.join(folder, os.path.normpath(os.fsdecode(name))) for name in names]
