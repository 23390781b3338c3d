import json

import pytest

from crayonrails.events import Crossed, RentPaid, WashedOut
from crayonrails.log import read_log
from crayonrails.replay import Replay
from tests.logs.scripted import SAMPLE, on_the_table, play_scripted_game
from tests.staging import run_command


def test_every_replayed_position_equals_the_live_one(tmp_path):
    live = play_scripted_game(tmp_path / "game.jsonl")
    log = read_log(tmp_path / "game.jsonl")
    assert {Crossed, RentPaid, WashedOut} <= {type(event) for _, entry in log.entries for event in entry.events}
    replay = Replay(log)
    assert [on_the_table(replay.match.game) for _ in replay.steps()] == live


def test_a_log_of_format_1_always_opens_and_verifies(capsys):
    status, out, err = run_command(capsys, "replay", SAMPLE, "--verify", "--json")
    result = json.loads(out)
    assert (status, result["winner"], result["turns"]) == (0, "Åse", 5)
    assert [(p["name"], p["bot"], p["cash"], p["refused_actions"]) for p in result["players"]] == [
        ("Åse", "script", 114, 0),
        ("Łukasz", "script", 53, 1),
    ]
    assert "25 actions" in err


def test_the_game_is_told_turn_by_turn(capsys):
    status, out, _ = run_command(capsys, "replay", SAMPLE)
    told = out.splitlines()
    assert (status, told[0], told[11]) == (0, "Åse, Łukasz on tiny", "Åse wins in 5 turns.")
    assert told[3:5] == ["Turn 2, Łukasz: is refused place Alpha (R7). Cash 45.", "Turn 2, Åse: passes. Cash 33."]
    assert (
        told[8] == "Turn 4, Łukasz: discards the hand, draws the event The Long floods, which takes 2 bridges. Cash 53."
    )
    assert told[10].startswith("Turn 5, Łukasz: loses the turn, loses the Coal")


def test_a_turn_that_the_log_does_not_finish_is_told(capsys, saved, sample_lines):
    _, out, _ = run_command(capsys, "replay", saved(sample_lines[:2]))
    assert out.splitlines()[1:3] == [
        "Turn 1, Åse: builds 4 sections to Midway for 8. Cash 42.",
        "The game is unfinished, at turn 1.",
    ]


def test_a_name_cannot_forge_a_line_or_steer_the_terminal(capsys, saved, sample_lines):
    sample_lines[0] = sample_lines[0].replace("Åse", r"A\nB\u001b[2J")
    _, out, _ = run_command(capsys, "replay", saved(sample_lines))
    assert out.splitlines()[0] == r"A B\x1b[2J, Łukasz on tiny"


@pytest.mark.parametrize(
    ("number", "old", "new", "message"),
    [
        (24, '"payout":77', '"payout":78', "where the referee gives"),
        (2, '"price":8', '"price":7', "where the referee gives"),
        (2, '"seat":0,"action"', '"seat":1,"action"', "the referee refuses this action (R8"),
        (2, '"seat":0,"action"', '"seat":5,"action"', "no seat 5"),
        (7, '"code":"opening"', '"code":"strike"', "the referee refuses this action (R7"),
        (7, '"type":"place","at":[2,2]', '"type":"end_turn"', "the referee allows it"),
        (18, '"payout":15', '"payout":10', "is not in the deck"),
        (23, '"type":"drew"', '"type":"discarded"', "the log shows none"),
        (26, '"winner":0', '"winner":1', "where the referee gives"),
        (1, '"payout":23', '"payout":99', "the header was changed"),
        (1, "Łukasz", "Lukas", "the header was changed"),
    ],
)
def test_verify_names_the_changed_line(capsys, saved, sample_lines, number, old, new, message):
    assert old in sample_lines[number - 1]
    sample_lines[number - 1] = sample_lines[number - 1].replace(old, new)
    status, out, err = run_command(capsys, "replay", saved(sample_lines), "--verify", "--json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert f"game.jsonl: line {number}: " in err
    assert message in err


def test_verify_notices_a_missing_line_and_a_line_after_the_end(capsys, saved, sample_lines):
    assert "line 4: " in run_command(capsys, "replay", saved(sample_lines[:3] + sample_lines[4:]), "--verify")[2]
    assert "line 27: " in run_command(capsys, "replay", saved(sample_lines + sample_lines[-1:]), "--verify")[2]
