"""Plays fixtures in a pool of workers. A bot that crashes or stalls its worker forfeits that game."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial

from crayonrails.arena.entrants import NamedBot
from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.identity import Environment, RunIdentity
from crayonrails.arena.play import Crash, GameRecord, PlayedGame, play_fixture
from crayonrails.errors import BadInput
from crayonrails.pool import Pool
from crayonrails.pool.watchdog import NO_MARK, Watchdog
from crayonrails.system.files import located

STALL_SECONDS = 300.0
_QUICK_GAME_SECONDS = 0.05
_MIN_POOL_SECONDS = 4.0
"""Less work than this is done sooner in this process than in workers that have yet to start."""


class Arena(AbstractContextManager["Arena"]):
    """Plays fixtures in `workers` processes or on a Dask `scheduler`. The workers live until the `with` block ends.

    With 0 workers it plays in this process. With None it uses every core, except for a short run of trusted bots.
    """

    def __init__(
        self, workers: int | None = None, stall_seconds: float = STALL_SECONDS, scheduler: str | None = None
    ) -> None:
        self._pool, self._stall_seconds, self._on_cluster = Pool(workers, scheduler), stall_seconds, bool(scheduler)
        self._may_stay_here = workers is None and not scheduler

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def play(self, fixtures: Sequence[Fixture], keep_logs: bool = False) -> list[GameRecord]:
        """Returns a record for each fixture, in the same order. The fixtures may come from several schedules."""
        records = dict(self.as_played(fixtures, keep_logs))
        return [records[index] for index in range(len(fixtures))]

    def as_played(
        self, fixtures: Sequence[Fixture], keep_logs: bool = False, identity: RunIdentity | None = None
    ) -> Iterator[tuple[int, GameRecord]]:
        """Yields each fixture's index and record as its game ends. Raises `BadInput` if a bot's files change.

        Pass the `identity` of the fixtures' entrants if it has been taken already.
        """
        entrants = [entrant for fixture in fixtures for entrant in fixture.seats]
        # This warms the bots up, so that the workers find their kernels in the cache.
        identity = identity or RunIdentity(entrants)
        self._may_stay_here &= all(entrant.trusted for entrant in entrants)
        place = located("on a worker of the cluster") if self._on_cluster else nullcontext()
        with place, closing(self._games(fixtures, identity, keep_logs)) as games:
            for index, played in games:
                identity.check(played.files)
                yield index, played.record

    def _games(
        self, fixtures: Sequence[Fixture], identity: RunIdentity, keep_logs: bool
    ) -> Generator[tuple[int, PlayedGame], None, None]:
        started, played, pace = time.monotonic(), 0, _QUICK_GAME_SECONDS
        while left := len(fixtures) - played:
            self._may_stay_here &= min(left, self._pool.size) == 1 or left * pace < _MIN_POOL_SECONDS
            if not (self._pool.in_process or self._may_stay_here):
                break
            files = identity.environment(fixtures[played].seats).files
            yield played, play_fixture(fixtures[played], files, keep_logs, {}, lambda seat, call: None)
            played += 1
            pace = (time.monotonic() - started) / played
        jobs = (
            partial(_play_in_worker, fixture, identity.environment(fixture.seats), keep_logs, self._stall_seconds)
            for fixture in fixtures[played:]
        )
        yield from self._pool.as_completed(enumerate(jobs, played))


def _play_in_worker(fixture: Fixture, environment: Environment, keep_log: bool, stall_seconds: float) -> PlayedGame:
    """A bot that brought down an earlier try at this game resigns at the fatal call."""

    def limit(call: int) -> float:
        # Making a bot may include compiling, which a short limit on actions must not cut off.
        return stall_seconds if call else max(stall_seconds, STALL_SECONDS)

    def on_call(seat: int, call: int) -> None:
        Watchdog.current.mark((seat, call), limit(call))

    crashes = {}
    for earlier_deaths, death in enumerate(Watchdog.current.deaths):
        if death.stalled or earlier_deaths:  # The first death may be the system's doing.
            if death.mark == NO_MARK:
                raise BadInput(f"a worker process ended before game {fixture.game} began")
            seat, call = death.mark
            cause = f"gave no action in {limit(call):g} s" if death.stalled else f"ended its process with {death.cause}"
            failure = "\n".join([f"it {cause}", *death.own_frames])
            crashes[seat] = Crash(call, failure, "clock" if death.stalled else "error")
    environment.enter()
    on_call(*NO_MARK)
    # A machine that lacks a bot must stop the run here, and not count a forfeit against that bot.
    files = environment.files.union(*(each.warm_up() for each in fixture.seats if isinstance(each.make, NamedBot)))
    return play_fixture(fixture, files, keep_log, crashes, on_call)
