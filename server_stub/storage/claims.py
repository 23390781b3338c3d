"""Keeps a server's games from other servers."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from crayonrails.errors import BadInput
from crayonrails.system.atomic import make_folder, writing

_BEYOND_ANY_LOG = 2**30
"""Windows lets nobody read a locked byte."""


class FolderInUse(BadInput):
    pass


class Identity(NamedTuple):
    """What makes a server the same one after a restart. One that `adopts` takes other servers' games too."""

    command: str = "serve"
    key: str = ""
    adopts: bool = False

    def mark(self, game_id: str) -> str:
        """It is stored with the game, and does not show the key."""
        return hashlib.sha256(f"{game_id} {self.command} {self.key}".encode(errors="surrogateescape")).hexdigest()

    def check(self, game_id: str, mark: str | None) -> None:
        """Release 0.1.0 marked no game, so any server may take one that has no mark."""
        if not self.adopts and mark not in (None, self.mark(game_id)):
            raise BadInput("a server with another key, or of the other command, began it; `serve --adopt` takes it")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder if need be. Raises `FolderInUse` if another server has it."""
    make_folder(folder)
    if not os.access(folder, os.W_OK):
        raise BadInput(f"{folder}: the folder for logs cannot be written")
    with writing(lock := folder / ".lock"):
        descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        with writing(lock):
            if not claim(descriptor):
                raise FolderInUse(f"{folder}: another server is using this folder; choose another with --logs")
        yield
    finally:
        os.close(descriptor)


def claim(descriptor: int) -> bool:
    """False if another server has the file. The claim ends when it is closed, or with the process."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, _BEYOND_ANY_LOG, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
