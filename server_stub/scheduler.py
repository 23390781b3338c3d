"""Chooses which of the server's bots think next: those whom people wait for, and then each client's in turn."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from crayonrails.system.threads import ThreadPool
from server_stub.room import Priority, Room

T = TypeVar("T")

_THREADS = {Priority.PEOPLE: 4, Priority.PROGRAMS: 2, Priority.BACKGROUND: 1}
THREADS_IN_ALL = sum(_THREADS.values())
_THREADS_A_CLIENT = 2
_GAP_SECONDS = 0.05
"""A turn is several decisions, and a game of lower priority must not slip in between two of them."""
_PATIENCE_SECONDS = 0.5
"""After this long, a decision no longer gives way to those of higher priority."""


@dataclass(eq=False)
class _Job:
    room: Room
    work: Callable[[], Any]
    outcome: asyncio.Future[Any]
    queued_at: float


class Scheduler:
    """Threads share the interpreter, so a bot that thinks slows all the others. Games of lower priority give way."""

    def __init__(self, workers: ThreadPool) -> None:
        self._workers = workers
        self._queue: list[_Job] = []
        self._running: dict[_Job, Priority] = {}
        self._last_ended = dict.fromkeys(Priority, -_GAP_SECONDS)
        self._timer: asyncio.TimerHandle | None = None

    def run(self, room: Room, work: Callable[[], T]) -> asyncio.Future[T]:
        job = _Job(room, work, asyncio.get_running_loop().create_future(), time.monotonic())
        self._queue.append(job)
        room.bot_is_queued = True
        self._dispatch()
        return job.outcome

    def _dispatch(self) -> None:
        now = time.monotonic()
        for job in self._queue:
            if job.room.is_closed:
                job.outcome.cancel()
        self._queue = [job for job in self._queue if not job.outcome.done()]
        ready = {job: priority for job in self._queue if (priority := job.room.priority) is not None}
        for job in sorted(ready, key=lambda job: (ready[job], job.room.share.last_thought)):
            if self._may_start(job, ready[job], now):
                self._start(job, ready[job], now)
        if self._timer:
            self._timer.cancel()
        # Time passes and watchers come back without a word to the scheduler.
        self._timer = asyncio.get_running_loop().call_later(_GAP_SECONDS, self._dispatch) if self._queue else None

    def _may_start(self, job: _Job, priority: Priority, now: float) -> bool:
        running = {other: rank for other, rank in self._running.items() if not other.room.is_closed}
        if sum(rank == priority for rank in running.values()) >= _THREADS[priority]:
            return False
        own = sum(other.room.share is job.room.share and rank == priority for other, rank in running.items())
        if own >= _THREADS_A_CLIENT:
            return False
        busy = {*running.values(), *(rank for rank, at in self._last_ended.items() if now - at < _GAP_SECONDS)}
        return priority <= min(busy, default=priority) or now - job.queued_at > _PATIENCE_SECONDS

    def _start(self, job: _Job, priority: Priority, now: float) -> None:
        self._queue.remove(job)
        self._running[job] = priority
        job.room.bot_is_queued, job.room.share.last_thought = False, now
        self._workers.run(job.work).add_done_callback(partial(self._end, job))

    def _end(self, job: _Job, done: asyncio.Future[Any]) -> None:
        self._last_ended[self._running.pop(job)] = time.monotonic()
        if done.cancelled() or job.outcome.done():
            job.outcome.cancel()
        elif error := done.exception():
            job.outcome.set_exception(error)
        else:
            job.outcome.set_result(done.result())
        self._dispatch()
