"""Where training plays its games: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from agent.warming import load_kernels
from crayonrails.arena.running import core_count
from crayonrails.system.console import progress

T = TypeVar("T")

_MOST_WORKERS_ON_WINDOWS = 61


class Pool:
    def __init__(self, executor: Executor | None = None) -> None:
        self._executor = executor

    def run(self, label: str, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """The results in the jobs' order, so that they do not depend on where the jobs ran. The jobs must pickle."""
        pending = [self._executor.submit(job).result for job in jobs] if self._executor else jobs
        results = []
        with progress(label, len(jobs)) as advance:
            for finish in pending:
                results.append(finish())
                advance()
        return results


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    load_kernels()  # Compiled here once, they come to the workers from the cache.
    if scheduler is not None:
        from crayonrails.arena.cluster import connect

        with connect(scheduler) as client:
            yield Pool(client.get_executor(pure=False))
    elif workers == 0:
        yield Pool()
    else:
        ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)  # It is the parent's to handle.
        count = workers or core_count()
        count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), signal.signal, ignore_ctrl_c)
        try:
            yield Pool(executor)
        finally:
            executor.shutdown(cancel_futures=True)
