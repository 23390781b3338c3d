"""Spreads fixtures over this machine's cores."""

import math
import os
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from queue import LifoQueue

from crayonrails.arena.cgroups import cpu_quotas
from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.identity import Environment, Identity
from crayonrails.arena.play import GameRecord, Played, play_watched
from crayonrails.arena.worker import STALL_SECONDS, Worker

_GAMES_AHEAD = 4
"""For each worker. A future for every game of a long run would outweigh the results."""
_QUICK_GAME_SECONDS = 0.05
_POOL_WORTH_SECONDS = 4.0
"""Less work than this is done sooner here than in processes that have yet to start."""

_Pending = deque[tuple[int, Fixture]]
_Ending = Generator[tuple[int, Played], None, None]


def core_count(proc: Path = Path("/proc/self")) -> int:
    """The cores that this process may use, or its container's CPU quota, rounded up, if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *map(math.ceil, cpu_quotas(proc))])


class Arena:
    """Plays fixtures in `workers` processes, which live until the `with` block ends and keep their boards.

    With 0 it plays in this process. With None it uses every core, but keeps a small job of trusted bots here.
    """

    def __init__(self, workers: int | None = None, stall_seconds: float = STALL_SECONDS) -> None:
        self._may_stay_here = workers is None
        count = core_count() if workers is None else workers
        self._workers = [Worker(stall_seconds) for _ in range(count)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(max(count, 1))

    def __enter__(self) -> "Arena":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)

    def play(self, fixtures: Sequence[Fixture], keep_logs: bool = False) -> list[GameRecord]:
        """One record for each fixture, in the same order. The fixtures may come from several schedules."""
        records = dict(self.as_played(fixtures, keep_logs))
        return [records[index] for index in range(len(fixtures))]

    def as_played(
        self, fixtures: Sequence[Fixture], keep_logs: bool = False, identity: Identity | None = None
    ) -> Iterator[tuple[int, GameRecord]]:
        """Each fixture's index with its record, as the games end. Raises `BadInput` if a bot changes on the way.

        `identity` is that of the fixtures' entrants, if it has been taken already.
        """
        entrants = [entrant for fixture in fixtures for entrant in fixture.seats]
        # Compiled here once, the kernels come to the workers from the cache.
        identity = identity or Identity(entrants)
        self._may_stay_here &= all(entrant.trusted for entrant in entrants)
        pending = deque(enumerate(fixtures))
        for games in (self._play_here, self._play_in_workers):
            with closing(games(pending, identity, keep_logs)) as ending:
                for index, played in ending:
                    identity.check(played.files)
                    yield index, played.record

    def _play_in_workers(self, pending: _Pending, identity: Identity, keep_logs: bool) -> _Ending:
        games: dict[Future[Played], int] = {}
        try:
            while pending or games:
                while pending and len(games) < _GAMES_AHEAD * len(self._workers):
                    index, fixture = pending.popleft()
                    environment = identity.environment(fixture.seats)
                    games[self._threads.submit(self.play_apart, fixture, environment, keep_logs)] = index
                # On Windows, Ctrl-C does not interrupt a wait.
                for game in wait(games, timeout=1, return_when=FIRST_COMPLETED).done:
                    yield games.pop(game), game.result()
        finally:
            for game in games:
                game.cancel()

    def _play_here(self, pending: _Pending, identity: Identity, keep_logs: bool) -> _Ending:
        started, played, pace = time.monotonic(), 0, _QUICK_GAME_SECONDS
        while pending:
            self._may_stay_here &= (
                min(len(pending), len(self._workers)) == 1 or len(pending) * pace < _POOL_WORTH_SECONDS
            )
            if self._workers and not self._may_stay_here:
                return
            index, fixture = pending.popleft()
            yield index, play_watched(fixture, identity.environment(fixture.seats).files, keep_logs)
            played += 1
            pace = (time.monotonic() - started) / played

    def play_apart(self, fixture: Fixture, environment: Environment, keep_log: bool) -> Played:
        """Plays one game in the next idle worker. Several threads may call it."""
        worker = self._idle.get()
        try:
            return worker.play(fixture, environment, keep_log)
        finally:
            self._idle.put(worker)
