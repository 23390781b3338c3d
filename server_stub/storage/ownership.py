"""Keeps other servers away from a server's folder and games."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from crayonrails.errors import BadInput
from crayonrails.system.atomic import make_folder, writing


class FolderInUse(BadInput):
    pass


class ServerIdentity(NamedTuple):
    """What makes a server the same one after a restart. With `adopts`, it takes other servers' games too."""

    command: str = "serve"
    key: str = ""
    adopts: bool = False

    def mark(self, game_id: str) -> str:
        """A digest to store with the game, which does not reveal the key."""
        return hashlib.sha256(f"{game_id} {self.command} {self.key}".encode(errors="surrogateescape")).hexdigest()

    def check(self, game_id: str, mark: str | None) -> None:
        """Any server may take a game that was stored without a mark."""
        if not self.adopts and mark not in (None, self.mark(game_id)):
            raise BadInput("it began under another key or another command; `serve --adopt` takes it over")


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Creates the folder if needed, and locks it. Raises `FolderInUse` if another server holds the lock."""
    make_folder(folder)
    if not os.access(folder, os.W_OK):
        raise BadInput(f"{folder}: the folder for logs cannot be written")
    with writing(lock := folder / ".lock"):
        descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        with writing(lock):
            if not try_lock(descriptor):
                raise FolderInUse(f"{folder}: another server is using this folder; choose another with --logs")
        yield
    finally:
        os.close(descriptor)


def try_lock(descriptor: int) -> bool:
    """False if another server has locked the file. The lock lasts until the file is closed or the process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 2**30, os.SEEK_SET)  # Windows lets nobody read a locked byte, so lock an unused one.
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
