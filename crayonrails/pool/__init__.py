"""The worker pool of the arena and of training. A job is a picklable function that takes no arguments."""

import pickle
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from crayonrails.errors import BadInput, CrayonError
from crayonrails.pool.cores import core_count
from crayonrails.pool.worker import LocalWorkers, pack

if TYPE_CHECKING:
    from crayonrails.pool.cluster import DaskWorkers

T = TypeVar("T")


class Pool:
    """Runs jobs in `workers` processes (0: in this one; None: one for each core), or on a Dask `scheduler`.

    A job whose process dies is run again in a new process. The processes live until `close`.
    """

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        self.size = core_count() if workers is None else workers
        self._workers: LocalWorkers | DaskWorkers | None = None
        if scheduler is not None:
            from crayonrails.pool import cluster

            self._workers = cluster.DaskWorkers(scheduler)
        elif self.size:
            self._workers = LocalWorkers(self.size)
        self.in_process = not self._workers

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def as_completed(self, jobs: Iterable[tuple[int, Callable[[], T]]]) -> Generator[tuple[int, T], None, None]:
        """Takes numbered jobs, and yields each number and result as its job ends. A job's `BadInput` is raised here."""
        waiting = iter(jobs)
        if not self._workers:
            yield from ((index, job()) for index, job in waiting)
            return
        running: dict[Future[bytes], int] = {}
        done: SimpleQueue[Future[bytes]] = SimpleQueue()
        try:
            while True:
                for index, job in islice(waiting, self._workers.max_queued - len(running)):
                    running[future := self._workers.submit(*pack(job))] = index
                    future.add_done_callback(done.put)
                if not running:
                    return
                with suppress(Empty):
                    future = done.get(timeout=1)  # On Windows, Ctrl-C does not interrupt a wait.
                    if isinstance(result := pickle.loads(future.result()), BadInput):
                        raise result
                    yield running.pop(future), result
        except CrayonError:
            raise
        except Exception as error:  # A lost scheduler raises any of several errors, depending on the moment.
            raise CrayonError(f"the workers could not finish: {str(error) or type(error).__name__}") from None
        finally:
            for future in running:
                if isinstance(future, Future):  # Dask's are dropped when the client closes.
                    future.cancel()
