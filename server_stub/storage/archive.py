"""The folder of logs. While a game runs, a file of its secrets lies beside its log."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from crayonrails.bot import BotType, installed_bot
from crayonrails.errors import BadInput, CrayonError
from crayonrails.events import GameOver
from crayonrails.log import MAX_LOG_BYTES, MAX_REASONS_BYTES, Entry, Log, parse_log, read_log
from crayonrails.match import Match, Result
from crayonrails.messages import Ended, Rejected
from crayonrails.replay import Replay, logged_rules, replay_entry
from crayonrails.system.files import located, read_bytes, read_json, to_text
from crayonrails.system.line_file import LineFile
from server_stub.game_config import shared_board, warm_up
from server_stub.storage.game_files import GameFiles, Secrets, files_of_games, is_game_id, secrets_path
from server_stub.storage.ownership import ServerIdentity, try_lock
from server_stub.storage.waiting_list import WaitingList

logger = logging.getLogger(__name__)

_LATEST_GAMES = 20


class SavedGame(NamedTuple):
    """A game to resume. `match` has played the entries `past`, and writes its log to `files`."""

    game_id: str
    match: Match
    secrets: Secrets
    files: GameFiles | None = None
    bots: tuple[BotType, ...] = ()
    past: Sequence[Entry] = ()


class Archive:
    def __init__(self, folder: Path, identity: ServerIdentity) -> None:
        self.folder = folder
        self.waiting = WaitingList(folder, identity)
        self.log_bytes = 0
        """The size of the logs: as last measured, plus what has been written since."""
        self._identity = identity

    def begin(self, game_id: str, secrets: Secrets) -> GameFiles:
        """The files of a new game. Nothing is written yet."""
        return GameFiles(self._log_path(game_id), replace(secrets, server=self._identity.mark(game_id)))

    def measure(self) -> None:
        self.log_bytes = sum(status.st_size for _, status in self._logs())

    def unfinished_games(self) -> Iterator[SavedGame]:
        """A game that cannot be resumed is reported, and its files are kept."""
        for path in files_of_games(self.folder, ".secret"):
            try:
                yield self._reopen(path.stem)
            except (CrayonError, OSError) as error:
                logger.warning("game %s cannot go on: %s", path.stem, error)

    def result_of(self, game_id: str) -> Result:
        path = self._ended_log(game_id)
        if (ended := _ending_of(path, path.stat().st_mtime_ns)) is None:
            raise unknown_game(game_id)
        return ended.result

    def latest(self) -> list[Ended]:
        written = {path: status.st_mtime_ns for path, status in self._logs() if not secrets_path(path).exists()}
        newest_first = sorted(written, key=written.__getitem__, reverse=True)
        paths = islice(filter(_ends_a_game, newest_first), _LATEST_GAMES)
        return [ended for path in paths if (ended := _ending_of(path, written[path]))]

    def read(self, game_id: str) -> Log:
        with suppress(BadInput):
            log = read_log(self._ended_log(game_id))
            if log.entries and any(isinstance(event, GameOver) for event in log.entries[-1][1].events):
                return log
        raise unknown_game(game_id)

    def log_of(self, game_id: str) -> str:
        self.read(game_id)  # Only the log of a finished game is given out.
        return to_text(read_bytes(self._log_path(game_id), MAX_LOG_BYTES))

    def _ended_log(self, game_id: str) -> Path:
        """`game_id` comes from the network, so it is checked before any file is opened."""
        with suppress(OSError):
            path = self._log_path(game_id)
            if is_game_id(game_id) and path.is_file() and not secrets_path(path).exists():
                return path
        raise unknown_game(game_id)

    def _logs(self) -> Iterator[tuple[Path, os.stat_result]]:
        for path in files_of_games(self.folder, ".jsonl"):
            with suppress(OSError):
                yield path, path.stat()

    def _log_path(self, game_id: str) -> Path:
        return self.folder / f"{game_id}.jsonl"

    def _reopen(self, game_id: str) -> SavedGame:
        path = self._log_path(game_id)
        secrets = read_json(secrets_path(path), Secrets)
        self._identity.check(game_id, secrets.server)
        with ExitStack() as on_failure:
            file = on_failure.enter_context(LineFile(path))
            if not try_lock(file.fileno()):  # A server of 0.1.0 locks only its logs, and two writers would ruin one.
                raise BadInput("another server is playing it")
            text = _intact_part(read_bytes(path, MAX_LOG_BYTES))
            with located(path):
                match, past = _replay(parse_log(text), secrets.seed)
            bots = tuple(installed_bot(seat.bot) for seat in match.seats[len(secrets.token_hashes) :])
            warm_up(bots)
            os.ftruncate(file.fileno(), len(text))
            on_failure.pop_all()
        with suppress(OSError):  # Some file systems keep no permissions.
            path.chmod(0o600)
        match.log = files = GameFiles(path, secrets, file)
        if secrets.server != (mark := self._identity.mark(game_id)):
            files.change_secrets(replace(secrets, server=mark))
        return SavedGame(game_id, match, secrets, files, bots, past)


def unknown_game(game_id: str) -> Rejected:
    return Rejected("unknown_game", f"there is no game {game_id!r} on this server")


def _ends_a_game(path: Path) -> bool:
    """A quick look at the file's end, so that stopped games do not crowd finished ones out of the list."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 2 * MAX_REASONS_BYTES))
        return b'"game_over"' in file.read()
    return False


@lru_cache(maxsize=4 * _LATEST_GAMES)
def _ending_of(path: Path, mtime: int) -> Ended | None:
    """None unless the file is the log of a finished game. `mtime` is only part of the cache's key."""
    try:
        log = read_log(path)
        result = Replay(log, shared_board(log.header.board, logged_rules(log.header))).finish()
    except BadInput:
        return None
    return Ended(path.stem, log.header.board.name, result) if result.ending else None


def _intact_part(log: bytes) -> bytes:
    """The log's whole lines. A crash may leave half a line, and a power cut may leave zeros for unsynced lines."""
    written = log.partition(b"\0")[0]
    return written[: written.rfind(b"\n") + 1]


def _replay(log: Log, seed: int) -> tuple[Match, list[Entry]]:
    header = log.header
    match = Match.begin(shared_board(header.board, logged_rules(header)), header.seats, seed)
    if not log.intact or match.game.deal != header.deal:
        raise BadInput(f"line {log.header_line} is not the header that the game was dealt with")
    past = []
    for number, entry in log.entries:
        with located(f"line {number}"):
            replay_entry(match, entry)
        past.append(entry)
    return match, past
