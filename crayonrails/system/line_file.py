"""A file that grows by whole lines, such as a game's log or an arena's journal."""

import os
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Self

from crayonrails.system.atomic import check_output, is_stream, write_output, writing

_BLOCK_BYTES = 2**16


class LineFile:
    """Lines are given without their ending. Every failure is a `WriteError`, after which the call may be repeated."""

    def __init__(self, path: Path) -> None:
        """Opens an existing file without changing it, so that the caller can lock or check it first."""
        self.path = path
        with writing(path):
            self._is_stream = is_stream(path)
            mode = "ab" if self._is_stream else "a+b"
            self._file = FileIO(path, mode, opener=_without_creating)
        self._may_be_torn = not self._is_stream

    @classmethod
    def create(cls, path: Path, first_line: bytes, *, overwrite: bool = False, private: bool = False) -> Self:
        """Creates the file with its first line, atomically. If that fails, an older file is left unchanged."""
        check_output(path, overwrite)
        if is_stream(path):
            # A stream is opened only once, since the reader of a pipe stops when the pipe is closed.
            stream = cls(path)
            stream.append(first_line)
            return stream
        write_output(path, first_line + b"\n", overwrite=overwrite, private=private)
        return cls(path)

    def append(self, *lines: bytes, sync: bool = False) -> None:
        """Adds all of the lines or none. They survive a crash of the process, and with `sync` a power cut too."""
        if self._may_be_torn:
            self.drop_torn_line()
        data = memoryview(b"".join(line + b"\n" for line in lines))
        with writing(self.path):
            size = os.fstat(self.fileno()).st_size
            try:
                while data:
                    data = data[self._file.write(data) :]
                if sync:
                    self._sync()
            except BaseException:
                if not self._is_stream:
                    self._may_be_torn = True
                    with suppress(OSError):
                        self._file.truncate(size)
                raise

    def sync(self) -> None:
        """Returns once every line so far is on the disk."""
        with writing(self.path):
            self._sync()

    def drop_torn_line(self) -> None:
        """Removes a last line that has no ending, as left by a crash. `append` calls this before it writes.

        A first line gets an ending instead: it was written atomically, so an editor must have removed its ending.
        """
        with writing(self.path):
            size = self._file.seek(0, os.SEEK_END)
            whole = self._end_of_last_line(size)
            if 0 < whole < size:
                self._file.truncate(whole)
            elif whole < size:
                self._file.write(b"\n")
        self._may_be_torn = False

    def fileno(self) -> int:
        return self._file.fileno()

    def close(self) -> None:
        with writing(self.path):
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sync(self) -> None:
        if not self._is_stream:
            os.fsync(self.fileno())

    def _end_of_last_line(self, size: int) -> int:
        for end in range(size, 0, -_BLOCK_BYTES):
            start = self._file.seek(max(0, end - _BLOCK_BYTES))
            if (found := self._file.read(end - start).rfind(b"\n")) >= 0:
                return start + found + 1
        return 0


def _without_creating(name: str, flags: int) -> int:
    return os.open(name, flags & ~os.O_CREAT)
