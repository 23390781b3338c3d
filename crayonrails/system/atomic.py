"""Writes a file so that a reader, or a crash, finds either the whole new content or what was there before.

The content goes into a draft beside the file. Once the draft is on the disk, it takes the file's name.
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
from crayonrails.system.file_retry import when_free

_DESCRIPTOR_FOLDERS = re.compile(r"/dev|/dev/fd|/proc/\d+/fd")
_WAIT_FOR_READERS_SECONDS = 10.0


class WriteError(BadInput):
    """A file could not be written, and is as it was. `errno` is the system's code, such as `errno.ENOSPC`."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.errno = code


def write_atomically(path: Path, data: bytes, *, replace: bool = True, private: bool = False) -> bool:
    """Makes the folder if need be. Only its owner may read a `private` file; another keeps its permissions.

    Without `replace`, it returns False for a file that exists, even one that another process has just made.
    """
    make_folder(path.parent)
    return _write([(path, data)], replace, private) is None


def write_output(path: Path, data: bytes | str, *, overwrite: bool, private: bool = False) -> None:
    """`write_atomically` for a file that the user has named. A file in the way, or a missing folder, is an error."""
    write_outputs([(path, data)], overwrite=overwrite, private=private)


def write_outputs(files: Iterable[tuple[Path, bytes | str]], *, overwrite: bool, private: bool = False) -> None:
    """`write_output` for several files. None changes until all are on the disk. `files` may be a generator."""
    if in_the_way := _write(files, overwrite, private):
        raise _exists(in_the_way)


def check_output(path: Path, overwrite: bool) -> None:
    """Fails before slow work as `write_output` would fail after it, and leaves everything as it was."""
    if not overwrite and os.path.lexists(path):
        raise _exists(path)
    with writing(path):
        if not is_stream(path):
            _Draft(path, private=False).discard()


def make_folder(folder: Path) -> None:
    """Makes it and its parents, so that they outlast a power cut."""
    with writing(folder):
        missing = [each for each in (folder, *folder.parents) if not each.exists()]
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except FileExistsError:  # "File exists" would read as if --force could help.
            raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR)) from None
        for each in missing:
            _sync_folder(each.parent)


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or an open descriptor such as /dev/stdout, which must not be replaced."""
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
    """Returns the file that was in the way, if one was."""
    drafts: list[_Draft] = []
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
                drafts.append(draft := _Draft(path, private))
                cleanup.callback(draft.discard)
                draft.fill(data)
        for path, data in streams:
            with writing(path), path.open("ab") as stream:
                stream.write(data)
        return _publish(drafts, replace)


def _publish(drafts: list["_Draft"], replace: bool) -> Path | None:
    with ExitStack() as undo:
        for draft in drafts:
            with writing(draft.path):
                if replace:
                    draft.replace()
                elif draft.create():
                    undo.callback(draft.target.unlink)
                else:
                    return draft.path
        for folder in {draft.target.parent for draft in drafts}:
            with writing(folder):
                _sync_folder(folder)
        undo.pop_all()
    return None


class _Draft:
    """The next content of `path`. `target` is where that leads, since a symbolic link must stay one."""

    def __init__(self, path: Path, private: bool) -> None:
        self.path = path
        self.target = Path(os.path.realpath(path))
        self._private = private
        self._old = _replaceable(self.target)
        self._draft = self.target.with_name(f".{secrets.token_hex(8)}.draft")
        mode = 0o600 if private or self._old else 0o666
        self._file = open(self._draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115

    def fill(self, data: bytes) -> None:
        with self._file as file:
            file.write(data)
            file.flush()
            if self._old:
                self._inherit(self._old)
            os.fsync(file.fileno())

    def replace(self) -> None:
        when_free(lambda: self._draft.replace(self.target), _WAIT_FOR_READERS_SECONDS)

    def create(self) -> bool:
        """False if the file exists."""
        try:
            self.target.hardlink_to(self._draft)
        except FileExistsError:
            return False
        except OSError:  # FAT, and many shared folders, have no hard links.
            return _rename_unless_taken(self._draft, self.target)
        return True

    def discard(self) -> None:
        with suppress(OSError):
            self._file.close()
            self._draft.unlink()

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
    """The file's status, if it exists. A rename would ignore that it is read-only, so that is refused here."""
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

    def _rename_unless_taken(draft: Path, target: Path) -> bool:
        try:
            draft.rename(target)
        except FileExistsError:
            return False
        return True

    def _sync_folder(folder: Path) -> None:
        """Windows cannot open a folder as a file."""

else:
    import fcntl

    def _rename_unless_taken(draft: Path, target: Path) -> bool:
        """A rename replaces silently, so writers take turns by a lock on the folder."""
        with _opened(target.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if os.path.lexists(target):
                return False
            draft.rename(target)
        return True

    def _sync_folder(folder: Path) -> None:
        """A new name outlasts a power cut only after this."""
        try:
            with _opened(folder) as descriptor:
                os.fsync(descriptor)
        except OSError as error:
            # A drop box may not be read, and some shared folders cannot be synced.
            if error.errno not in (errno.EACCES, errno.EINVAL, errno.ENOTSUP):
                raise

    @contextmanager
    def _opened(folder: Path) -> Iterator[int]:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            yield descriptor
        finally:
            os.close(descriptor)
