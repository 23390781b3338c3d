"""Keeps the casual games that wait for players, so that their links outlive the server."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from crayonrails.boardfile import BoardFile
from crayonrails.bot import installed_bot
from crayonrails.errors import CrayonError
from crayonrails.log import Seat
from server_stub.plans import Plan, shared_board, warm_up
from server_stub.room import Guest, Room
from server_stub.storage.claims import claim, private

logger = logging.getLogger(__name__)


class _Invitation(msgspec.Struct, frozen=True):
    board: BoardFile
    rules: dict[str, Any]
    players: int
    bots: list[str]
    seed: int | None
    pause_seconds: float


class WaitingList:
    """A game's file has a line for its setup, then one for its guests each time that they change."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, BinaryIO] = {}

    def save(self, room: Room, guests: Sequence[Guest]) -> None:
        file = self._files.get(room.game_id)
        if file is None:
            file = self._files[room.game_id] = open(self._path(room.game_id), "xb", opener=private)  # noqa: SIM115
            claim(file)
            plan = room.plan
            rules, bots = msgspec.to_builtins(plan.board.rules), [bot.name for bot in plan.bots]
            _append(file, _Invitation(plan.board.file, rules, plan.players, bots, plan.seed, plan.pause_seconds))
        _append(file, [(guest.seat, guest.token_hash) for guest in guests])

    def strike(self, game_id: str) -> None:
        if game_id in self._files:
            self.release(game_id)
            self._path(game_id).unlink(missing_ok=True)

    def release(self, game_id: str) -> None:
        """Leaves the game to the next server."""
        if file := self._files.pop(game_id, None):
            file.close()

    def rooms(self, now: float) -> Iterator[Room]:
        """A file that cannot be read is reported and kept."""
        for path in sorted(self._folder.glob("*.waiting")):
            try:
                if path.with_suffix(".jsonl").exists():
                    path.unlink()  # The server stopped just as the game began.
                else:
                    yield self._reopen(path, now)
            except (CrayonError, OSError, ValueError, msgspec.DecodeError) as error:
                self.release(path.stem)
                if not isinstance(error, BlockingIOError):  # That one is another server's.
                    logger.warning("game %s cannot go on waiting: %s", path.stem, error)

    def _reopen(self, path: Path, now: float) -> Room:
        file = self._files[path.stem] = path.open("r+b")
        claim(file)
        whole_lines = file.read().rpartition(b"\n")[0]
        first, *_, last = whole_lines.split(b"\n")
        file.truncate(file.seek(len(whole_lines) + 1))
        kept = msgspec.json.decode(first, type=_Invitation)
        bots = tuple(map(installed_bot, kept.bots))
        warm_up(bots)
        plan = Plan(shared_board(kept.board, kept.rules), kept.players, bots, kept.seed, True, kept.pause_seconds)
        guests = [Guest(*guest) for guest in msgspec.json.decode(last, type=list[tuple[Seat, str]])]
        return Room(path.stem, plan, now, guests)

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.waiting"


def _append(file: BinaryIO, line: object) -> None:
    file.write(msgspec.json.encode(line) + b"\n")
    file.flush()
