"""The folder of logs. While a game runs, a file of its secrets lies beside its log."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TextIO

import msgspec

from crayonrails.bot import BotType, installed_bot
from crayonrails.errors import BadInput, CrayonError
from crayonrails.events import GameOver
from crayonrails.log import Entry, Log, read_log
from crayonrails.match import Match, Result
from crayonrails.messages import Ended, Rejected
from crayonrails.replay import Replay, redo
from crayonrails.system.files import create_file, located, read_bytes, read_json, to_text
from server_stub.plans import shared_board, warm_up
from server_stub.storage.claims import claim, private
from server_stub.storage.waiting_list import WaitingList

logger = logging.getLogger(__name__)

_LATEST_GAMES = 20


class Secrets(msgspec.Struct, frozen=True):
    """`token_hashes` are those of the first seats. The server's bots sit in the rest."""

    seed: int
    token_hashes: tuple[str, ...]
    casual: bool = False
    pause_seconds: float = 0


class SavedGame(NamedTuple):
    """A game to go on with. `match` has taken `past`, and its log is open."""

    game_id: str
    match: Match
    secrets: Secrets
    bots: tuple[BotType, ...] = ()
    past: Sequence[Entry] = ()


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.waiting = WaitingList(folder)

    def begin(self, game_id: str, secrets: Secrets) -> TextIO:
        """Stores a new game's secrets and opens its log."""
        path = self._log_path(game_id)
        log = create_file(path)
        try:
            claim(log)
            with open(_secrets_of(path), "xb", opener=private) as file:
                file.write(msgspec.json.encode(secrets))
        except OSError:
            log.close()
            path.unlink()
            raise
        return log

    def finish(self, game_id: str) -> None:
        _secrets_of(self._log_path(game_id)).unlink(missing_ok=True)

    def unfinished_games(self) -> Iterator[SavedGame]:
        """Makes the folder if need be. A game that cannot go on is reported, and its files are kept."""
        with located(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            if not os.access(self.folder, os.W_OK):
                raise BadInput("the folder for logs cannot be written")
        for path in sorted(secrets.with_suffix(".jsonl") for secrets in self.folder.glob("*.secret")):
            try:
                yield _reopen(path)
            except BlockingIOError:
                continue  # Another server is playing it.
            except (CrayonError, OSError) as error:
                logger.warning("game %s cannot go on: %s", path.stem, error)

    def result_of(self, game_id: str) -> Result:
        path = self._finished_log(game_id)
        if (ended := _ending_of(path, path.stat().st_mtime_ns)) is None:
            raise unknown_game(game_id)
        return ended.result

    def latest(self) -> list[Ended]:
        written = {}
        for path in self.folder.glob("*.jsonl"):
            with suppress(OSError):
                if not _secrets_of(path).exists():
                    written[path] = path.stat().st_mtime_ns
        paths = sorted(written, key=written.__getitem__, reverse=True)[:_LATEST_GAMES]
        return [ended for path in paths if (ended := _ending_of(path, written[path]))]

    def read(self, game_id: str) -> Log:
        with suppress(BadInput):
            log = read_log(self._finished_log(game_id))
            if log.entries and any(isinstance(event, GameOver) for event in log.entries[-1][1].events):
                return log
        raise unknown_game(game_id)

    def log_of(self, game_id: str) -> str:
        return to_text(read_bytes(self._finished_log(game_id)))

    def _finished_log(self, game_id: str) -> Path:
        path = self._log_path(game_id)
        with suppress(OSError):
            # The name comes from the network. With a folder or a drive in it, it is not the stem.
            if path.stem == game_id and path.is_file() and not _secrets_of(path).exists():
                return path
        raise unknown_game(game_id)

    def _log_path(self, game_id: str) -> Path:
        return self.folder / f"{game_id}.jsonl"


def unknown_game(game_id: str) -> Rejected:
    return Rejected("unknown_game", f"there is no game {game_id!r} on this server")


def _secrets_of(log: Path) -> Path:
    return log.with_suffix(".secret")


@lru_cache(maxsize=4 * _LATEST_GAMES)
def _ending_of(path: Path, written: int) -> Ended | None:
    """None unless the file is the log of a finished game. `written` keeps the cache true to the file."""
    try:
        log = read_log(path)
        result = Replay(log, shared_board(log.header.board, log.header.rules)).finish()
    except BadInput:
        return None
    return Ended(path.stem, log.header.board.name, result) if result.ending else None


def _reopen(path: Path) -> SavedGame:
    file = path.open("r+", encoding="utf-8", newline="\n")
    try:
        claim(file)
        # A line without its end was never acknowledged, and its sender will send it again.
        file.truncate(read_bytes(path).rfind(b"\n") + 1)
        file.seek(0, os.SEEK_END)
        saved = _play_again(path)
    except BaseException:
        file.close()
        raise
    saved.match.log = file
    return saved


def _play_again(path: Path) -> SavedGame:
    secrets = read_json(_secrets_of(path), Secrets)
    log = read_log(path)
    header = log.header
    match = Match.begin(shared_board(header.board, header.rules), header.seats, secrets.seed)
    if not log.intact or match.game.deal != header.deal:
        raise BadInput(f"{path}: line {log.header_line} is not the header that the game was dealt with")
    for number, entry in log.entries:
        with located(f"{path}: line {number}"):
            redo(match, entry)
    bots = tuple(installed_bot(seat.bot) for seat in header.seats[len(secrets.token_hashes) :])
    warm_up(bots)
    return SavedGame(path.stem, match, secrets, bots, [entry for _, entry in log.entries])
