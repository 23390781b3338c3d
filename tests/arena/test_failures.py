"""A bot's failure costs it the game and nothing more."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from crayonrails import BadInput
from crayonrails.arena import Arena, Entrant, named_entrants, schedule
from tests.arena.bots import DiesOnce, Idle
from tests.arena.support import ROOT, SMALL, bot, run_apart
from tests.staging import tiny_board

BOARD = tiny_board(rules={"turn_limit": 5})
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture(scope="module")
def arena():
    with Arena(workers=1) as arena:
        yield arena


@pytest.mark.parametrize(
    ("name", "turns", "words"),
    [
        ("Raises", 3, ["in act", "ZeroDivisionError"]),
        ("RaisesOddly", 1, ["in act", r"ValueError: \udce9"]),
        ("Unbuildable", 1, ["in __init__", "no such setting"]),
        ("Exits", 3, ["status 7", "in act"]),
        ("ExitsWhenMade", 1, ["status 7", "in __init__"]),
        pytest.param("Segfaults", 1, ["status -11", "in act"], marks=posix),
    ],
)
def test_the_culprit_forfeits_with_its_own_traceback(arena, name, turns, words):
    (record,) = arena.play(schedule(BOARD, named_entrants([bot("Idle"), bot(name)]), 1))
    innocent, culprit = record.players
    assert (record.winner, record.turns, innocent.failure) == ("Idle", turns, None)
    assert (culprit.cause, culprit.place) == ("error", 2)
    assert all(word in culprit.failure for word in words)
    assert culprit.failure.count('File "') == culprit.failure.count("bots.py") == 1


@pytest.mark.parametrize("name", ["Stalls", "StallsInC"])
def test_a_stalled_bot_forfeits(name):
    with Arena(workers=1, stall_seconds=1) as arena:
        (record,) = arena.play(schedule(BOARD, named_entrants([bot(name)]), 1))
    assert "no action in 1 s" in record.players[0].failure
    assert record.players[0].cause == "clock"
    assert "in act" in record.players[0].failure


@pytest.mark.parametrize("seconds", [3, float("inf")])
def test_the_stall_limit_is_for_one_action_and_not_the_game(seconds):
    board = tiny_board(rules={"turn_limit": 12})
    with Arena(workers=1, stall_seconds=seconds) as arena:
        (record,) = arena.play(schedule(board, named_entrants([bot("Slow")]), 1))
    assert (record.ending, record.players[0].failure) == ("turn_limit", None)


def test_a_bot_may_start_processes(arena):
    (record,) = arena.play(schedule(BOARD, named_entrants([bot("HasChildren")]), 1))
    assert record.players[0].failure is None


def test_a_bot_that_does_not_pickle_is_bad_input_and_spoils_no_later_game(arena):
    board = tiny_board(rules={"turn_limit": 2})
    with pytest.raises(BadInput, match=r"cannot be sent to a worker: .*lambda"):
        arena.play(schedule(board, [Entrant("local", lambda: Idle())], 1))
    assert arena.play(schedule(board, [Entrant("idle", Idle)], 1))[0].turns == 2


def test_an_arena_that_is_never_closed_lets_its_program_end_and_leaves_no_file(tmp_path):
    script = f"""
from crayonrails import load_board
from crayonrails.arena import Arena, named_entrants, schedule
arena = Arena(1)
arena.play(schedule(load_board("simple"), named_entrants([{bot("Idle")!r}]), 1))
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert not list(tmp_path.iterdir())


def test_the_traceback_is_the_bots_own_where_the_kit_has_an_accent_in_its_path(tmp_path):
    shutil.copytree(ROOT / "crayonrails", tmp_path / "Åse" / "crayonrails")
    script = "from crayonrails.cli.arena import arena; arena()"
    command = [sys.executable, "-c", script, "--map", "simple", "--bots", bot("Exits"), "--games", "1", "--json"]
    (game,) = json.loads(subprocess.check_output(command, cwd=tmp_path / "Åse"))["results"]
    assert game["players"][0]["failure"].count('File "') == 1


def test_one_death_of_a_worker_is_held_against_nobody(arena, tmp_path):
    (record,) = arena.play(schedule(BOARD, [Entrant("unlucky", partial(DiesOnce, tmp_path / "died"))], 1))
    assert (tmp_path / "died").exists()
    assert (record.ending, record.players[0].failure) == ("turn_limit", None)


def test_a_worker_tells_many_boards_apart(arena):
    boards = [tiny_board(rules={"turn_limit": limit}) for limit in range(1, 21)]
    order = [*boards, *boards[::-1]]
    records = arena.play([schedule(board, [Entrant("idle", Idle)], 1)[0] for board in order])
    assert [record.turns for record in records] == [board.rules.turn_limit for board in order]


def test_by_default_a_small_run_survives_a_crash_and_keeps_its_json_clean():
    bots = ",".join(map(bot, ["Chatty", "Exits"]))
    done = run_apart("arena", "--map", SMALL, "--bots", bots, "--games", 2, "--json")
    assert [(row["wins"], row["forfeits"]) for row in json.loads(done.stdout)["bots"]] == [(2, 0), (0, 2)]
    assert "chatter" in done.stderr
    assert done.stderr.count("Exits forfeits game") == 1
