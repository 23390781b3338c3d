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
    """Unlike an executor's, these threads do not hold the process up at exit, so Ctrl-C stops a bot that is stuck."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._outcomes: WeakSet[asyncio.Future[Any]] = WeakSet()

    def __enter__(self) -> "ThreadPool":
        for _ in range(self._count):
            Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for outcome in self._outcomes:
            outcome.cancel()  # Or a job that ends later would report to a loop that is closed.
        for _thread in range(self._count):
            self._jobs.put(None)

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        outcome: Future[T] = Future()
        self._jobs.put((job, outcome))
        self._outcomes.add(awaited := asyncio.wrap_future(outcome))
        return awaited

    def _work(self) -> None:
        for job, outcome in iter(self._jobs.get, None):
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(job())
                except BaseException as error:
                    outcome.set_exception(error)
            del job, outcome  # An idle thread must not keep a finished game alive.
