"""A process pool that outlives a worker that crashes or hangs. No task is tried twice."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

MOST_SECONDS = 60
Task = TypeVar("Task")
Result = TypeVar("Result")


class _Worker(Generic[Task, Result]):
    def __init__(self, work: Callable[[Task], Result]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(work, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def give(self, task: Task) -> None:
        self.task, self.deadline = task, time.monotonic() + MOST_SECONDS
        self.connection.send(task)

    def result(self) -> Result | None:
        """None where the worker has died, or is still at work."""
        try:
            return self.connection.recv() if self.connection.poll() else None
        except (EOFError, OSError):
            return None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def run_in_pool(
    work: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Iterator[tuple[Task, Result | None]]:
    """Yield each task with its result as it ends, or with None if it crashed or timed out."""
    pending = deque(tasks)
    busy: list[_Worker[Task, Result]] = []
    try:
        while pending or busy:
            while pending and len(busy) < workers:
                busy.append(_Worker(work))
                busy[-1].give(pending.popleft())
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            ready = wait([worker.connection for worker in busy], max(patience, 0))
            now = time.monotonic()
            for worker in [w for w in busy if w.connection in ready or w.deadline <= now]:
                task, result = worker.task, worker.result()
                if result is not None and pending:
                    worker.give(pending.popleft())
                else:
                    worker.stop()
                    busy.remove(worker)
                yield task, result
    finally:
        for worker in busy:
            worker.stop()


def _serve(work: Callable[[Task], Result], connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()
    # One collection follows each file. What outlives it is a cache, which needs few more looks.
    gc.set_threshold(gc.get_threshold()[0], 60, 4)
    while True:
        connection.send(work(connection.recv()))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
