"""Ways in which bots for this game have gone wrong."""

import pytest

from crayonrails import events
from crayonrails.actions import Deliver, Discard, Upgrade
from crayonrails.boardfile import City, Ferry
from tests.agent.seats import PLANNERS, WORTHLESS, Seated, delivered, game_with, only
from tests.staging import (
    ALPHA,
    BETA,
    CITIES,
    GAMMA,
    HAMLET,
    MIDWAY,
    ROWS,
    lay,
    lay_ferry,
    of_kind,
    terrain,
)

every_planner = pytest.mark.parametrize("name", PLANNERS)


@every_planner
def test_going_broke_delivers_what_pays_on_own_track_before_building(name):
    game = game_with([only("Coal", "Midway", 18), only("Wine", "Hamlet", 45)], cash=4, at=ALPHA, loads=["Coal"])
    lay(game, 0, (3, 2), MIDWAY)
    found = Seated(game, name).play_until()
    assert delivered(found) == [("Coal", "Midway")]
    assert not of_kind(found, events.Built)


@every_planner
def test_going_broke_buys_no_upgrade_that_starves_the_tour(name):
    game = game_with([only("Coal", "Hamlet", 40)], cash=22, at=ALPHA, loads=["Coal"])
    seat = Seated(game, name)
    found = seat.play_until()
    assert delivered(found) == [("Coal", "Hamlet")]
    assert not of_kind(found, events.Upgraded)


@every_planner
def test_an_upgrade_is_bought_when_the_cash_can_spare_it(name):
    game = game_with([only("Wine", "Gamma", 60)], cash=100, at=GAMMA)
    lay(game, 0, (2, 7), (2, 3))
    lay(game, 0, (3, 2), (11, 2))
    seat = Seated(game, name)
    seat.play_turn()
    assert Upgrade("Fast Freight") in seat.actions


@every_planner
def test_discard_loop_settles_for_a_poor_hand_before_the_fifth(name):
    discard = [only("Fish", "Alpha", 6), WORTHLESS, WORTHLESS]
    game = game_with(discard, discard * 4, cash=15, at=BETA)
    lay(game, 0, (3, 2), (11, 2))
    seat = Seated(game, name)
    assert delivered(seat.play_until()) == [("Fish", "Alpha")]
    first_delivery = next(index for index, action in enumerate(seat.actions) if isinstance(action, Deliver))
    assert seat.actions[:first_delivery].count(Discard()) < 4


def test_a_poor_hand_is_discarded_while_there_is_hope():
    game = game_with([WORTHLESS], [only("Coal", "Midway", 30)], cash=50, at=ALPHA)
    seat = Seated(game)
    seat.play_turn()
    assert seat.actions == [Discard()]


@every_planner
def test_with_no_cash_the_hand_that_pays_for_the_load_is_kept(name):
    game = game_with([only("Fish", "Beta", 3)], cash=0, at=GAMMA, loads=["Fish"])
    # So far round that the lightest route would build a short cut.
    lay(game, 0, (3, 8), (15, 8), (15, 2), (13, 2))
    found = Seated(game, name).play_until()
    assert delivered(found) == [("Fish", "Beta")]
    assert len(of_kind(found, events.Discarded)) == 0


@every_planner
def test_to_and_fro_a_load_aboard_goes_straight_to_a_city_not_yet_joined(name):
    game = game_with([only("Coal", "Hamlet", 30)], cash=30, at=MIDWAY, loads=["Coal"])
    lay(game, 0, (3, 2), MIDWAY)
    found = Seated(game, name).play_until()
    assert delivered(found) == [("Coal", "Hamlet")]
    assert "Coal" not in [event.good for event in of_kind(found, events.Dropped | events.PickedUp)]
    assert sum(event.steps for event in of_kind(found, events.Moved)) <= 5


@every_planner
def test_to_and_fro_a_full_train_makes_room_before_it_picks_up(name):
    game = game_with([only("Corn", "Alpha", 30)], cash=30, at=ALPHA, loads=["Wool", "Wool"])
    lay(game, 0, (3, 2), MIDWAY)
    found = Seated(game, name).play_until()
    assert delivered(found) == [("Corn", "Alpha")]
    assert [event.good for event in of_kind(found, events.PickedUp)].count("Corn") >= 1


