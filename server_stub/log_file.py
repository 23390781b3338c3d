"""The file that `match --log` writes."""

from pathlib import Path

from crayonrails.system.atomic import WriteError, is_stream, write_output
from crayonrails.system.line_file import LineFile


class LogFile:
    """A new file grows as the game is played. An existing file is replaced only once the game is over."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        self._path, self._overwrite = path, overwrite
        self._replaces = overwrite and path.exists() and not is_stream(path)
        self._unwritten: list[bytes] = []
        self._file: LineFile | None = None
        self._failure: WriteError | None = None

    def write(self, line: str) -> None:
        self._unwritten.append(line.encode().removesuffix(b"\n"))

    def flush(self) -> None:
        if self._replaces:
            return
        try:
            if self._file is None:
                self._file = LineFile.create(self._path, self._unwritten.pop(0), overwrite=self._overwrite)
            self._file.append(*self._unwritten)
        except WriteError as error:
            self._failure = error
            raise
        self._unwritten.clear()

    def finish(self) -> None:
        """Call this when the game is over. It returns once the whole log is on the disk."""
        if self._file:
            self._file.sync()
        else:
            write_output(self._path, b"\n".join([*self._unwritten, b""]), overwrite=True)

    def close(self) -> None:
        """Raises any write error that stopped the game, since the players were told only that the server failed."""
        if self._file:
            self._file.close()
        if self._failure:
            raise self._failure
