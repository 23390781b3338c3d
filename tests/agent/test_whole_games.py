import random

import pytest

from crayonrails import load_board
from crayonrails.arena import Arena, named_entrants, schedule
from tests.agent.seats import PLANNERS
from tests.staging import shared_file


def played(board, names, games, seed=0):
    with Arena(0) as arena:
        records = arena.play(schedule(board, named_entrants(names), games, seed))
    for record in records:
        assert record.won_by_play
        assert [(player.refused_actions, player.failure) for player in record.players] == [(0, None)] * len(names)
    return records


@pytest.mark.parametrize("players", range(1, 7))
@pytest.mark.parametrize("name", ["north-america", "simple", "generated:2", "generated:3:36x36"])
def test_every_game_has_a_winner_and_no_refused_action(name, players):
    names = random.Random(f"{name}{players}").choices(PLANNERS, k=players)
    assert len(played(load_board(name), names, 2)) == 2


@pytest.mark.parametrize(
    "rule",
    [
        {"fast_game": True},
        {"borrowing": True},
        {"backtracking": True},
        {"sudden_death": True},
        {"honeymoon": True},
        {"major_city_radius": 0},
        {"open_hands": False, "ferry_rental": False, "ferry_step": True, "half_rate_rounding": "down"},
        {"majors_to_win": 7},
        {"start_cash": 20},
    ],
    ids=lambda rule: next(iter(rule)),
)
def test_the_planners_live_with_other_rules(rule):
    assert len(played(load_board("generated:2", rule), ["swift", "classic"], 2)) == 2


def test_the_peers_board_is_won():
    records = played(load_board(shared_file("peer/board.json")), ["swift"], 20)
    assert sum(record.turns for record in records) / 20 < 60


@pytest.mark.parametrize(("stronger", "weaker", "least"), [("swift", "classic", 34), ("classic", "greedy", 24)])
def test_the_bots_rank_as_they_should(stronger, weaker, least):
    records = played(load_board("north-america", {"events": False}), [stronger, weaker], 40)
    assert sum(record.winner == stronger for record in records) >= least
