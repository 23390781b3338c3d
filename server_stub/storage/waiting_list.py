"""Keeps the casual games that wait for players, so that their links outlive the server."""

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
from server_stub.plans import Plan, shared_board, warm_up
from server_stub.storage.claims import Identity
from server_stub.storage.game_ids import files_of_games

logger = logging.getLogger(__name__)


class _Invitation(msgspec.Struct, frozen=True):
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
    plan: Plan
    guests: list[tuple[Seat, str]]
    """Each seat that is taken, with the hash of its token."""


class WaitingList:
    """A game's file has a line for its setup, and its guests in the last whole line."""

    def __init__(self, folder: Path, identity: Identity) -> None:
        self._folder, self._identity = folder, identity

    def save(self, game_id: str, plan: Plan, guests: Sequence[tuple[Seat, str]]) -> None:
        """Raises `WriteError`, and the file is then as it was."""
        rules, bots = msgspec.to_builtins(plan.board.rules), [bot.name for bot in plan.bots]
        mark = self._identity.mark(game_id)
        setup = _Invitation(plan.board.file, rules, plan.players, bots, plan.seed, plan.pause_seconds, plan.hints, mark)
        lines = msgspec.json.Encoder().encode_lines([setup, guests])
        write_atomically(self._path(game_id), lines, private=True)

    def strike(self, game_id: str) -> None:
        with suppress(OSError):
            self._path(game_id).unlink()

    def games(self, running: Container[str]) -> Iterator[WaitingGame]:
        """A file that cannot be used is reported and kept."""
        for path in files_of_games(self._folder, ".waiting"):
            try:
                if path.stem in running:
                    self.strike(path.stem)  # The server stopped just as the game began.
                elif not _has_actions(path.with_suffix(".jsonl")):
                    yield self._reopen(path)
            except (CrayonError, OSError, ValueError, msgspec.DecodeError) as error:
                logger.warning("game %s cannot go on waiting: %s", path.stem, error)

    def _reopen(self, path: Path) -> WaitingGame:
        first, *_, last = path.read_bytes().rpartition(b"\n")[0].split(b"\n")
        kept = msgspec.json.decode(first, type=_Invitation)
        self._identity.check(path.stem, kept.server)
        bots = tuple(map(installed_bot, kept.bots))
        warm_up(bots)
        board = shared_board(kept.board, kept.rules)
        plan = Plan(board, kept.players, bots, kept.seed, True, kept.pause_seconds, kept.hints)
        guests = msgspec.json.decode(last, type=list[tuple[Seat, str]])
        if kept.server != self._identity.mark(path.stem):
            with suppress(WriteError):  # The game still waits, and the next guest's coming marks it.
                self.save(path.stem, plan, guests)
        return WaitingGame(path.stem, plan, guests)

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.waiting"


def _has_actions(log: Path) -> bool:
    """Beginning such a game again would replace its log. A log with none is what a failed start left."""
    return log.exists() and log.read_bytes().count(b"\n") > 1
