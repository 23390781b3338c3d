import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crayonrails.system import atomic, files
from crayonrails.system.atomic import WriteError, check_output, write_atomically, write_output, write_outputs
from crayonrails.system.files import read_bytes


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refuse(*_):
    raise PermissionError(errno.EPERM, "Operation not permitted")


@pytest.mark.parametrize("name", ["old", "new"])
def test_a_write_that_does_not_fit_changes_nothing(disk, name):
    folder, full = disk
    (folder / "old").write_bytes(b"before")
    with full(), pytest.raises(WriteError, match=f"{name}: (No space left|File too large)"):
        write_atomically(folder / name, bytes(5000))
    assert contents(folder) == {"old": b"before"}


def test_no_file_of_a_set_changes_unless_all_fit(disk):
    folder, full = disk
    (folder / "a").write_bytes(b"before")
    with full(), pytest.raises(WriteError, match="c: "):
        write_outputs([(folder / "a", ""), (folder / "b", ""), (folder / "c", bytes(5000))], overwrite=True)
    assert contents(folder) == {"a": b"before"}


def test_a_set_is_taken_back_if_another_process_makes_one_of_its_files(tmp_path):
    def files():
        yield tmp_path / "a", "mine"
        yield tmp_path / "b", "mine"
        (tmp_path / "b").write_text("theirs")

    with pytest.raises(WriteError, match=r"b: the file exists.*--force"):
        write_outputs(files(), overwrite=False)
    assert contents(tmp_path) == {"b": b"theirs"}


def test_the_content_is_synced_before_it_has_its_name_and_the_folders_too(tmp_path, monkeypatch):
    path, synced = tmp_path / "new" / "file", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor).st_ino, path.exists())))
    write_atomically(path, b"data")
    assert synced == [(tmp_path.stat().st_ino, False), (path.stat().st_ino, False), (path.parent.stat().st_ino, True)]


def test_a_replaced_file_keeps_its_permissions_and_the_link_to_it(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("before")
    real.chmod(0o640)
    link.symlink_to("real")
    write_output(link, "é\n", overwrite=True)
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == ("é\n".encode(), 0o640)
    write_atomically(real, b"secret", private=True)
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_a_file_that_root_replaces_keeps_its_owner(tmp_path):
    (path := tmp_path / "file").touch()
    try:
        os.chown(path, 1234, 5678)
    except OSError:
        pytest.skip("only root can give a file away")
    write_atomically(path, b"after")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize(("locked", "problem"), [("file", "Permission denied"), ("", "its folder cannot be written")])
def test_what_is_read_only_is_not_changed(tmp_path, monkeypatch, locked, problem):
    (path := tmp_path / "file").write_text("before")
    (tmp_path / locked).chmod(0o555)
    if os.access(tmp_path / locked, os.W_OK):  # Root may write anything.
        monkeypatch.setattr(os, "access", lambda name, _: name != tmp_path / locked)
    with pytest.raises(WriteError, match=problem):
        write_output(path, "after", overwrite=True)
    assert contents(tmp_path) == {"file": b"before"}


@pytest.mark.parametrize("hard_links", [True, False])
def test_one_of_many_writers_makes_a_new_file(tmp_path, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda n: write_atomically(tmp_path / "file", b"%d" % n, replace=False), range(8)))
    assert made.count(True) == 1
    assert contents(tmp_path) == {"file": b"%d" % made.index(True)}


def test_on_windows_a_replacement_waits_for_readers_but_not_for_ever(tmp_path, monkeypatch):
    attempts = iter([refuse, refuse, os.replace])
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(os, "replace", lambda *paths: next(attempts, refuse)(*paths))
    write_atomically(tmp_path / "file", b"first")
    monkeypatch.setattr(atomic, "_WAIT_FOR_READERS_SECONDS", 0.05)
    with pytest.raises(WriteError):
        write_atomically(tmp_path / "file", b"second")
    assert contents(tmp_path) == {"file": b"first"}


def test_on_windows_a_reader_waits_while_the_file_is_replaced(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"data")
    attempts = iter([refuse, Path.open])
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(Path, "open", lambda *arguments: next(attempts)(*arguments))
    assert read_bytes(tmp_path / "file") == b"data"


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_output(pipe, overwrite=True)
    with ThreadPoolExecutor(1) as reader:
        read = reader.submit(pipe.read_bytes)
        write_output(pipe, "data", overwrite=True)
        assert read.result() == b"data"
    assert pipe.is_fifo()
    assert atomic.is_stream(Path(os.devnull))


def test_standard_output_that_is_a_file_is_written_in_place(tmp_path):
    program = "import pathlib, crayonrails.system.atomic as a; a.write_atomically(pathlib.Path('/dev/stdout'), b'data')"
    with (tmp_path / "out").open("w+b") as out:
        subprocess.run([sys.executable, "-c", program], stdout=out, check=True)
        assert out.read() == b"data"


@pytest.mark.parametrize(
    ("name", "overwrite", "problem"),
    [
        ("file", False, "the file exists"),
        ("missing/file", False, "No such file"),
        ("file/file", True, "Not a directory"),
        (".", True, "Is a directory"),
        ("x" * 300, True, "File name too long"),
    ],
    ids=["exists", "no folder", "under a file", "folder", "long name"],
)
def test_the_check_fails_as_the_write_would(tmp_path, name, overwrite, problem):
    (tmp_path / "file").write_text("before")
    check_output(tmp_path / "file", overwrite=True)
    check_output(tmp_path / "other", overwrite=False)
    with pytest.raises(WriteError, match=problem):
        check_output(tmp_path / name, overwrite)
    with pytest.raises(WriteError, match=problem):
        write_output(tmp_path / name, "after", overwrite=overwrite)
    assert contents(tmp_path) == {"file": b"before"}