def island_game(hand, **options):
    sea = terrain({(col, row): " " for col in (14, 15) for row in (5, 7)} | {(14, 6): " "})
    ferry = Ferry("Sound", ((12, 6), (15, 6)), 6)
    cities = (*CITIES, City("Isle", (15, 6), "small", ("Salt",)))
    return game_with(hand, terrain=sea, cities=cities, ferries=(ferry,), **options), ferry


@every_planner
def test_at_a_ferry_the_train_crosses_delivers_and_stays(name):
    game, ferry = island_game([only("Coal", "Isle", 30)], cash=10, at=(12, 6), loads=["Coal"])
    lay(game, 0, (12, 3), (12, 4), (12, 5), (12, 6))
    lay_ferry(game, 0, ferry)
    found = Seated(game, name).play_turn()
    assert delivered(found) == [("Coal", "Isle")]
    assert len(of_kind(found, events.Crossed)) == 1


@every_planner
def test_a_ferry_is_built_and_then_crossed(name):
    game, _ = island_game([only("Wine", "Isle", 40)], cash=40, at=BETA)
    found = Seated(game, name).play_until()
    assert [event.price for event in of_kind(found, events.FerryBuilt)] == [9]
    assert delivered(found) == [("Wine", "Isle")]


@every_planner
def test_blocked_plan_goes_on_when_a_rival_builds_its_next_section(name):
    mountains = terrain({(col, row): "^" for col in range(16) for row in range(ROWS)})
    game = game_with([only("Fish", "Beta", 70)], cash=50, at=GAMMA, players=2, terrain=mountains)
    seat = Seated(game, name)
    seat.play_turn()
    lay(game, 1, *seat.bot.chooser.evaluator.graph.ends(seat.bot.executor.plan.sections[0]))
    assert delivered(seat.play_until()) == [("Fish", "Beta")]


@every_planner
def test_blocked_plan_lays_no_track_towards_a_city_that_has_closed(name):
    mountains = terrain({(col, row): "A" for col in range(16) for row in range(ROWS)})
    game = game_with([only("Coal", "Hamlet", 70)], cash=60, at=ALPHA, players=3, terrain=mountains)
    game.position.players[0].train = "Superfreight"
    seat = Seated(game, name)
    assert of_kind(seat.play_turn(), events.Built)
    lay(game, 1, HAMLET, (8, 6))
    lay(game, 2, HAMLET, (7, 7))
    # Both rivals' stubs lie beyond the city, so renting one would take more track than the cash covers.
    game.position.players[0].cash = 8
    assert not of_kind(seat.play_turn() + seat.play_turn(), events.Built)


@every_planner
def test_a_closed_city_is_reached_on_a_rivals_track(name):
    game = game_with([only("Coal", "Hamlet", 40)], cash=30, at=ALPHA, loads=["Coal"], players=3)
    lay(game, 1, (4, 6), HAMLET)
    lay(game, 2, HAMLET, (10, 6))
    found = Seated(game, name).play_until()
    assert delivered(found) == [("Coal", "Hamlet")]
    assert [event.owner for event in of_kind(found, events.RentPaid)] == [1]


@every_planner
def test_stale_plan_takes_one_demand_of_a_card(name):
    best = (only("Coal", "Midway", 50)[0], only("Coal", "Beta", 50)[0], WORTHLESS[0])
    seat = Seated(game_with([best], cash=50, at=ALPHA), name)
    seat.play_turn()
    assert sum(stop.card == best for stop in seat.bot.executor.plan.stops) == 1


@every_planner
def test_stale_plan_names_the_right_card_after_the_hand_has_changed(name):
    hand = [only("Coal", "Midway", 45), WORTHLESS, only("Fish", "Beta", 40)]
    game = game_with(hand, [only("Coal", "Beta", 9)], cash=30, at=ALPHA, loads=["Coal", "Fish"])
    lay(game, 0, (3, 2), (11, 2))
    found = Seated(game, name).play_until(count=2)
    assert delivered(found) == [("Coal", "Midway"), ("Fish", "Beta")]
