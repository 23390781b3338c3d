"""The planners and the kit's routes under R56."""

import pytest

from benchmarks.blockers import Ringer
from crayonrails import load_board
from crayonrails.bot import find_bot, seat_bot
from crayonrails.events import Built
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from tests.agent.seats import PLANNERS, Seated, delivered, game_with, only, view_of
from tests.staging import ALPHA, edges_east_of, lay

GAP, OWN_CROSSING = ((9, 2), (10, 2)), ((9, 10), (10, 10))


def with_one_gap(**rules):
    """A resigned player's wall. Seat 0 is through it far from Beta, and the gap beside Beta is seat 1's last way."""
    game = game_with([only("Coal", "Beta", 60)], cash=60, at=ALPHA, loads=["Coal"], players=3, rules=rules)
    game.position.players[2].resigned = True
    for edge in set(edges_east_of(9)) - {GAP}:
        game.track.record(Built(0 if edge == OWN_CROSSING else 2, edge, 0))
    lay(game, 0, (3, 2), (9, 2))
    return game


@pytest.mark.parametrize("name", [*PLANNERS, "champion", "hpa", "waypoints"])
def test_a_planner_goes_round_a_rivals_last_gap(name):
    game = with_one_gap()
    assert delivered(Seated(game, name).play_until(most_turns=8)) == [("Coal", "Beta")]
    assert GAP not in game.track.owner


@pytest.mark.parametrize(("rule", "crossing"), [("path", OWN_CROSSING), ("section", GAP)])
def test_a_route_goes_round_a_rivals_last_gap(rule, crossing):
    route = view_of(with_one_gap(right_of_access=rule), 0).route("Beta")
    assert set(crossing) <= set(route.path)


@pytest.mark.parametrize(("rule", "least", "most"), [("path", 3, 4), ("section", 0, 1)])
def test_rings_round_majors_decide_games_only_under_section(rule, least, most):
    board, wins = load_board("north-america", {"right_of_access": rule, "turn_limit": 80}), 0
    for seed in range(4):
        match = Match.begin(board, [Seat("swift", "swift"), Seat("ringer", "ringer")], seed)
        play_out(match, [find_bot("swift").create(seed, 0), seat_bot(Ringer(), seed, 1)])
        assert match.refused_actions == [0, 0]
        wins += match.game.position.winner == 0
    assert least <= wins <= most
