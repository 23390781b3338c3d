"""Spreads fixtures over the workers of a Dask scheduler."""

import asyncio
import logging
import multiprocessing
import pickle
import uuid
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.identity import Environment, Identity
from crayonrails.arena.play import GameRecord, Played
from crayonrails.arena.runner import Arena
from crayonrails.arena.worker import STALL_SECONDS
from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError
from crayonrails.system.console import note
from crayonrails.system.extras import needs_extra

with needs_extra("cluster"):
    import distributed

_GAMES_AHEAD = 4096
"""A task costs the client and the scheduler more memory than its result."""


def connect(address: str, seconds: float = 10) -> Any:
    """A Dask client."""
    if not (address := address.strip()):
        raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Dask logs a lost connection as a traceback. We say it in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        # A client's own time-out leaves out the handshake, and one that fails to start holds up the exit.
        asyncio.run(asyncio.wait_for(_greet(address), seconds))
        return distributed.Client(address, timeout=seconds, set_as_default=False)
    except Exception as error:
        cause = str(error) or f"there was no greeting in {seconds:g} s"
        raise BadInput(f"no Dask scheduler answers at {address}: {cause}") from None


async def _greet(address: str) -> None:
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as peer:
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise BadInput(f"that is the address of a {kind.lower()}")


class Cluster:
    """As `Arena`. Dask plays a lost worker's games again on another."""

    def __init__(self, address: str, stall_seconds: float = STALL_SECONDS, connect_seconds: float = 10) -> None:
        self._client = connect(address, connect_seconds)
        self._name = f"crayonrails-{uuid.uuid4()}"
        try:
            self._client.register_plugin(_Lease(self._client.id, self._name), name=self._name)
            self._client.register_plugin(_WorkerArena(stall_seconds), name=self._name)
        except Exception as error:
            self._client.close()
            raise CrayonError(f"the scheduler and its workers need this release of crayonrails: {error}") from None

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def as_played(
        self, fixtures: Sequence[Fixture], keep_logs: bool = False, identity: Identity | None = None
    ) -> Iterator[tuple[int, GameRecord]]:
        identity = identity or Identity(entrant for fixture in fixtures for entrant in fixture.seats)
        try:
            for index, played in self._as_played(fixtures, identity, keep_logs):
                identity.check(played.files)
                yield index, played.record
        except BadInput as error:
            raise BadInput(f"on a worker of the cluster: {error}") from None
        except Exception as error:  # A lost scheduler shows as any of several, depending on the moment.
            raise CrayonError(f"the cluster lost the run: {error}") from None

    def _as_played(
        self, fixtures: Sequence[Fixture], identity: Identity, keep_logs: bool
    ) -> Iterator[tuple[int, Played]]:
        if not self._client.nthreads():
            note("waiting for a worker to join the scheduler")
        # A board is a task's result, not scattered data, so that Dask can make it again when its worker is lost.
        boards = {board: self._submit(pickle.loads, pickle.dumps(board)) for board in {each.board for each in fixtures}}

        def start(fixture: Fixture) -> Any:
            play = partial(_play, self._name, fixture.without_board(), identity.environment(fixture.seats), keep_logs)
            return self._submit(play, boards[fixture.board])

        pending = ((start(fixture), index) for index, fixture in enumerate(fixtures))
        games = dict(islice(pending, _GAMES_AHEAD))
        for game in (ending := distributed.as_completed(games, loop=self._client.loop)):
            yield games.pop(game), game.result()
            games |= (more := dict(islice(pending, 1)))
            ending.update(more)

    def _submit(self, task: Any, argument: Any) -> Any:
        return self._client.submit(task, argument, key=f"{self._name}-{uuid.uuid4().hex}")


class _Lease(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a run's plugins away when its client leaves, or is killed. Dask would keep them for ever."""

    def __init__(self, client: str, name: str) -> None:
        self._client, self._name = client, name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._name)
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self._name)


class _WorkerArena(distributed.WorkerPlugin):  # type: ignore[misc]
    """Each Dask worker plays in child processes too, so that a bot cannot bring the cluster down."""

    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds

    def setup(self, worker: Any) -> None:
        # Under a nanny the worker is a daemon, which may have no children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        self.arena = Arena(worker.state.nthreads, self._stall_seconds)

    def teardown(self, worker: Any) -> None:
        self.arena.close()


def _play(plugin: str, on_board: "partial[Fixture]", environment: Environment, keep_log: bool, board: Board) -> Played:
    arena: Arena = distributed.get_worker().plugins[plugin].arena
    return arena.play_apart(on_board(board=board), environment, keep_log)
