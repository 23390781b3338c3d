"""Saves what happens in a game before anyone is told of it. A game that cannot be saved pauses until it can be."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from crayonrails.messages import Paused
from crayonrails.system.atomic import WriteError
from server_stub.room import Room

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 1

_Future = Future[None] | asyncio.Future[None]
JobRunner = Callable[[Callable[[], None]], _Future]


def run_now(job: Callable[[], None]) -> _Future:
    """A `JobRunner` that uses no thread."""
    future: Future[None] = Future()
    try:
        job()
        future.set_result(None)
    except Exception as error:
        future.set_exception(error)
    return future


def disk_error_reason(error: WriteError) -> str:
    """The error in words for clients, without the server's paths."""
    return f"the server cannot write to its disk ({os.strerror(error.errno or 0).lower()})"


class Saver:
    """`in_background` runs the writes that wait for the disk. `on_fault` is called for any error but a `WriteError`."""

    def __init__(
        self,
        in_background: JobRunner,
        on_saved: Callable[[Room], None],
        on_fault: Callable[[Room, BaseException], None],
    ) -> None:
        self._in_background, self._on_saved, self._on_fault = in_background, on_saved, on_fault
        self._saving: set[Room] = set()
        self._retried_at = 0.0

    def save(self, room: Room) -> None:
        """Call this with the room's outbox held. Once everything is written, `on_saved` runs and it is released."""
        if room in self._saving:
            return
        if room.files and not room.files.is_saved:
            self._saving.add(room)
            run = self._in_background if room.files.will_sync else run_now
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

    def _after_writing(self, room: Room, future: _Future) -> None:
        self._saving.remove(room)
        if future.cancelled():
            return
        error = future.exception()
        if room.is_closed:
            return
        if error is None:
            self.save(room)
        elif not isinstance(error, WriteError):
            self._on_fault(room, error)
        elif not room.outbox.is_paused:
            logger.error("game %s is paused until it can be saved: %s", room.game_id, error)
            room.outbox.pause(room.peers(), Paused(room.game_id, disk_error_reason(error)))
