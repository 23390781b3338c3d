"""Rate limiting."""

import time
from collections.abc import Callable
from typing import TypeVar

from crayonrails.messages import Rejected
from crayonrails.system.threads import ThreadPool

T = TypeVar("T")


class TokenBucket:
    """Refills by `rate` a second, up to `burst`. A client who empties it is rejected with `code` and `reason`."""

    def __init__(self, burst: float, rate: float, code: str, reason: str) -> None:
        self._burst, self._rate = burst, rate
        self._refusal = code, reason
        self._left = burst
        self._counted_at = time.monotonic()

    def spend(self, amount: float = 1) -> None:
        """A rejected request costs nothing, so waiting always helps."""
        now = time.monotonic()
        self._left = min(self._left + (now - self._counted_at) * self._rate, self._burst)
        self._counted_at = now
        if self._left < amount:
            raise Rejected(*self._refusal)
        self._left -= amount

    def refund(self, amount: float) -> None:
        self._left += amount

    def charge(self, amount: float) -> None:
        """Takes an amount that is already used, even if that overdraws the bucket."""
        self._left -= amount

    async def run_metered(self, workers: ThreadPool, job: Callable[[], T]) -> T:
        """Runs `job` unless the bucket is overdrawn, and charges its CPU seconds."""

        def timed() -> T:
            began = time.thread_time()
            try:
                return job()
            finally:
                self.charge(time.thread_time() - began)

        self.spend(0)
        return await workers.run(timed)
