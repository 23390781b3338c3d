import json
import re

import pytest

from crayonrails.board import Board
from crayonrails.errors import BadInput
from crayonrails.rules import Rules, parse_overrides
from tests.staging import run_command, tiny_board, tiny_file


def test_it_prints_every_rule_and_the_trains(capsys):
    status, out, _ = run_command(capsys, "rules", "--rule", "fast_game=true")
    assert status == 0
    assert all(key in out for key in Rules.__struct_fields__ if key != "trains")
    assert re.search(r"start_cash +70\n", out)
    assert re.search(r"Fast Freight +2 +16 +Superfreight +Heavy Freight", out)


def test_json_holds_the_boards_rules_under_the_games(capsys):
    _, out, _ = run_command(capsys, "rules", "--map", "simple", "--rule", "cash_to_win=100", "--json")
    rules = json.loads(out)
    assert list(rules) == list(Rules.__struct_fields__)
    assert (rules["cash_to_win"], [train["loads"] for train in rules["trains"]]) == (100, [1, 3])


@pytest.mark.parametrize(
    ("setting", "overrides"),
    [
        ("Fast-Game = True", {"fast_game": True}),
        ("events=off", {"events": False}),
        ("borrowing=yes", {"borrowing": True}),
        ("events=0", {"events": False}),
        ("half_rate_rounding=DOWN", {"half_rate_rounding": "down"}),
        ("start_cash= 60", {"start_cash": 60}),
    ],
)
def test_settings_are_read_as_people_type_them(setting, overrides):
    assert parse_overrides([setting]) == overrides


def test_trains_are_given_as_json():
    overrides = parse_overrides(['trains=[{"name": "Handcar", "loads": 1, "speed": 100}]', "fast_game=true"])
    assert [train.name for train in tiny_board(rules=overrides).rules.trains] == ["Handcar"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("strat_cash=60", "did you mean 'start_cash'?"),
        ("borrowing", "write it as borrowing=VALUE, where the value is true or false"),
        ("events=maybe", "events must be true or false"),
        ("start_cash=lots", "start_cash must be a whole number from 0 to 100000"),
        ("start_cash=-1", "start_cash must be a whole number from 0 to 100000"),
        ("turn_limit=2.5", "turn_limit must be a whole number from 1 to 10000"),
        ("half_rate_rounding=nearest", "half_rate_rounding must be down or up"),
        ("majors_to_win=9", "the board has 7 major cities"),
        ("trains=[]", "trains must be a JSON list of trains"),
        ("trains=fast", "not JSON"),
        ('trains=[{"name": "A", "loads": 1, "speed": 9, "upgrades": ["B"]}]', "unknown train 'B'"),
    ],
)
def test_a_bad_setting_gets_one_line(capsys, setting, message):
    status, out, err = run_command(capsys, "rules", "--rule", setting)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_bad_rule_in_a_board_is_told_in_the_same_words():
    with pytest.raises(BadInput, match="rules: start_cash must be a whole number"):
        tiny_board(rules={"start_cash": "50"})


@pytest.mark.parametrize("given_by", ["board", "game"])
def test_two_spellings_of_one_rule_must_agree(given_by):
    def start_cash(rules):
        return (tiny_board(rules=rules) if given_by == "board" else Board(tiny_file(), rules)).rules.start_cash

    assert start_cash({"start_cash": 60, "Start Cash": 60}) == 60
    with pytest.raises(BadInput, match=r"rules: start_cash is given twice .* as 'Start Cash'"):
        start_cash({"start_cash": 60, "Start Cash": 70})


def test_a_game_settles_a_rule_that_its_board_gives_twice_as_a_log_does():
    file = tiny_file(rules={"start_cash": 60, "Start Cash": 70})
    assert Board(file, {"start_cash": 70}).rules.start_cash == 70
