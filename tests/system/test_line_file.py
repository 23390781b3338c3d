import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from crayonrails.system.atomic import WriteError
from crayonrails.system.line_file import LineFile


def test_an_append_that_does_not_fit_leaves_nothing_and_can_be_repeated(disk):
    folder, full = disk
    path, long = folder / "log", b"x" * 5000
    with LineFile.create(path, b"header") as file:
        with full(), pytest.raises(WriteError, match="log: ") as failure:
            file.append(b"short", long)
        assert failure.value.errno in (errno.ENOSPC, errno.EFBIG)
        assert path.read_bytes() == b"header\n"
        file.append(b"short", long, sync=True)
    assert path.read_bytes() == b"header\nshort\n" + long + b"\n"


def test_a_line_that_cannot_be_synced_is_taken_back(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    with LineFile.create(tmp_path / "log", b"header") as file:
        monkeypatch.setattr(os, "fsync", fail)
        with pytest.raises(WriteError, match="quota"):
            file.append(b"one", sync=True)
        with pytest.raises(WriteError, match="quota"):
            file.sync()
    assert file.path.read_bytes() == b"header\n"


def test_an_old_file_stays_unless_the_new_one_can_be_begun(disk):
    folder, full = disk
    path = folder / "log"
    path.write_bytes(b"old\n")
    with pytest.raises(WriteError, match="--force"):
        LineFile.create(path, b"new")
    with full(), pytest.raises(WriteError):
        LineFile.create(path, b"x" * 5000, overwrite=True)
    assert path.read_bytes() == b"old\n"
    LineFile.create(path, b"new", overwrite=True, private=True).close()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new\n", 0o600)


@pytest.mark.parametrize(
    ("left", "kept"),
    [(b"a\nb\n", b"a\nb\n"), (b"a\nb", b"a\n"), (b"a\n" + bytes(200_000), b"a\n"), (b"a", b"a\n"), (b"", b"")],
    ids=["whole", "torn", "zeros", "header without its ending", "empty"],
)
def test_a_reopened_file_goes_on_after_its_last_whole_line(tmp_path, left, kept):
    path = tmp_path / "log"
    path.write_bytes(left)
    with LineFile(path) as file:
        assert path.read_bytes() == left
        file.append(b"next")
    assert path.read_bytes() == kept + b"next\n"


def test_reopening_makes_no_file(tmp_path):
    with pytest.raises(WriteError, match="No such file"):
        LineFile(tmp_path / "log")
    assert not list(tmp_path.iterdir())


def test_a_pipe_gets_every_line(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        read = reader.submit(pipe.read_bytes)
        with LineFile.create(pipe, b"header", overwrite=True) as file:
            file.append(b"one", sync=True)
        assert read.result() == b"header\none\n"
