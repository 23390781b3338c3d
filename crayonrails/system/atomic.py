"""Writes a file so that a reader, or a crash, finds either the whole new content or what was there before.

The content goes into a temporary file in the same folder, which is synced and then renamed.
"""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from crayonrails.errors import BadInput
from crayonrails.system.files import retry_if_locked

_DESCRIPTOR_FOLDERS = re.compile(r"/dev|/dev/fd|/proc/\d+/fd")
_WAIT_FOR_READERS_SECONDS = 10.0


class WriteError(BadInput):
    """A file could not be written, and is unchanged. `errno` is the system's code, such as `errno.ENOSPC`."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.errno = code


def write_atomically(path: Path, data: bytes, *, replace: bool = True, private: bool = False) -> bool:
    """Creates the folder if needed. Only its owner may read a `private` file. Other files keep their permissions.

    Without `replace`, this returns False if the file exists, even if another process has just made it.
    """
    make_folder(path.parent)
    return _write([(path, data)], replace, private) is None


def write_output(path: Path, data: bytes | str, *, overwrite: bool, private: bool = False) -> None:
    """`write_atomically` for a file that the user named. An existing file or a missing folder is an error."""
    write_outputs([(path, data)], overwrite=overwrite, private=private)


def write_outputs(files: Iterable[tuple[Path, bytes | str]], *, overwrite: bool, private: bool = False) -> None:
    """`write_output` for several files. None changes until all are on the disk. `files` may be a generator."""
    if existing := _write(files, overwrite, private):
        raise _exists(existing)


def check_output(path: Path, overwrite: bool) -> None:
    """Raises what `write_output` would, without changing anything. Call it before slow work."""
    if not overwrite and os.path.lexists(path):
        raise _exists(path)
    with writing(path):
        if not is_stream(path):
            _TempFile(path, private=False).discard()


def make_folder(folder: Path) -> None:
    """Creates a folder and its parents so that they survive a power cut."""
    with writing(folder):
        missing = [each for each in (folder, *folder.parents) if not each.exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except FileExistsError:  # "File exists" would read as if --force could help.
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR)) from None
        for each in missing:
            _sync_folder(each.parent)


def is_stream(path: Path) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor such as /dev/stdout, which must not be replaced."""
    if not path.exists() or path.is_dir():
        return False
    return not path.is_file() or bool(_DESCRIPTOR_FOLDERS.fullmatch(os.path.realpath(path.parent)))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a file error raised inside into a `WriteError` that names `path`."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: {error.strerror or error}", error.errno) from None


def _exists(path: Path) -> WriteError:
    return WriteError(f"{path}: the file exists; choose another name, or pass --force to replace it", errno.EEXIST)


def _write(files: Iterable[tuple[Path, bytes | str]], replace: bool, private: bool) -> Path | None:
    """Returns the existing file that prevented the write, if any."""
    temps: list[_TempFile] = []
    streams: list[tuple[Path, bytes]] = []
    with ExitStack() as cleanup:
        for path, content in files:
            data = content.encode() if isinstance(content, str) else content
            if not replace and os.path.lexists(path):
                return path
            with writing(path):
                if is_stream(path):
                    streams.append((path, data))
                    continue
                temps.append(temp := _TempFile(path, private))
                cleanup.callback(temp.discard)
                temp.fill(data)
        for path, data in streams:
            with writing(path), path.open("ab") as stream:
                stream.write(data)
        return _publish(temps, replace)


def _publish(temps: list["_TempFile"], replace: bool) -> Path | None:
    with ExitStack() as undo:
        for temp in temps:
            with writing(temp.path):
                if replace:
                    temp.replace()
                elif temp.create():
                    undo.callback(temp.target.unlink)
                else:
                    return temp.path
        for folder in {temp.target.parent for temp in temps}:
            with writing(folder):
                _sync_folder(folder)
        undo.pop_all()
    return None


class _TempFile:
    """The next content of `path`. `target` is the resolved path, so that a symbolic link stays a link."""

    def __init__(self, path: Path, private: bool) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self._private = private
        self._old = _replaceable(self.target)
        self._temp_path = self.target.with_name(f".{secrets.token_hex(8)}.draft")
        mode = 0o600 if private or self._old else 0o666
        self._file = open(self._temp_path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115

    def fill(self, data: bytes) -> None:
        with self._file as file:
            file.write(data)
            file.flush()
            if self._old:
                self._inherit(self._old)
            os.fsync(file.fileno())

    def replace(self) -> None:
        retry_if_locked(lambda: self._temp_path.replace(self.target), _WAIT_FOR_READERS_SECONDS)

    def create(self) -> bool:
        """False if the file exists."""
        try:
            self.target.hardlink_to(self._temp_path)
        except FileExistsError:
            return False
        except OSError:  # FAT, and many shared folders, have no hard links.
            return _rename_unless_taken(self._temp_path, self.target)
        return True

    def discard(self) -> None:
        with suppress(OSError):
            self._file.close()
            self._temp_path.unlink()

    def _inherit(self, old: os.stat_result) -> None:
        """Only root may give a file away, and some file systems keep neither owners nor permissions."""
        if sys.platform != "win32":
            for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):
                    os.fchown(self._file.fileno(), user, group)
            if not self._private:
                with suppress(OSError):
                    os.fchmod(self._file.fileno(), stat.S_IMODE(old.st_mode))


def _replaceable(target: Path) -> os.stat_result | None:
    """The file's status, if it exists. Refuses a read-only file, which a rename would replace regardless."""
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    if not os.access(target.parent, os.W_OK):
        raise OSError(errno.EACCES, "the file cannot be replaced safely, since its folder cannot be written")
    return status


if sys.platform == "win32":

    def _rename_unless_taken(temp: Path, target: Path) -> bool:
        try:
            temp.rename(target)
        except FileExistsError:
            return False
        return True

    def _sync_folder(folder: Path) -> None:
        """Windows cannot open a folder as a file."""

else:
    import fcntl

    def _rename_unless_taken(temp: Path, target: Path) -> bool:
        """A rename replaces silently, so writers take turns by a lock on the folder."""
        with _opened(target.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if os.path.lexists(target):
                return False
            temp.rename(target)
        return True

    def _sync_folder(folder: Path) -> None:
        """A new name outlasts a power cut only after this."""
        try:
            with _opened(folder) as descriptor:
                os.fsync(descriptor)
        except OSError as error:
            # A write-only folder cannot be opened, and some shared folders cannot be synced.
            if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):
                raise

    @contextmanager
    def _opened(folder: Path) -> Iterator[int]:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            yield descriptor
        finally:
            os.close(descriptor)
