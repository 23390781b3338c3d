"""The arena's files are whole or absent, and hold plain text."""

import csv
import os
import sys

import pytest

from crayonrails import BadInput
from tests.arena.support import bot, report, run_here, untimed, write_decks
from tests.disks import file_size_limit, filled, small_disk

QUICK = ("--bots", bot("Idle"), "--rule", "turn_limit=3", "--workers", 0)


@pytest.mark.parametrize(
    "damage",
    [lambda log: b"", lambda log: log[:100], lambda log: log[:-20], lambda log: log[: log.index(b"\n") + 1]],
    ids=["empty", "cut in the header", "cut in the last line", "only a header"],
)
def test_resuming_writes_a_damaged_log_again(tmp_path, damage):
    run = (*QUICK, "--games", 2, "--logs", tmp_path, "--resume", tmp_path / "journal")
    report(*run)
    whole = (log := tmp_path / "game-2.jsonl").read_bytes()
    log.write_bytes(damage(whole))
    assert "1 played, 1 to play" in run_here(*run).stderr
    assert log.read_bytes() == whole


def test_resuming_neither_accepts_nor_replaces_the_log_of_another_game(tmp_path):
    run = (*QUICK, "--games", 1, "--resume", tmp_path / "journal")
    report(*run)
    report(*QUICK, "--games", 1, "--seed", 9, "--logs", tmp_path)
    with pytest.raises(BadInput, match=r"game-1\.jsonl: the file exists"):
        run_here(*run, "--logs", tmp_path)


def test_a_log_that_does_not_fit_is_not_left_half_written(tmp_path):
    run = (*QUICK, "--games", 1, "--logs", tmp_path / "logs", "--resume", tmp_path / "journal")
    with pytest.raises(BadInput, match=r"game-1\.jsonl: File too large"), file_size_limit(4096):
        run_here(*run)
    assert not list((tmp_path / "logs").iterdir())
    report(*run)
    assert (tmp_path / "logs" / "game-1.jsonl").stat().st_size > 4096


@pytest.mark.parametrize(("option", "name"), [("--csv", "games.csv"), ("--plot", "plot.svg")])
def test_an_output_that_does_not_fit_leaves_the_old_one(tmp_path, option, name):
    run = (*QUICK, "--games", 100, option, tmp_path / name, "--force")
    run_here(*run, "--seed", 1)
    before = (tmp_path / name).read_bytes()
    with pytest.raises(BadInput, match=f"{name}: File too large"), file_size_limit(2048):
        run_here(*run)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_journal_survives_a_full_disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        run = (*QUICK, "--resume", disk / "journal")
        report(*run, "--games", 2)
        with filled(disk), pytest.raises(BadInput, match="journal: No space left"):
            run_here(*run, "--games", 60)
        assert (disk / "journal").read_bytes().endswith(b"}\n")
        assert untimed(report(*run, "--games", 60)) == untimed(report(*QUICK, "--games", 60))


def test_a_game_whose_line_a_power_cut_zeroed_is_played_again(tmp_path):
    run = (*QUICK, "--games", 3, "--resume", journal := tmp_path / "journal")
    whole = untimed(report(*run))
    *earlier, last = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(earlier) + bytes(40) + last[40:])
    assert untimed(report(*run)) == whole
    assert "3 played, 0 to play" in run_here(*run).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_decks_name_is_plain_text(tmp_path):
    write_decks(tmp_path / "decks", [os.fsdecode(b"K\xf6ln.json"), "Zürich.json", "red\x1b[31m\n.json"])
    outputs = ("--csv", tmp_path / "games.csv", "--resume", tmp_path / "journal")
    found = report(*QUICK, "--decks", tmp_path / "decks", *outputs)
    rows = csv.DictReader((tmp_path / "games.csv").read_text("utf-8").splitlines())
    names = [r"K\xf6ln.json", "Zürich.json", r"red\x1b[31m\n.json"]
    assert [row["deck"] for row in rows] == [game["deck"] for game in found["results"]] == names
