"""Threads for work that must not block the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar
from weakref import WeakSet

T = TypeVar("T")


class ThreadPool:
    """Unlike an executor's, these are daemon threads, so Ctrl-C ends the process even if a bot is stuck."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._futures: WeakSet[asyncio.Future[Any]] = WeakSet()

    def __enter__(self) -> "ThreadPool":
        for _ in range(self._count):
            Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for future in self._futures:
            future.cancel()  # Otherwise a job that ends later would report to a closed loop.
        for _thread in range(self._count):
            self._jobs.put(None)

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        self._jobs.put((job, future))
        self._futures.add(awaited := asyncio.wrap_future(future))
        return awaited

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except BaseException as error:
                    future.set_exception(error)
            del job, future  # An idle thread must not keep a finished game alive.
