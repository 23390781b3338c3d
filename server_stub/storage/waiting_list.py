"""Stores the casual games that wait for players, so that their links survive a restart."""

import logging
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from crayonrails.boardfile import BoardFile
from crayonrails.bot import installed_bot
from crayonrails.errors import CrayonError
from crayonrails.log import Seat
from crayonrails.system.atomic import WriteError, write_atomically
from server_stub.game_config import GameConfig, shared_board, warm_up
from server_stub.storage.game_files import files_of_games
from server_stub.storage.ownership import ServerIdentity

logger = logging.getLogger(__name__)


class _SavedSetup(msgspec.Struct, frozen=True):
    board: BoardFile
    rules: dict[str, Any]
    players: int
    bots: list[str]
    seed: int | None
    pause_seconds: float
    hints: bool = True
    server: str | None = None


class WaitingGame(NamedTuple):
    game_id: str
    config: GameConfig
    occupants: list[tuple[Seat, str]]
    """Each seat that is taken, with the hash of its token."""


class WaitingList:
    """A game's file has its setup on the first line, and its occupants on the last whole line."""

    def __init__(self, folder: Path, identity: ServerIdentity) -> None:
        self._folder, self._identity = folder, identity

    def save(self, game_id: str, config: GameConfig, occupants: Sequence[tuple[Seat, str]]) -> None:
        """Raises `WriteError`, which leaves the file as it was."""
        rules, bots = msgspec.to_builtins(config.board.rules), [bot.name for bot in config.bots]
        mark = self._identity.mark(game_id)
        setup = _SavedSetup(
            config.board.file, rules, config.players, bots, config.seed, config.pause_seconds, config.hints, mark
        )
        lines = msgspec.json.Encoder().encode_lines([setup, occupants])
        write_atomically(self._path(game_id), lines, private=True)

    def remove(self, game_id: str) -> None:
        with suppress(OSError):
            self._path(game_id).unlink()

    def games(self, running: Container[str]) -> Iterator[WaitingGame]:
        """A file that cannot be used is reported and kept."""
        for path in files_of_games(self._folder, ".waiting"):
            try:
                if path.stem in running:
                    self.remove(path.stem)  # The server stopped just as the game began.
                elif not _has_actions(path.with_suffix(".jsonl")):
                    yield self._reopen(path)
            except (CrayonError, OSError, ValueError, msgspec.DecodeError) as error:
                logger.warning("game %s cannot go on waiting: %s", path.stem, error)

    def _reopen(self, path: Path) -> WaitingGame:
        first, *_, last = path.read_bytes().rpartition(b"\n")[0].split(b"\n")
        saved = msgspec.json.decode(first, type=_SavedSetup)
        self._identity.check(path.stem, saved.server)
        bots = tuple(map(installed_bot, saved.bots))
        warm_up(bots)
        board = shared_board(saved.board, saved.rules)
        config = GameConfig(board, saved.players, bots, saved.seed, True, saved.pause_seconds, saved.hints)
        occupants = msgspec.json.decode(last, type=list[tuple[Seat, str]])
        if saved.server != self._identity.mark(path.stem):
            with suppress(WriteError):  # The game still waits, and is marked when the next player joins.
                self.save(path.stem, config, occupants)
        return WaitingGame(path.stem, config, occupants)

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.waiting"


def _has_actions(log: Path) -> bool:
    """Starting such a game again would replace its log. A log without actions was left by a failed start."""
    return log.exists() and log.read_bytes().count(b"\n") > 1
