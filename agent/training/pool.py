"""Where training plays its games: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

from agent.tours.warmup import load_kernels
from crayonrails.errors import CrayonError
from crayonrails.pool.cores import core_count
from crayonrails.system.console import progress

T = TypeVar("T")

_MOST_WORKERS_ON_WINDOWS = 61


class Pool:
    def __init__(self, executor: Executor | None = None) -> None:
        self._executor = executor

    def run(self, label: str, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """The results in the jobs' order, so that they do not depend on where the jobs ran. The jobs must pickle."""
        results = []
        with progress(label, len(jobs)) as advance:
            for result in _from_workers(self._executor, jobs) if self._executor else (job() for job in jobs):
                results.append(result)
                advance()
        return results


def _from_workers(executor: Executor, jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    try:
        for future in [executor.submit(job) for job in jobs]:
            yield future.result()
    except CrayonError:
        raise
    except Exception as error:  # A lost worker or scheduler shows as any of several, depending on the moment.
        raise CrayonError(f"the workers could not finish: {str(error) or type(error).__name__}") from None


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    load_kernels()  # Compiled here once, they come to the workers from the cache.
    if scheduler is not None:
        from crayonrails.pool.cluster import _connect as connect

        with connect(scheduler) as client:
            yield Pool(client.get_executor(pure=False))
    elif workers == 0:
        yield Pool()
    else:
        count = workers or core_count()
        count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _obey_parent)
        try:
            yield Pool(executor)
        finally:
            executor.shutdown(cancel_futures=True)


def _obey_parent() -> None:
    """Ctrl-C is the parent's to handle. A pool's worker would wait for ever on a parent that was killed."""

    def follow(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, args=[multiprocessing.parent_process()], daemon=True).start()
