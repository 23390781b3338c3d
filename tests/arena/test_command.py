import csv
import json
import subprocess
import sys
import time

import msgspec
import pytest

from crayonrails import BadInput
from tests.arena.support import COMMAND, SMALL, bot, report, run_apart, run_here, untimed, write_decks

DUEL = ("--bots", "swift,greedy", "--seed", 3, "--games", 5)


@pytest.fixture(scope="module")
def duel():
    return untimed(report(*DUEL, "--workers", 0))


def test_the_json_document():
    found = report("--bots", "swift,swift", "--games", 3)
    assert (found["games"], found["unfinished"], len(found["results"])) == (3, 0, 3)
    assert [row["name"] for row in found["bots"]] == ["swift", "swift-2"]
    for row in found["bots"]:
        turns = [game["turns"] for game in found["results"] if game["winner"] == row["name"]]
        assert (row["wins"], row["mean_turns"], row["refused_actions"]) == (len(turns), sum(turns) / len(turns), 0)
        assert row["think_seconds_per_game"] > 0


def test_unfinished_games_and_refusals_are_counted():
    found = report("--bots", bot("Careless"), "--games", 2, "--rule", "turn_limit=4", "--workers", 0)
    assert (found["unfinished"], found["bots"][0]["mean_turns"], found["bots"][0]["refused_actions"]) == (2, None, 8)


def test_workers_give_the_same_results_and_another_seed_does_not(duel):
    assert untimed(report(*DUEL, "--workers", 2)) == duel
    assert untimed(report(*DUEL, "--seed", 4))["results"] != duel["results"]


def test_the_table_says_who_beats_whom():
    text = run_here("--bots", "greedy,swift", "--seats", 1, "--games", 20, "--workers", 0).stdout
    assert "swift beats greedy" in text
    assert text.splitlines()[2].startswith("swift")


def test_any_game_can_be_played_again_for_its_log(duel, tmp_path):
    folder = tmp_path / "my logs"
    assert untimed(report(*DUEL, "--only", 4, "--logs", folder))["results"] == [duel["results"][3]]
    replayed = json.loads(run_apart("replay", folder / "game-4.jsonl", "--verify", "--json").stdout)
    assert (replayed["winner"], replayed["turns"]) == (duel["results"][3]["winner"], duel["results"][3]["turns"])
    with pytest.raises(BadInput, match="the file exists"):
        run_here(*DUEL, "--logs", folder)
    assert len(list(folder.iterdir())) == 1


def test_decks_are_dealt_in_their_own_order(tmp_path):
    cards = write_decks(tmp_path / "decks", ["2.json", "10.json"])
    found = report("--decks", tmp_path / "decks", "--logs", tmp_path)
    assert [game["deck"] for game in found["results"]] == ["2.json", "10.json"]
    header = json.loads((tmp_path / "game-2.jsonl").read_text("utf-8").splitlines()[0])
    assert [event["card"] for event in header["deal"][:3]] == json.loads(msgspec.json.encode(cards[1:4]))


def test_csv_keeps_names_as_text_and_the_plot_names_each_bot(tmp_path):
    write_decks(tmp_path / "decks", ["=1+1.json"])
    outputs = ("--csv", tmp_path / "games.csv", "--plot", tmp_path / "plot.svg")
    (game,) = report(*DUEL, "--decks", tmp_path / "decks", *outputs)["results"]
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text("utf-8").splitlines()))
    assert [(row["deck"], row["bot"]) for row in rows] == [("'=1+1.json", "swift"), ("'=1+1.json", "greedy")]
    assert [row["bot"] for row in rows if row["won"] == "1"] == [game["winner"]]
    assert all(word in (tmp_path / "plot.svg").read_text("utf-8") for word in ("swift", "greedy", "rating"))


def test_a_killed_run_resumes_without_playing_a_game_twice(duel, tmp_path):
    journal = tmp_path / "run.jsonl"
    arguments = ["arena", "--map", SMALL, *DUEL[:-2], "--games", 9999, "--workers", 0, "--resume", journal]
    with subprocess.Popen([*COMMAND, *map(str, arguments)]) as process:
        while process.poll() is None and (not journal.exists() or journal.read_bytes().count(b"\n") < 4):
            time.sleep(0.02)
        process.kill()
    lines = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(lines[:3]) + lines[3][:20])
    assert untimed(report(*DUEL, "--resume", journal)) == duel
    after = journal.read_bytes().splitlines(keepends=True)
    assert after[:3] == lines[:3]
    assert sorted(json.loads(line)["game"] for line in after[1:]) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        pytest.param(lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"), 2, id="saved by an editor"),
        pytest.param(lambda data: data.partition(b"\n")[0], 0, id="only a header, with no line ending"),
    ],
)
def test_an_edited_journal_resumes(tmp_path, edit, kept):
    run = ("--bots", bot("Idle"), "--workers", 0, "--resume", journal := tmp_path / "run.jsonl")
    first = report(*run, "--games", 2)["results"]
    journal.write_bytes(edit(journal.read_bytes()))
    second = report(*run, "--games", 3)["results"]
    assert second[:kept] == first[:kept]
    assert report(*run, "--games", 3)["results"] == second


def test_resuming_refuses_other_settings_and_other_files(tmp_path):
    journal = tmp_path / "run.jsonl"
    report("--games", 1, "--resume", journal)
    with pytest.raises(BadInput, match="different --seed"):
        run_here("--seed", 1, "--resume", journal)
    journal.write_text("my notes")
    with pytest.raises(BadInput, match="not an arena's journal"):
        run_here("--resume", journal)
    assert journal.read_text() == "my notes"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--bots", "swfit"], "did you mean 'swift'"),
        (["--bots", " , "], "at least one bot"),
        (["--bots", "swift," * 7], "at most 6 seats"),
        (["--seats", 2], "2 seats need 2 bots"),
        (["--rule", "honeymoon=true"], "R54"),
        (["--decks", "nowhere"], "nowhere"),
        (["--games", 2, "--only", 3], "last game is number 2"),
        (["--csv", __file__], "the file exists"),
        (["--csv", "same", "--resume", "same"], "a file of their own"),
        (["--plot", "plot.txt"], "ends in .svg"),
        (["--scheduler", "tcp://127.0.0.1:1", "--workers", 2], "leave out --workers"),
    ],
)
def test_bad_input_stops_the_run_before_any_game(arguments, words, tmp_path):
    with pytest.raises(BadInput, match=words):
        run_here(*arguments, "--logs", tmp_path / "logs")
    assert not list(tmp_path.iterdir())


def test_a_small_solo_run_loads_no_heavy_library_and_starts_no_worker():
    script = f"""
import sys
from crayonrails.pool.worker import LocalWorkers
from crayonrails.cli.arena import arena
del LocalWorkers.submit
arena(["--map", "{SMALL}", "--games", "1"], standalone_mode=False)
assert not sys.modules.keys() & {{"choix", "scipy.stats", "matplotlib", "distributed"}}
"""
    subprocess.run([sys.executable, "-c", script], check=True)
