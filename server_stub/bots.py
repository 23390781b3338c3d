"""The bots that the server plays itself, and the scheduler that shares threads among them."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from crayonrails.bot import BotType
from crayonrails.messages import Act, Rejected, Reply, State, Update
from crayonrails.online.autoplay import BotSeat
from crayonrails.system.threads import ThreadPool
from server_stub.lobby import Lobby
from server_stub.room import Priority, Room

logger = logging.getLogger(__name__)

T = TypeVar("T")

_THREADS = {Priority.PEOPLE: 4, Priority.PROGRAMS: 2, Priority.BACKGROUND: 1}
BOT_THREADS = sum(_THREADS.values())
_THREADS_PER_CLIENT = 2
_GAP_SECONDS = 0.05
"""A turn is several decisions, and a game of lower priority must not slip in between two of them."""
_STARVATION_SECONDS = 0.5
"""After waiting this long, a decision no longer yields to those of higher priority."""


@dataclass(eq=False)
class _Job:
    room: Room
    work: Callable[[], Any]
    future: asyncio.Future[Any]
    queued_at: float


class Scheduler:
    """Runs decisions by their game's priority, and takes clients in turn.

    Threads share the interpreter, so each bot that thinks slows the others. Games of lower priority therefore wait.
    """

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
        return job.future

    def _dispatch(self) -> None:
        now = time.monotonic()
        for job in self._queue:
            if job.room.is_closed:
                job.future.cancel()
        self._queue = [job for job in self._queue if not job.future.done()]
        ready = {job: priority for job in self._queue if (priority := job.room.priority) is not None}
        for job in sorted(ready, key=lambda job: (ready[job], job.room.quota.last_decision_at)):
            if self._may_start(job, ready[job], now):
                self._start(job, ready[job], now)
        if self._timer:
            self._timer.cancel()
        # Polls, because nothing tells the scheduler when a watcher comes back or a wait grows too long.
        self._timer = asyncio.get_running_loop().call_later(_GAP_SECONDS, self._dispatch) if self._queue else None

    def _may_start(self, job: _Job, priority: Priority, now: float) -> bool:
        running = {other: rank for other, rank in self._running.items() if not other.room.is_closed}
        if sum(rank == priority for rank in running.values()) >= _THREADS[priority]:
            return False
        own = sum(other.room.quota is job.room.quota and rank == priority for other, rank in running.items())
        if own >= _THREADS_PER_CLIENT:
            return False
        busy = {*running.values(), *(rank for rank, at in self._last_ended.items() if now - at < _GAP_SECONDS)}
        return priority <= min(busy, default=priority) or now - job.queued_at > _STARVATION_SECONDS

    def _start(self, job: _Job, priority: Priority, now: float) -> None:
        self._queue.remove(job)
        self._running[job] = priority
        job.room.bot_is_queued, job.room.quota.last_decision_at = False, now
        self._workers.run(job.work).add_done_callback(partial(self._finish, job))

    def _finish(self, job: _Job, done: asyncio.Future[Any]) -> None:
        self._last_ended[self._running.pop(job)] = time.monotonic()
        if done.cancelled() or job.future.done():
            job.future.cancel()
        elif error := done.exception():
            job.future.set_exception(error)
        else:
            job.future.set_result(done.result())
        self._dispatch()


class ServerBot:
    """A seat that the server plays. It receives the messages that a client would, and thinks in another thread."""

    def __init__(self, scheduler: Scheduler, lobby: Lobby, room: Room, bot: BotType, seed: int) -> None:
        self._think = partial(scheduler.run, room)
        self._lobby = lobby
        self._bot = bot
        self._config = room.config
        self._seed = seed

    def send(self, message: Reply) -> None:
        if isinstance(message, State) and (seat := message.seat) is not None:
            make_bot = partial(self._bot.create, self._seed, seat)
            on_failure = partial(logger.error, "%s forfeits game %s: %s", self._bot.name, message.game)
            board, players, pause = self._config.board, self._config.players, self._config.pause_seconds
            self._player = BotSeat(board, players, seat, make_bot, self._think, on_failure, True, pause)
        if isinstance(message, State | Update) and (decision := self._player.observe(message)):
            decision.add_done_callback(self._act)

    def _act(self, decision: asyncio.Future[Act]) -> None:
        with suppress(Rejected, asyncio.CancelledError):  # The clock ran out first, or the server stopped.
            self._lobby.act(self, decision.result(), time.monotonic())
