import pytest

from crayonrails.actions import (
    Build,
    BuildFerry,
    Cross,
    Deliver,
    Discard,
    Drop,
    EndTurn,
    LoseLoad,
    Move,
    PickUp,
    Place,
    Upgrade,
)
from crayonrails.boardfile import (
    Area,
    Crossing,
    Derailment,
    DockStrike,
    Flood,
    Fog,
    InlandStrike,
    RailStrike,
    Snow,
    Storm,
    Tax,
)
from crayonrails.errors import BadInput
from crayonrails.events import Derailed, EventEnded, LoadLost, TurnBegan, WashedOut
from crayonrails.hexgrid import hex_distance
from crayonrails.referee.game import new_deck
from crayonrails.view import Observer
from tests.staging import (
    ALPHA,
    BETA,
    HAMLET,
    MIDWAY,
    STRAIT,
    card,
    cash,
    end_turns,
    lay,
    lay_ferry,
    line,
    of_kind,
    play,
    put_train,
    refused,
    river,
    stack,
    staged,
    terrain,
    tiny_board,
)

WEST, EAST = STRAIT.ends
WEST_COAST = Area(1, coast=((0, 2),))
"""It takes in three of Alpha's mileposts, but not the centre."""
AT_MIDWAY, AT_HAMLET = Area(2, ("Midway",)), Area(1, ("Hamlet",))


def draw_events(game, *indexes):
    """The player on turn draws them by discarding, which passes the turn."""
    stack(game, *indexes)
    return play(game, Discard())


def test_r35_events_can_be_left_out():
    board = tiny_board(events=(Tax("Tax"),), rules={"events": False})
    assert set(new_deck(board, 1).pile) == set(board.file.cards)
    assert new_deck(board, 1, [0, card()]).pile == [card()]


def test_r35_a_lasting_event_ends_with_the_drawers_next_turn_and_is_discarded():
    game = staged(events=(Fog("Fog", AT_MIDWAY), Tax("Tax")))
    draw_events(game, 0, 1)
    assert game.deck.discards[3:] == [1]
    assert end_turns(game) == [TurnBegan(0, 4)]
    assert end_turns(game) == [EventEnded(0), TurnBegan(1, 4)]
    assert (game.position.active_events, game.deck.discards[3:]) == ((), [1, 0])


def test_r35_r38_a_delivery_draws_a_lasting_event_a_derailment_and_then_a_demand():
    game = staged(3, events=(Fog("Fog", AT_MIDWAY), Derailment("Wreck", AT_HAMLET)))
    put_train(game, 0, MIDWAY, ["Coal"])
    put_train(game, 1, HAMLET)
    stack(game, 0, 1, card(payout=99))
    play(game, Deliver(0, 0))
    assert [held[0].payout for held in game.player.hand] == [11, 12, 99]
    turns = []
    for _ in range(6):
        end_turns(game)
        turns.append((game.position.turn.seat, game.position.turn.lost, len(game.position.active_events)))
    assert turns == [(1, True, 1), (2, False, 1), (0, False, 1), (1, False, 0), (2, False, 0), (0, False, 0)]


def test_r36_an_area_is_counted_from_a_majors_centre_and_from_the_coast():
    board = tiny_board(events=(Fog("Fog", Area(2, ("Beta",), ((0, 10),))),))
    near = {at for at in board.terrain if min(hex_distance(at, BETA), hex_distance(at, (0, 10))) <= 2}
    assert board.event_areas[0] == near


def test_r36_the_areas_of_a_board_are_limited():
    with pytest.raises(BadInput, match="limit of 1,000,000 places"):
        tiny_board(events=(Fog("Fog", Area(50, ("Beta",))),) * 131)


@pytest.mark.parametrize(("strike", "closed", "working"), [(DockStrike, ALPHA, MIDWAY), (InlandStrike, MIDWAY, ALPHA)])
def test_r37_a_strike_bars_loading_and_delivering_but_not_dropping(strike, closed, working):
    game = staged(events=(strike("Strike", WEST_COAST),))
    draw_events(game, 0)
    work = {ALPHA: (Deliver(0, 1), PickUp("Coal")), MIDWAY: (Deliver(0, 0), PickUp("Corn"))}
    put_train(game, 1, closed, ["Coal", "Wine"])
    assert [refused(game, action) for action in work[closed]] == ["R37 strike"] * 2
    play(game, Drop("Wine" if closed == ALPHA else "Coal"))
    game.player.at = working
    play(game, *work[working])
    assert game.player.cash > 50


