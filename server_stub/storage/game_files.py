"""The two files of a running game: its log, and the secrets that it cannot go on without."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import msgspec

from crayonrails.system.atomic import WriteError, write_atomically
from crayonrails.system.line_file import LineFile


class Secrets(msgspec.Struct, frozen=True):
    """`token_hashes` are those of the first seats. The server's bots sit in the rest."""

    seed: int
    token_hashes: tuple[str, ...]
    casual: bool = False
    pause_seconds: float = 0
    allows_hints: bool | None = None
    """None is as `casual`."""
    hints: tuple[int, ...] = ()
    """Given so far, by seat. A hint reaches the log only with the seat's next action."""
    server: str | None = None
    """The mark of the server that has the game."""


class _Step(NamedTuple):
    write: Callable[[], object]
    syncs: bool


def secrets_path(log: Path) -> Path:
    return log.with_suffix(".secret")


class GameFiles:
    """Changes are queued, and `save` writes them in order. One that fails stays queued, so `save` can be repeated.

    `save` may run in another thread. The queue is filled as a match's log, with `write`, and then by `commit`.
    """

    def __init__(self, path: Path, secrets: Secrets, log: LineFile | None = None) -> None:
        """With `log`, both files exist. Otherwise the first `commit`, of the header, makes them."""
        self.secrets = secrets
        self._path, self._log = path, log
        self._is_new = log is None
        self._lines: list[bytes] = []
        self._steps: deque[_Step] = deque()
        self._in_use = Lock()

    @property
    def is_saved(self) -> bool:
        return not self._steps

    @property
    def will_sync(self) -> bool:
        """Whether `save` will wait for the disk. Not to be asked while it runs."""
        return any(step.syncs for step in self._steps)

    def write(self, line: str) -> None:
        self._lines.append(line.encode().removesuffix(b"\n"))

    def flush(self) -> None:
        """`commit` does this, once it is known whether the turn has ended."""

    def commit(self, sync: bool) -> int:
        """Queues the lines written so far, and returns their size."""
        size = sum(len(line) + 1 for line in self._lines)
        if self._is_new:
            self._steps.append(_Step(partial(self._create, self._lines.pop(0)), True))
        if self._lines:
            self._steps.append(_Step(partial(self._append, self._lines, sync), sync))
        self._lines, self._is_new = [], False
        return size

    def change_secrets(self, secrets: Secrets) -> None:
        self.secrets = secrets
        self._steps.append(_Step(self._write_secrets, True))

    def save(self) -> None:
        """Raises `WriteError`."""
        with self._in_use:
            while self._steps:
                self._steps[0].write()
                self._steps.popleft()

    def close(self) -> None:
        """What is not saved is dropped. Nobody has been told of it."""
        with self._in_use, suppress(WriteError):
            self._steps.clear()
            if self._log:
                self._log.close()

    def publish(self) -> None:
        """The game will not go on, so its secrets go, and whoever may read the folder may read its log."""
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
