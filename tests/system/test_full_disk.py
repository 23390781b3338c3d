"""Commands that find the disk full say so in one line, change nothing, and work once there is room."""

import shutil
from pathlib import Path

import pytest

from tests.staging import run_command

LOG = Path(__file__).parents[1] / "logs" / "format-1.jsonl"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "map old.json --new-cards --out old.json --force",
        "map old.json --svg new.svg",
        "map old.json --decks . --count 2 --out new.json --force",
        "replay game.jsonl --html old.json --force",
        "rulebook new second",
        "rulebook export book old.json --force",
    ],
)
def test_a_command_on_a_full_disk_changes_nothing(capsys, monkeypatch, disk, line):
    folder, full = disk
    monkeypatch.chdir(folder)
    shutil.copy(LOG, "game.jsonl")
    Path("1.json").write_text("an older deck")
    assert run_command(capsys, "map", "simple", "--out", "old.json")[0] == 0
    assert run_command(capsys, "rulebook", "new", "book")[0] == 0
    before = contents(folder)
    with full():
        status, _, err = run_command(capsys, *line.split())
    assert (status, err.count("\n")) == (1, 1)
    assert err.endswith((": File too large\n", ": No space left on device\n"))
    assert contents(folder) == before
    assert run_command(capsys, *line.split())[0] == 0
    assert contents(folder) != before


def test_no_deck_is_written_if_a_later_output_cannot_be(capsys, tmp_path):
    (tmp_path / "file").touch()
    status, _, err = run_command(
        capsys, "map", "simple", "--decks", tmp_path, "--out", tmp_path / "file" / "board.json"
    )
    assert (status, err) == (1, f"error: {tmp_path / 'file'}: Not a directory\n")
    assert list(contents(tmp_path)) == [tmp_path / "file"]


def test_an_output_that_is_a_loop_of_links_is_one_line(capsys, tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    status, _, err = run_command(capsys, "map", "simple", "--out", loop, "--force")
    assert (status, err) == (1, f"error: {loop}: Too many levels of symbolic links\n")