def test_r37_a_rail_strike_closes_the_drawers_track_and_stops_the_drawers_building():
    game = staged(events=(RailStrike("Strike"),), ferries=(STRAIT,))
    lay(game, 0, (3, 2), WEST)
    lay(game, 1, (3, 2), (4, 2))
    draw_events(game, 0)
    play(game, Place((3, 2)))
    assert refused(game, Move(((3, 2), (3, 3)))) == "R37 rail_strike"
    play(game, Build(((4, 2), (5, 2))), EndTurn(), Place(ALPHA), Move((ALPHA, (3, 2))))
    for action in (Move(((3, 2), (3, 3))), Build(((3, 8), (4, 8))), BuildFerry(WEST, EAST)):
        assert refused(game, action) == "R37 rail_strike"
    play(game, Move(((3, 2), (4, 2))), Upgrade("Fast Freight"))
    assert cash(game) == [26, 53]


def test_r37_a_rail_strike_closes_the_drawers_ferry():
    game = staged(events=(RailStrike("Strike"),), ferries=(STRAIT,))
    lay_ferry(game, 0, STRAIT)
    put_train(game, 1, WEST)
    draw_events(game, 0)
    assert refused(game, Cross(EAST)) == "R37 rail_strike"


def derailed(loads, hits=1):
    """Seat 1 begins a lost turn. Seat 2 stands just outside the area."""
    game = staged(3, events=(Derailment("Wreck", AT_HAMLET),))
    put_train(game, 1, (8, 6), loads)
    put_train(game, 2, (9, 6))
    assert of_kind(draw_events(game, *[0] * hits), Derailed) == [Derailed(1)] * hits
    return game


def test_r38_naming_the_load_is_the_only_action_of_the_lost_turn():
    game = derailed(["Coal", "Wine"])
    assert refused(game, Build(((3, 2), (4, 2)))) == "R38 turn_lost"
    assert refused(game, Discard()) == "R9 turn_lost"
    assert refused(game, LoseLoad("Fish")) == "R38 not_aboard"
    assert play(game, LoseLoad("Coal")) == [LoadLost(1, "Coal"), TurnBegan(2, 3)]
    assert game.position.chips["Coal"] == 3
    end_turns(game, 2)
    assert refused(game, LoseLoad("Wine")) == "R38 not_derailed"


def test_r38_two_hits_cost_two_turns_and_by_default_the_last_two_loads():
    game = derailed(["Coal", "Wine", "Coal"], hits=2)
    assert of_kind(end_turns(game, 9), LoadLost) == [LoadLost(1, "Coal"), LoadLost(1, "Wine")]


def test_r38_an_empty_train_loses_only_the_turn():
    assert end_turns(derailed([])) == [TurnBegan(2, 3)]


def test_r38_a_drawer_who_is_hit_fills_the_hand_and_loses_the_rest_of_the_turn_too():
    game = staged(events=(Derailment("Wreck", AT_MIDWAY),))
    put_train(game, 0, MIDWAY, ["Coal", "Wine"])
    stack(game, 0)
    assert play(game, Deliver(0, 0))[-1] == TurnBegan(1, 3)
    assert len(game.position.players[0].hand) == 3
    assert end_turns(game, 2) == [TurnBegan(0, 4), LoadLost(0, "Wine"), TurnBegan(1, 4)]


@pytest.mark.parametrize(("closes", "closed", "passable"), [("mountain", (6, 2), (8, 2)), ("alpine", (8, 2), (6, 2))])
def test_r39_snow_slows_trains_and_closes_the_terrain_that_it_names(closes, closed, passable):
    marks = {(6, 2): "^", (8, 2): "A", MIDWAY: "^" if closes == "mountain" else "A"}
    game = staged(terrain=terrain(marks), events=(Snow("Snow", AT_MIDWAY, (closes,)),))
    lay(game, 1, (5, 2), (9, 2))
    put_train(game, 1, MIDWAY)
    draw_events(game, 0)
    assert game.position.turn.steps_left == 5
    assert refused(game, Move((MIDWAY, closed))) == "R39 snow"
    play(game, Move((MIDWAY, passable)))
    put_train(game, 1, closed)
    assert refused(game, Move((closed, MIDWAY))) == "R39 snow"
    below = (closed[0], 3)
    assert refused(game, Build((closed, below))) == "R39 snow"
    lay(game, 1, below, (below[0], 4))
    assert refused(game, Build((below, closed))) == "R39 snow"
    play(game, Build((passable, (passable[0], 1))))


