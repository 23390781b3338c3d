import pytest

from crayonrails.actions import Build, Deliver, Discard, EndTurn, Place, Upgrade
from crayonrails.boardfile import Tax
from crayonrails.errors import BadInput
from crayonrails.events import Delivered, Discarded, Drew, EventSetAside, Reshuffled, Taxed, TurnBegan
from crayonrails.referee.game import Game, new_deck
from tests.staging import (
    ALPHA,
    MIDWAY,
    card,
    cards,
    cash,
    dealt,
    end_turns,
    line,
    of_kind,
    play,
    put_train,
    refused,
    stack,
    staged,
    terrain,
    tiny_board,
)

TAX = (Tax("Tax"),)


def test_r1_a_milepost_has_six_neighbours_and_odd_rows_lie_to_the_right():
    links = tiny_board().links
    assert set(links[5, 4]) == {(4, 4), (6, 4), (4, 3), (5, 3), (4, 5), (5, 5)}
    assert set(links[5, 5]) == {(4, 5), (6, 5), (5, 4), (6, 4), (5, 6), (6, 6)}


def test_r1_a_section_joins_two_neighbouring_mileposts():
    game = dealt(terrain=terrain({(4, 2): " "}))
    assert refused(game, Build(((3, 2), (4, 2)))) == "R1 no_milepost"
    assert refused(game, Build(((3, 2), (5, 2)))) == "R1 not_neighbours"
    assert refused(game, Build(((3, 2), (3, 2)))) == "R1 not_neighbours"


def test_r2_a_major_is_its_centre_and_the_ring_that_exists():
    board = tiny_board(terrain=terrain({(1, 2): " "}))
    assert set(board.mileposts_of["Alpha"]) == {ALPHA, (3, 2), (2, 3), (1, 3), (1, 1), (2, 1)}
    assert board.mileposts_of["Midway"] == (MIDWAY,)
    assert board.links[3, 2][2, 3].inner
    assert not board.links[3, 2][4, 2].inner


def test_r2_radius_0_makes_a_major_one_milepost():
    game = dealt(rules={"major_city_radius": 0})
    assert refused(game, Build(((3, 2), (4, 2)))) == "R24 unconnected"
    play(game, Build((ALPHA, (3, 2))))
    assert cash(game) == [49, 50]


@pytest.mark.parametrize("players", [0, 7])
def test_r3_a_game_has_one_to_six_players(players):
    with pytest.raises(BadInput, match="R3"):
        dealt(players)


@pytest.mark.parametrize("players", [1, 3, 6])
def test_r3_a_round_is_one_turn_for_each_in_seat_order(players):
    assert end_turns(staged(players), players) == [*(TurnBegan(seat, 3) for seat in range(1, players)), TurnBegan(0, 4)]


def test_r4_each_starts_with_50_a_freight_and_three_cards_dealt_seat_by_seat():
    game = dealt()
    assert [(player.cash, player.train, player.at) for player in game.position.players] == [(50, "Freight", None)] * 2
    assert [list(player.hand) for player in game.position.players] == [cards(6)[:3], cards(6)[3:]]
    assert not game.track.owner
    assert cash(dealt(rules={"start_cash": 60})) == [60, 60]


def test_r4_a_deck_too_small_to_deal_is_rejected():
    with pytest.raises(BadInput, match="takes 6 demand cards, and the deck has 5"):
        dealt(deck=[0, *cards(5)], events=TAX)


def test_r5_the_seed_shuffles_demands_and_events_together():
    board = tiny_board(events=TAX)
    piles = [new_deck(board, seed).pile for seed in (1, 1, 2, 3)]
    assert piles[0] == piles[1] != piles[2]
    assert set(piles[0]) == {0, *board.file.cards}
    assert len({pile.index(0) for pile in piles}) > 1


def test_r5_an_event_dealt_at_set_up_is_replaced_and_shuffled_back():
    game = dealt(deck=[0, *cards(10)], events=TAX, rules={"start_cash": 100})
    assert game.deal[0] == EventSetAside(0)
    assert cash(game) == [100, 100]
    assert list(game.player.hand) == cards(3)
    assert set(game.deck.pile) == {0, *cards(10)[6:]}
    assert game.position.cards_left == 5


def test_r5_the_discards_become_the_deck_when_it_runs_out():
    game = staged(1, deck=cards(4))
    events = play(game, Discard())
    assert [type(event) for event in events[3:7]] == [Drew, Reshuffled, Drew, Drew]
    assert game.player.hand[0] == cards(4)[3]
    assert {*game.player.hand, *game.deck.pile} == set(cards(4))


def test_r6_hands_cash_and_discards_are_public():
    game = staged()
    events = play(game, Discard())
    assert game.position_for(1) == game.position
    assert [event.card for event in of_kind(game.events_for(1, events), Discarded)] == cards(3)


@pytest.mark.parametrize("observer", [1, None])
def test_r6_closed_hands_show_only_the_demands_delivered(observer):
    game = staged(rules={"open_hands": False})
    put_train(game, 0, MIDWAY, ["Coal"])
    events = play(game, Deliver(0, 0))
    assert game.events_for(observer, events) == [Delivered(0, card()[0], 0), Discarded(0, None), Drew(0, None)]
    assert game.events_for(0, events) == events
    assert game.position_for(observer).players[0].hand == ()
    assert len(game.position_for(0).players[0].hand) == 3
    assert {event.card for event in of_kind(game.events_for(observer, game.deal), Drew) if event.seat == 0} == {None}


def test_r6_the_position_tells_nothing_of_the_order_of_the_deck():
    board = tiny_board()
    orders = (cards(12), cards(6) + cards(12)[:5:-1])
    first, second = (Game(board, 2, new_deck(board, 0, order)) for order in orders)
    assert first.deck.pile != second.deck.pile
    assert first.position_for(0) == second.position_for(0)


@pytest.mark.parametrize(("snake", "seats"), [(True, [1, 2, 2, 1, 0, 0, 1, 2]), (False, [1, 2, 0, 1, 2, 0, 1, 2])])
def test_r7_the_second_round_runs_backwards(snake, seats):
    assert [event.seat for event in end_turns(dealt(3, rules={"snake_opening": snake}), 8)] == seats


def test_r7_the_first_two_rounds_are_for_building_or_an_upgrade():
    game = dealt(1)
    for action in (Build(line((3, 2), MIDWAY)), Upgrade("Fast Freight")):
        assert refused(game, Place(ALPHA)) == "R7 opening"
        play(game, action, EndTurn())
    play(game, Place(ALPHA))
    assert (game.player.cash, game.position.turn.steps_left) == (24, 12)


def test_r7_events_drawn_by_an_opening_discard_have_no_effect():
    game = dealt(events=TAX, rules={"start_cash": 100})
    stack(game, 0)
    events = play(game, Discard())
    assert EventSetAside(0) in events
    assert not of_kind(events, Taxed)
    assert 0 in game.deck.pile
