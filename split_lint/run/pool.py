"""A process pool that outlives a worker that crashes or hangs."""

from __future__ import annotations

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import TextIO, TypeVar

MOST_SECONDS = 60
Task = TypeVar("Task")
Result = TypeVar("Result")


def run_in_pool(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[tuple[Task, Result | None]]:
    """Yield each task with its result as it ends, or with None if it killed its worker."""
    pending = dict(enumerate(tasks))
    while pending:
        yield from _attempt(work, pending, list(pending), workers)
        # A pool starts its tasks in order, so the one that broke it is among the first.
        for index in list(pending)[: 2 * workers + 1]:
            yield from _attempt(work, pending, [index], 1)
            if index in pending:
                yield pending.pop(index), None


def _attempt(
    work: Callable[[Task], Result], pending: dict[int, Task], indexes: list[int], workers: int
) -> Iterator[tuple[Task, Result]]:
    executor = ProcessPoolExecutor(min(workers, len(indexes)), initializer=_start_worker)
    try:
        futures = {executor.submit(_guarded, work, pending[index]): index for index in indexes}
        for future in as_completed(futures):
            index = futures.pop(future)
            if not isinstance(future.exception(), BrokenProcessPool):
                yield pending.pop(index), future.result()
    except BrokenProcessPool:
        return
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


@cache
def _nowhere() -> TextIO:
    return open(os.devnull, "w")


def _guarded(work: Callable[[Task], Result], task: Task) -> Result:
    # This watchdog is a native thread, so it also ends a hang inside a parser.
    faulthandler.dump_traceback_later(MOST_SECONDS, exit=True, file=_nowhere())
    try:
        return work(task)
    finally:
        faulthandler.cancel_dump_traceback_later()
