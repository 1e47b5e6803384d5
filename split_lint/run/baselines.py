"""The baselines that apply to the files of one run."""

from __future__ import annotations

import os

from split_lint.engine import baseline
from split_lint.finding import Finding
from split_lint.run.task import Task


class Baselines:
    def __init__(self, default: str | None = None) -> None:
        """`default` serves the files whose own settings name no baseline."""
        self._default = default
        self._read: dict[str, dict[str, baseline.Known]] = {}
        self._unused: dict[str, int] = {}

    def attached(self, task: Task) -> Task:
        """The task with its file's entries."""
        path = task.settings.baseline or self._default
        if path is None:
            return task
        if path not in self._read:
            self._read[path] = baseline.read(path)
        task = task._replace(known=self._read[path].get(os.path.realpath(task.path)))
        self.new_findings(task, [])
        return task

    def new_findings(self, task: Task, findings: list[Finding]) -> list[Finding]:
        if not task.known:
            return findings
        indexes, unused = baseline.match(findings, task.known)
        selected = (n for (code, _), n in unused.items() if task.settings.reports(code, task.path))
        self._unused[task.path] = sum(selected)
        return [findings[index] for index in indexes]

    @property
    def stale(self) -> int:
        """The entries that match nothing, in files that were checked or are gone."""
        files = (item for entries in self._read.values() for item in entries.items())
        gone = sum(known.total() for path, known in files if not os.path.exists(path))
        return gone + sum(self._unused.values())
