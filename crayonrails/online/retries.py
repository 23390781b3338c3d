"""Reconnection with exponential backoff."""

import asyncio
import random
import time
from collections.abc import Callable

from crayonrails.online.connection import Unreachable

RECONNECT_SECONDS = 120
_FIRST_PAUSE_SECONDS = 0.1
_MAX_PAUSE_SECONDS = 5


class Retries:
    def __init__(self, seconds: float, report: Callable[[str], None]) -> None:
        self._seconds, self._report = seconds, report
        self._deadline: float | None = None

    def reset(self) -> None:
        """Call this once reconnected, so that the next loss gets the whole time again."""
        self._deadline = None

    async def pause_after(self, error: Unreachable) -> None:
        """Waits before the next attempt, or raises `error` if the time is up."""
        if self._deadline is None:
            self._report(f"{error}; trying again for {self._seconds:g} s")
            self._deadline = time.monotonic() + self._seconds
            # Jitter, so that the clients of a restarted server do not all come at once.
            self._pause = _FIRST_PAUSE_SECONDS * random.SystemRandom().uniform(0.5, 1)
        if (left := self._deadline - time.monotonic()) <= 0:
            raise error
        await asyncio.sleep(min(self._pause, left))
        self._pause = min(1.6 * self._pause, _MAX_PAUSE_SECONDS)
