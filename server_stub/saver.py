"""Saves what happens in a game before anyone is told of it. A game that cannot be saved pauses until it can."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol

from crayonrails.messages import Paused
from crayonrails.system.atomic import WriteError
from server_stub.room import Room

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 1


class _Outcome(Protocol):
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...
    def cancelled(self) -> bool: ...
    def exception(self) -> BaseException | None: ...


Runner = Callable[[Callable[[], None]], _Outcome]


def at_once(job: Callable[[], None]) -> _Outcome:
    """The runner that uses no thread."""
    outcome: Future[None] = Future()
    try:
        job()
        outcome.set_result(None)
    except Exception as error:
        outcome.set_exception(error)
    return outcome


def cause_of(error: WriteError) -> str:
    """For clients, who are not told the server's paths."""
    return f"the server cannot write to its disk ({os.strerror(error.errno or 0).lower()})"


class Saver:
    """`in_background` runs the writes that wait for the disk. `on_fault` hears of any error but the disk's."""

    def __init__(
        self, in_background: Runner, on_saved: Callable[[Room], None], on_fault: Callable[[Room, BaseException], None]
    ) -> None:
        self._in_background, self._on_saved, self._on_fault = in_background, on_saved, on_fault
        self._saving: set[Room] = set()
        self._retried_at = 0.0

    def save(self, room: Room) -> None:
        """The room's outbox is held. It is released, after `on_saved`, once its files have nothing left to write."""
        if room in self._saving:
            return
        if room.files and not room.files.is_saved:
            self._saving.add(room)
            run = self._in_background if room.files.will_sync else at_once
            run(room.files.save).add_done_callback(partial(self._after_writing, room))
            return
        if room.outbox.is_paused:
            logger.warning("game %s is saved, and goes on", room.game_id)
        self._on_saved(room)
        room.outbox.release()

    def retry(self, rooms: list[Room], now: float) -> None:
        if now - self._retried_at >= _RETRY_SECONDS:
            self._retried_at = now
            for room in rooms:
                if room.outbox.is_paused:
                    self.save(room)

    def _after_writing(self, room: Room, outcome: _Outcome) -> None:
        self._saving.remove(room)
        if outcome.cancelled():
            return
        error = outcome.exception()
        if room.is_closed:
            return
        if error is None:
            self.save(room)
        elif not isinstance(error, WriteError):
            self._on_fault(room, error)
        elif not room.outbox.is_paused:
            logger.error("game %s is paused until it can be saved: %s", room.game_id, error)
            room.outbox.pause(room.peers(), Paused(room.game_id, cause_of(error)))
