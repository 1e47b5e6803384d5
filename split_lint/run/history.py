"""What each file held at an earlier commit."""

from __future__ import annotations

import hashlib
import os
from collections import Counter
from functools import cache, cached_property, partial

from split_lint.finding import UsageError
from split_lint.run.task import Task
from split_lint.source.git import git
from split_lint.source.prefilter import may_split
from split_lint.source.project import repository_of


class History:
    def __init__(self, revision: str) -> None:
        self._revision = revision
        self._commits = cache(self._find_commits)
        # A wrong revision is an error even where no file has a split call.
        if root := repository_of(os.getcwd()):
            self._commits(root)

    def attached(self, task: Task, data: bytes) -> Task:
        """The task with its file's earlier contents, where those differ."""
        path = os.path.realpath(task.path)
        commits = self._commits(repository_of(os.path.dirname(path)))
        earlier = [commit.content_before(path, data) for commit in commits]
        return task._replace(earlier=tuple(filter(None, earlier)) if all(earlier) else ())

    def _find_commits(self, root: str | None) -> list[_Commit]:
        name = self._revision
        if root is None and name != "HEAD":
            raise UsageError(f"--since {name} needs a git repository, and a file is in none")
        if root is None:
            return []
        base = None if name.startswith("-") else git(root, "merge-base", name, "HEAD")
        if base is None:
            _explain(root, name)
            return []
        # During a merge, what the other side has is as old as what `HEAD` has.
        merged = git(root, "rev-parse", "-q", "--verify", "MERGE_HEAD") if name == "HEAD" else None
        return [_Commit(root, commit.decode().strip()) for commit in (base, merged) if commit]


def _explain(root: str, name: str) -> None:
    """Raises `UsageError`, unless there is just no commit yet."""
    is_shallow = git(root, "rev-parse", "--is-shallow-repository")
    if is_shallow is None:
        raise UsageError(f"--since needs git, and `git rev-parse` fails in {root}")
    if name == "HEAD":
        return
    is_known = not name.startswith("-") and git(
        root, "rev-parse", "-q", "--verify", f"{name}^{{commit}}"
    )
    problem = f"{name} and HEAD have no commit in common" if is_known else f"git knows no {name}"
    if is_shallow.strip() == b"true":
        raise UsageError(
            f"--since: {problem} in this shallow clone; run `git fetch --unshallow`, "
            "or check out with `fetch-depth: 0`"
        )
    advice = (
        ""
        if is_known
        else f"; check its spelling, or run `git fetch origin {name.removeprefix('origin/')}`"
    )
    raise UsageError(f"--since: {problem}{advice}")


class _Commit:
    def __init__(self, root: str, name: str) -> None:
        self._root, self._name = root, name
        self._read = cache(partial(self._git, "cat-file", "blob"))
        self._deleted = cache(self._find_deleted)

    def content_before(self, path: str, data: bytes) -> bytes | None:
        """None for a file that is new or unchanged."""
        name = os.path.relpath(path, self._root).replace(os.sep, "/")
        if (blob := self._blobs.get(name)) is None:
            return self._most_alike(name, data)
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        own = hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
        return None if own.hexdigest() == blob else self._read(blob)

    @cached_property
    def _blobs(self) -> dict[str, str]:
        entries = os.fsdecode(self._git("ls-tree", "-r", "-z", self._name)).split("\0")[:-1]
        rows = (entry.split("\t", 1) for entry in entries)
        # Links and submodules have other modes.
        return {name: facts.rpartition(" ")[2] for facts, name in rows if facts.startswith("100")}

    def _most_alike(self, name: str, data: bytes) -> bytes | None:
        """The deleted file that shares most of its lines, as git finds a move, staged or not."""
        lines, suffix = {*data.splitlines()}, os.path.splitext(name)[1]
        shared = Counter(blob for line in lines for blob in self._deleted(suffix).get(line, ()))
        for blob, count in shared.most_common(1):
            old = self._read(blob)
            if 2 * count >= max(len(lines), len({*old.splitlines()})) and old != data:
                return old
        return None

    def _find_deleted(self, suffix: str) -> dict[bytes, list[str]]:
        """By each of its lines, a deleted file that may have held a split call."""
        by_line: dict[bytes, list[str]] = {}
        for name, blob in self._blobs.items():
            is_alike = os.path.splitext(name)[1] == suffix
            if is_alike and not os.path.lexists(os.path.join(self._root, name)):
                text = self._read(blob)
                for line in {*text.splitlines()} if may_split(text) else ():
                    by_line.setdefault(line, []).append(blob)
        return by_line

    def _git(self, *arguments: str) -> bytes:
        if (output := git(self._root, *arguments)) is None:
            raise UsageError(f"--since: git cannot read {self._name}; run `git fetch`")
        return output
