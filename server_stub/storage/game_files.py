"""The two files of a running game: its log, and the secrets that are needed to resume it."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from threading import Lock
from typing import NamedTuple

import msgspec

from crayonrails.system.atomic import WriteError, write_atomically
from crayonrails.system.line_file import LineFile


class Secrets(msgspec.Struct, frozen=True):
    """`token_hashes` are for the first seats. The server's bots sit in the rest."""

    seed: int
    token_hashes: tuple[str, ...]
    casual: bool = False
    pause_seconds: float = 0
    allows_hints: bool | None = None
    """None means the same as `casual`."""
    hints: tuple[int, ...] = ()
    """The hints given so far, by seat. A hint reaches the log only with the seat's next action."""
    server: str | None = None
    """The mark of the server that owns the game."""


class _Write(NamedTuple):
    write: Callable[[], object]
    syncs: bool


def secrets_path(log: Path) -> Path:
    return log.with_suffix(".secret")


class GameFiles:
    """Queues changes, which `save` writes in order. A write that fails stays queued, so `save` can be repeated.

    A match uses this as its log: `write` collects lines, and `commit` queues them. `save` may run in another thread.
    """

    def __init__(self, path: Path, secrets: Secrets, log: LineFile | None = None) -> None:
        """With `log`, both files exist. Otherwise the first `commit`, which has the header, creates them."""
        self.secrets = secrets
        self._path, self._log = path, log
        self._is_new = log is None
        self._lines: list[bytes] = []
        self._queue: deque[_Write] = deque()
        self._lock = Lock()

    @property
    def is_saved(self) -> bool:
        return not self._queue

    @property
    def will_sync(self) -> bool:
        """Whether `save` will wait for the disk. Do not read this while `save` runs."""
        return any(queued.syncs for queued in self._queue)

    def write(self, line: str) -> None:
        self._lines.append(line.encode().removesuffix(b"\n"))

    def flush(self) -> None:
        """Does nothing: `commit` queues the lines, once it is known whether the turn has ended."""

    def commit(self, sync: bool) -> int:
        """Queues the lines written so far, and returns their size."""
        size = sum(len(line) + 1 for line in self._lines)
        if self._is_new:
            self._queue.append(_Write(partial(self._create, self._lines.pop(0)), True))
        if self._lines:
            self._queue.append(_Write(partial(self._append, self._lines, sync), sync))
        self._lines, self._is_new = [], False
        return size

    def change_secrets(self, secrets: Secrets) -> None:
        self.secrets = secrets
        self._queue.append(_Write(self._write_secrets, True))

    def save(self) -> None:
        """Raises `WriteError`."""
        with self._lock:
            while self._queue:
                self._queue[0].write()
                self._queue.popleft()

    def close(self) -> None:
        """Drops unsaved changes, which no client has been told of."""
        with self._lock, suppress(WriteError):
            self._queue.clear()
            if self._log:
                self._log.close()

    def publish(self) -> None:
        """For a game that will not be resumed: deletes its secrets, and makes its log as readable as the folder."""
        with suppress(OSError):  # The next start finds the game, and tries again.
            secrets_path(self._path).unlink()
            self._path.chmod(self._path.parent.stat().st_mode & 0o644)

    def _create(self, header: bytes) -> None:
        # The secrets come first, since a log with none beside it is taken for that of an ended game.
        self._write_secrets()
        try:
            self._log = LineFile.create(self._path, header, overwrite=True, private=True)
        except WriteError:
            with suppress(OSError):
                secrets_path(self._path).unlink()
            raise

    def _append(self, lines: list[bytes], sync: bool) -> None:
        assert self._log
        self._log.append(*lines, sync=sync)

    def _write_secrets(self) -> None:
        write_atomically(secrets_path(self._path), msgspec.json.encode(self.secrets), private=True)


def new_game_id() -> str:
    return token_hex(6)


def is_game_id(name: str) -> bool:
    """A file with any other name is not the server's, and is never opened, served or counted."""
    return re.fullmatch("[0-9a-f]{12}", name) is not None


def files_of_games(folder: Path, suffix: str) -> list[Path]:
    return sorted(path for path in folder.glob(f"*{suffix}") if is_game_id(path.stem))
