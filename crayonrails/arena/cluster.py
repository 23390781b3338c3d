"""Spreads fixtures over the workers of a Dask scheduler."""

import logging
import multiprocessing
import pickle
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.playing import GameRecord
from crayonrails.arena.running import Arena
from crayonrails.arena.worker import STALL_SECONDS
from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError
from crayonrails.system.console import note
from crayonrails.system.extras import needs_extra

with needs_extra("cluster"):
    import distributed


def connect(address: str, seconds: float = 10) -> Any:
    """A Dask client."""
    if not address.strip():
        raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Dask logs a lost connection as a traceback. We say it in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return distributed.Client(address.strip(), timeout=seconds, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None


class Cluster:
    """As `Arena`. Dask plays a lost worker's games again on another."""

    def __init__(self, address: str, stall_seconds: float = STALL_SECONDS, connect_seconds: float = 10) -> None:
        self._client = connect(address, connect_seconds)
        self._name = f"crayonrails-{uuid.uuid4()}"
        try:
            self._client.register_plugin(_LocalArena(stall_seconds), name=self._name)
        except Exception as error:
            self._client.close()
            raise CrayonError(f"the scheduler and its workers need this release of crayonrails: {error}") from None

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        with self._client, suppress(OSError):
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)

    def as_played(self, fixtures: Sequence[Fixture], keep_logs: bool = False) -> Iterator[tuple[int, GameRecord]]:
        if not self._client.nthreads():
            note("waiting for a worker to join the scheduler")
        # A board is a task's result, not scattered data, so that Dask can make it again when its worker is lost.
        boards = {board: self._submit(pickle.loads, pickle.dumps(board)) for board in {each.board for each in fixtures}}
        games = {
            self._submit(partial(_play, self._name, fixture.without_board(), keep_logs), boards[fixture.board]): index
            for index, fixture in enumerate(fixtures)
        }
        for game in distributed.as_completed(games, loop=self._client.loop):
            index = games.pop(game)
            try:
                record = game.result()
            except Exception as error:
                raise CrayonError(f"the cluster lost game {fixtures[index].game}: {error}") from None
            yield index, record

    def _submit(self, task: Any, argument: Any) -> Any:
        return self._client.submit(task, argument, key=f"{self._name}-{uuid.uuid4().hex}")


class _LocalArena(distributed.WorkerPlugin):  # type: ignore[misc]
    """Each Dask worker plays in child processes too, so that a bot cannot bring the cluster down."""

    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds

    def setup(self, worker: Any) -> None:
        # Under a nanny the worker is a daemon, which may have no children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        self.arena = Arena(worker.state.nthreads, self._stall_seconds)

    def teardown(self, worker: Any) -> None:
        self.arena.close()


def _play(plugin: str, on_board: "partial[Fixture]", keep_log: bool, board: Board) -> GameRecord:
    arena: Arena = distributed.get_worker().plugins[plugin].arena
    return arena.play_apart(on_board(board=board), keep_log)