@pytest.mark.parametrize("weather", [Fog, Storm])
def test_r40_fog_and_storms_slow_trains_and_stop_building_to_or_from_the_area(weather):
    game = staged(events=(weather("Weather", AT_MIDWAY),))
    lay(game, 1, (9, 2), MIDWAY)
    put_train(game, 1, MIDWAY)
    draw_events(game, 0)
    assert game.position.turn.steps_left == 5
    assert refused(game, Build(line((3, 2), (5, 2)))) == "R40 weather"
    assert refused(game, Build(((9, 2), (10, 2)))) == "R40 weather"
    play(game, Build(((3, 2), (4, 2))))


@pytest.mark.parametrize("derails", [False, True])
def test_r40_a_storm_closes_ferries_and_may_derail_the_trains_on_their_ends(derails):
    game = staged(4, ferries=(STRAIT,), events=(Storm("Storm", Area(1, coast=(EAST,)), derails),))
    lay_ferry(game, 1, STRAIT)
    for seat, at in ((1, WEST), (2, EAST), (3, (10, 4))):
        put_train(game, seat, at)
    assert of_kind(draw_events(game, 0), Derailed) == [Derailed(2)] * derails
    assert refused(game, Cross(EAST)) == "R40 storm"


def test_r41_a_flood_takes_every_bridge_on_its_river_until_it_ends():
    game = staged(crossings=(river("Long", 4), river("Short", 9)), events=(Flood("Flood", "Long"),))
    observer = Observer(game.board, 2, 1)
    observer.observe(play(game, Build(line((3, 2), (11, 2))), EndTurn(), Build(line((3, 8), (6, 8))), EndTurn()))
    assert game.track.joined_majors(game.board, 0) == ["Alpha", "Beta"]

    observer.observe(events := draw_events(game, 0))
    assert of_kind(events, WashedOut) == [WashedOut((((4, 2), (5, 2)), ((4, 8), (5, 8))))]
    assert game.track.owner[(9, 2), (10, 2)] == 0
    assert len(game.track.joined_majors(game.board, 0)) == 1
    assert observer.view(game.position_for(1)).track.owner == game.track.owner

    assert refused(game, Build(((4, 8), (5, 8)))) == "R41 flood"
    play(game, Build(((6, 8), (7, 8))), EndTurn())
    assert refused(game, Build(((4, 2), (5, 2)))) == "R41 flood"
    end_turns(game)
    before = game.player.cash
    play(game, Build(((4, 8), (5, 8))))
    assert game.player.cash == before - 3
    play(game, Build(line((3, 2), (3, 3), (4, 2), (5, 2))))
    assert game.track.owner[(4, 2), (5, 2)] == 1


def test_r41_a_flood_closes_a_crossing_in_an_inner_area_for_its_time_only():
    stretches = tuple(Crossing("Long", "river", 2, ((ALPHA, near),)) for near in ((3, 2), (1, 2)))
    game = staged(1, crossings=stretches, events=(Flood("Flood", "Long"),))
    put_train(game, 0, ALPHA)
    draw_events(game, 0)
    assert [refused(game, Move((ALPHA, near))) for near in ((3, 2), (1, 2))] == ["R41 flood"] * 2
    play(game, EndTurn(), Move((ALPHA, (3, 2))))
    assert game.player.at == (3, 2)


@pytest.mark.parametrize(
    ("held", "tax"), [(0, 0), (50, 0), (51, 10), (100, 10), (101, 15), (150, 15), (151, 20), (200, 20), (201, 25)]
)
def test_r42_every_player_is_taxed_by_cash_in_hand(held, tax):
    game = staged(events=(Tax("Tax"),), rules={"start_cash": held})
    draw_events(game, 0)
    assert cash(game) == [held - tax] * 2
