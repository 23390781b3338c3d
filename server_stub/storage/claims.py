"""Keeps the server's files from other users and from other servers."""

import os
import sys
from typing import IO, Any

_BEYOND_ANY_LOG = 2**30
"""Windows lets nobody read a locked byte."""


def private(name: str, flags: int) -> int:
    """An `opener` for a file that its owner alone may read."""
    return os.open(name, flags, 0o600)


def claim(file: IO[Any]) -> None:
    """For a file that has just been opened. Raises `BlockingIOError` if another server has it.

    The claim ends with the process, however that ends.
    """
    if sys.platform == "win32":
        import msvcrt

        os.lseek(file.fileno(), _BEYOND_ANY_LOG, os.SEEK_SET)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
        os.lseek(file.fileno(), 0, os.SEEK_SET)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
