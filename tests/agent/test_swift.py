import pytest

from crayonrails import events
from crayonrails.actions import Move
from crayonrails.boardfile import Area, DockStrike, Flood, Snow
from crayonrails.position import ActiveEvent
from tests.agent.seats import PLANNERS, Seated, only
from tests.agent.test_known_faults import delivered, game_with
from tests.staging import ALPHA, GAMMA, MIDWAY, ROWS, lay, of_kind, play, river, terrain


def test_it_rents_a_line_that_would_be_dear_to_match():
    alps = terrain({(col, row): "A" for col in range(5, 10) for row in range(ROWS)})
    game = game_with([only("Coal", "Beta", 50)], cash=60, at=ALPHA, loads=["Coal"], players=2, terrain=alps)
    lay(game, 1, (3, 2), (11, 2))
    found = Seated(game).play_until()
    assert [event.amount for event in of_kind(found, events.RentPaid)] == [4]
    assert not of_kind(found, events.Built)


def test_it_goes_round_a_single_section_rather_than_rent_it():
    game = game_with([only("Coal", "Beta", 50)], cash=60, at=ALPHA, loads=["Coal"], players=2)
    lay(game, 0, (3, 2), (9, 2))
    lay(game, 1, (9, 2), (10, 2))
    lay(game, 0, (10, 2), (11, 2))
    found = Seated(game).play_until()
    assert not of_kind(found, events.RentPaid)
    assert sum(event.price for event in of_kind(found, events.Built)) < 4


def test_it_enters_a_major_by_building_outwards():
    game = game_with([only("Coal", "Beta", 50)], cash=60, at=ALPHA, loads=["Coal"])
    lay(game, 0, (3, 2), (9, 2))
    assert sum(event.price for event in of_kind(Seated(game).play_until(), events.Built)) == 2


@pytest.mark.parametrize("name", PLANNERS)
def test_with_the_cash_to_win_it_joins_the_majors_at_once(name):
    game = game_with([only("Coal", "Midway", 40)], cash=265, at=ALPHA, rules={"majors_to_win": 3})
    lay(game, 0, (3, 2), (11, 2))
    Seated(game, name).play_turn()
    assert (game.position.winner, game.position.round) == (0, 3)


def test_it_joins_the_majors_on_the_way_to_the_winning_delivery():
    game = game_with([only("Wine", "Alpha", 40)], cash=230, at=ALPHA, rules={"majors_to_win": 3})
    lay(game, 0, (3, 2), (11, 2))
    seat = Seated(game)
    assert of_kind(seat.play_until(), events.Built)
    assert game.position.winner == 0


@pytest.mark.parametrize(("cash", "turns"), [(228, 2), (210, 3)])
def test_cash_beyond_the_goal_buys_a_shortcut_to_the_winning_delivery(cash, turns):
    hills = terrain({(col, row): "^" for col in range(4, 11) for row in range(ROWS)})
    hand = [only("Coal", "Beta", 40)]
    game = game_with(hand, cash=cash, at=ALPHA, loads=["Coal"], rules={"majors_to_win": 2}, terrain=hills)
    lay(game, 0, (3, 2), (5, 9), (10, 9), (11, 2))
    first = game.position.round
    Seated(game).play_until()
    assert (game.position.winner, game.position.round - first + 1) == (0, turns)


@pytest.mark.parametrize("cash", [0, 40])
def test_a_train_facing_the_wrong_way_turns_legally(cash):
    game = game_with([only("Fish", "Alpha", 40)], cash=cash, at=(3, 2), loads=["Fish"])
    lay(game, 0, (3, 2), MIDWAY)
    play(game, Move(((3, 2), (4, 2), (5, 2))))
    found = Seated(game).play_until()
    assert delivered(found) == [("Fish", "Alpha")]
    assert sum(event.steps for event in of_kind(found, events.Moved)) == 6


def test_it_does_not_count_on_a_good_whose_chips_are_gone():
    game = game_with([only("Coal", "Midway", 60), only("Corn", "Alpha", 25)], cash=50, at=ALPHA)
    game.position.chips["Coal"] = 0
    assert delivered(Seated(game).play_until()) == [("Corn", "Alpha")]


def test_explaining_prints_the_task_tree_with_reasons():
    told = []
    game = game_with([only("Coal", "Midway", 40)], cash=50)
    Seated(game, explain=told.append).play_turn()
    lines = told[0].text.splitlines()
    assert [line for line in lines if line.strip() in ("play_turn", "choose_start", "choose_build")] == [
        "  play_turn",
        "    choose_start",
        "    choose_build",
    ]
    assert "      re-plan: there is no plan yet" in lines
    assert "load Coal at Alpha, Coal to Midway for 40" in str(told[0])
    assert told[0].route[-1] == MIDWAY
    assert told[0].track


def test_a_new_card_changes_the_plan_in_mid_turn():
    game = game_with([only("Coal", "Midway", 20)], [only("Corn", "Alpha", 40)], cash=50, at=(3, 2), loads=["Coal"])
    lay(game, 0, (3, 2), MIDWAY)
    assert delivered(Seated(game).play_turn()) == [("Coal", "Midway"), ("Corn", "Alpha")]


@pytest.mark.parametrize("name", PLANNERS)
def test_a_washed_out_bridge_is_rebuilt_once_the_flood_is_over(name):
    hand = [only("Coal", "Midway", 40), only("Coal", "Beta", 30)]
    parts = {"crossings": (river("Tam", 9),), "events": (Flood("Tam floods", "Tam"),)}
    game = game_with(hand, [0], cash=10, at=(3, 2), loads=["Coal", "Coal"], **parts)
    lay(game, 0, (3, 2), (11, 2))
    game.position.turn.steps_left = 4
    found = Seated(game, name).play_until(count=2)
    assert of_kind(found, events.WashedOut)[0].edges == (((9, 2), (10, 2)),)
    assert delivered(found)[1] == ("Coal", "Beta")


def test_it_serves_another_city_while_one_is_on_strike():
    strike = DockStrike("Strike", Area(0, ("Midway",)))
    hand = [only("Coal", "Midway", 22), only("Coal", "Gamma", 22)]
    game = game_with(hand, cash=10, at=ALPHA, loads=["Coal"], events=(strike,))
    lay(game, 0, (3, 2), MIDWAY)
    lay(game, 0, (2, 3), (2, 7))
    game.position.active_events = (ActiveEvent(0, 0, 2),)
    assert delivered(Seated(game).play_turn()) == [("Coal", "Gamma")]


def test_it_takes_the_line_that_snow_has_left_open():
    snow = Snow("Snow", Area(0, coast=((5, 2),)), ("mountain",))
    game = game_with(
        [only("Coal", "Midway", 30)], cash=0, at=(3, 2), loads=["Coal"], events=(snow,), terrain=terrain({(5, 2): "^"})
    )
    lay(game, 0, (3, 2), MIDWAY)
    lay(game, 0, (4, 2), (4, 3), (5, 3), (6, 2))
    game.position.active_events = (ActiveEvent(0, 0, 2),)
    assert delivered(Seated(game).play_turn()) == [("Coal", "Midway")]


def test_a_derailment_takes_the_spare_load():
    game = game_with([only("Fish", "Beta", 40)], cash=40, at=GAMMA)
    seat = Seated(game)
    seat.play_turn()
    me = game.position.players[0]
    me.loads = ("Wool", "Fish")
    me.turns_to_lose = 1
    seat.play_until(events.LoadLost)
    assert me.loads == ("Fish",)
    assert delivered(seat.play_until()) == [("Fish", "Beta")]
