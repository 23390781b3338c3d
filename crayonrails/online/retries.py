"""Paces a client's attempts to come back to a server that it has lost."""

import asyncio
import time
from collections.abc import Callable

from websockets.client import backoff

from crayonrails.online.connection import Unreachable

RECONNECT_SECONDS = 120


class Retries:
    def __init__(self, seconds: float, tell: Callable[[str], None]) -> None:
        self._seconds, self._tell = seconds, tell
        self._deadline: float | None = None

    def reset(self) -> None:
        """The seat is back, so the next loss gets the whole time again."""
        self._deadline = None

    async def pause_after(self, error: Unreachable) -> None:
        """Raises `error` once the time is up."""
        if self._deadline is None:
            self._tell(f"{error}; trying again for {self._seconds:g} s")
            self._deadline = time.monotonic() + self._seconds
            self._pauses = backoff(initial_delay=0.1, min_delay=0.1, max_delay=5)
        if (left := self._deadline - time.monotonic()) <= 0:
            raise error
        await asyncio.sleep(min(next(self._pauses), left))
