"""Limits how much one client may ask of a server."""

import time
from collections.abc import Callable
from typing import TypeVar

from crayonrails.messages import Rejected
from crayonrails.system.threads import ThreadPool

T = TypeVar("T")


class TokenBucket:
    """A token bucket. `code` and `reason` are for the client who empties it."""

    def __init__(self, burst: float, a_second: float, code: str, reason: str) -> None:
        self._burst, self._a_second = burst, a_second
        self._refusal = code, reason
        self._left = burst
        self._counted_at = time.monotonic()

    def spend(self, amount: float = 1) -> None:
        """A refusal costs nothing, so that waiting always helps."""
        now = time.monotonic()
        self._left = min(self._left + (now - self._counted_at) * self._a_second, self._burst)
        self._counted_at = now
        if self._left < amount:
            raise Rejected(*self._refusal)
        self._left -= amount

    def refund(self, amount: float) -> None:
        self._left += amount

    def charge(self, amount: float) -> None:
        """For what has been used already, so it may overdraw the bucket."""
        self._left -= amount

    async def pay_for(self, workers: ThreadPool, job: Callable[[], T]) -> T:
        """Runs `job` unless the bucket is overdrawn, and then takes its CPU seconds."""

        def timed() -> T:
            began = time.thread_time()
            try:
                return job()
            finally:
                self.charge(time.thread_time() - began)

        self.spend(0)
        return await workers.run(timed)
