"""The planners do not strand themselves, and use each rule that is on."""

import msgspec
import pytest

from agent.tours.trains import upgrade_path
from crayonrails import events, load_board
from crayonrails.actions import Backtrack, Discard
from crayonrails.boardfile import Flood
from crayonrails.bot import find_bot
from crayonrails.hexgrid import within
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.rules import Train
from tests.agent.seats import PLANNERS, Seated, delivered, game_with, only
from tests.staging import ALPHA, MIDWAY, lay, of_kind, river, terrain, tiny_board

every_planner = pytest.mark.parametrize("name", PLANNERS)
FLOODS = {"crossings": (river("Wide", 5),), "events": (Flood("The Wide floods", "Wide"),)}
SLOW = {"trains": [Train("Slow", 2, 3)]}
CHAIN = [Train("A", 2, 9, ("B",)), Train("B", 3, 9, ("C",)), Train("C", 3, 20)]


def played(names, seed, **rules):
    match = Match.begin(load_board("north-america", rules), [Seat(f"p{n}", name) for n, name in enumerate(names)], seed)
    drivers = play_out(match, [find_bot(name).create(seed, seat) for seat, name in enumerate(names)])
    assert not any(match.refused_actions) and not any(driver.failure for driver in drivers)
    return match.game.position


@every_planner
@pytest.mark.parametrize(("players", "cash", "city"), [(2, 2, "Gamma"), (2, 3, "Beta"), (1, 2, "Beta")])
def test_among_rivals_no_tour_is_begun_that_a_flood_would_strand(name, players, cash, city):
    """The bridge on the way to Beta costs 3."""
    demands = only("Coal", "Beta", 60)[0], *only("Coal", "Gamma", 12)[1:]
    game = game_with([demands], cash=cash, at=ALPHA, loads=["Coal"], players=players, **FLOODS)
    lay(game, 0, (2, 3), (2, 7))
    lay(game, 0, (3, 2), (3, 0), (9, 0), (9, 2), (11, 2))
    game.position.turn.steps_left = 1
    assert delivered(Seated(game, name).play_until()) == [("Coal", city)]


@every_planner
def test_a_tour_is_made_without_the_reserve_if_there_is_no_other(name):
    game = game_with([only("Coal", "Beta", 30)], cash=0, at=ALPHA, loads=["Coal"], players=2, **FLOODS)
    lay(game, 0, (3, 2), (3, 0), (15, 0), (15, 2), (13, 2))
    seat = Seated(game, name)
    assert delivered(seat.play_until()) == [("Coal", "Beta")]
    assert Discard() not in seat.actions


@every_planner
def test_with_no_cash_the_train_keeps_to_its_track_past_a_section_that_would_be_shorter(name):
    game = game_with([only("Fish", "Beta", 30)], cash=0, at=MIDWAY, loads=["Fish"])
    lay(game, 0, MIDWAY, (10, 2), (10, 3), (11, 3))
    seat = Seated(game, name)
    assert delivered(seat.play_turn()) == [("Fish", "Beta")]


@every_planner
def test_a_delivery_that_cash_cannot_reach_is_made_on_a_loan(name):
    game = game_with([only("Coal", "Midway", 30)], cash=0, at=ALPHA, loads=["Coal"], rules={"borrowing": True})
    found = Seated(game, name).play_until()
    assert sum(event.amount for event in of_kind(found, events.Borrowed)) == 6
    assert (game.position.players[0].cash, game.position.players[0].debt) == (18, 0)


@every_planner
def test_rent_is_paid_with_a_loan(name):
    rules = {"borrowing": True}
    game = game_with([only("Coal", "Beta", 30)], cash=0, at=ALPHA, loads=["Coal"], players=2, rules=rules)
    lay(game, 1, (3, 2), (11, 2))
    game.position.players[0].debt = 30
    found = Seated(game, name).play_until()
    assert [event.amount for event in of_kind(found, events.Borrowed)] == [4]


@every_planner
def test_nothing_is_borrowed_while_cash_will_do(name):
    game = game_with([only("Coal", "Midway", 30)], cash=6, at=ALPHA, loads=["Coal"], rules={"borrowing": True})
    assert not of_kind(Seated(game, name).play_until(), events.Borrowed)


def test_a_game_that_starts_with_no_cash_is_won_on_loans():
    assert played(["swift"], 1, borrowing=True, start_cash=0).winner == 0


@every_planner
@pytest.mark.parametrize("cash", [0, 30])
def test_a_train_at_a_dead_end_turns_round_by_backtracking(name, cash):
    parts = {"rules": {"backtracking": True}, "terrain": terrain(dict.fromkeys(within([(5, 2)], 3), "A"))}
    game = game_with([only("Fish", "Alpha", 30)], cash=cash, at=(5, 2), loads=["Fish"], **parts)
    lay(game, 0, (3, 2), (5, 2))
    game.position.players[0].came_from, game.position.players[0].train = (4, 2), "Superfreight"
    seat = Seated(game, name)
    assert delivered(seat.play_until(most_turns=2)) == [("Fish", "Alpha")]
    assert seat.actions[0] == Backtrack()


@pytest.mark.parametrize("name", [*PLANNERS, "neural", "rulebook"])
def test_an_upgrade_that_only_adds_room_is_bought_on_the_way_to_a_faster_train(name):
    position = played([name], 0, trains=msgspec.to_builtins(CHAIN), turn_limit=40)
    assert position.players[0].train == "C"


@pytest.mark.parametrize(
    ("trains", "bought"),
    [
        (None, ["Fast Freight"]),
        (CHAIN, ["B", "C"]),
        ([Train("A", 2, 9, ("Little", "B")), Train("Little", 2, 10), *CHAIN[1:]], ["B", "C"]),
        ([*CHAIN[:2], Train("C", 3, 10)], []),
        ([Train("A", 2, 9, (), ("B",)), Train("B", 2, 12)], ["B"]),
        ([Train("A", 2, 9, (), ("B",)), Train("B", 1, 12)], []),
    ],
)
def test_the_way_to_a_faster_train_is_taken_if_it_saves_more_than_it_costs(trains, bought):
    board = tiny_board(rules={"trains": trains} if trains else {})
    assert [train.name for train in upgrade_path(board, board.rules.trains[0])] == bought


def test_the_table_of_four_in_which_a_flood_stranded_a_player():
    assert min(player.cash for player in played(["swift"] * 4, 292).players) > 50


@every_planner
def test_a_player_with_cash_tries_three_new_hands_before_a_tour_that_leaves_no_reserve(name):
    """The only way within the cash is a rival's line over two bridges."""
    hand, alps = [only("Coal", "Beta", 60)] * 3, terrain(dict.fromkeys(within([(7, 5)], 20), "A"))
    parts = {"crossings": (river("Wide", 5), river("Wide", 8)), "events": FLOODS["events"], "terrain": alps}
    game = game_with(hand, hand * 4, cash=22, at=ALPHA, loads=["Coal"], players=2, rules=SLOW, **parts)
    lay(game, 1, (3, 2), (11, 2))
    seat = Seated(game, name)
    assert delivered(seat.play_until()) == [("Coal", "Beta")]
    assert seat.actions.count(Discard()) == 3
