import pytest

from crayonrails.actions import EndTurn, PickUp, Place, Upgrade
from crayonrails.loader.load import load_board
from crayonrails.referee.game import Game, new_deck
from crayonrails.rules import Rules
from tests.staging import end_turns, play, refused


@pytest.fixture(scope="module")
def board():
    return load_board("simple")


def test_r47_the_board_is_22_columns_by_60_rows(board):
    assert set(board.terrain) == {(col, row) for col in range(22) for row in range(60)}


def test_r48_one_upgrade_takes_the_train_from_1_load_at_9_to_3_at_12(board):
    game = Game(board, 1, new_deck(board, seed=1))
    end_turns(game, 2)
    city = next(city for city in board.cities.values() if city.goods and board.file.chips[city.goods[0]] >= 3)
    load = PickUp(city.goods[0])
    play(game, Place(city.at), load)
    assert (game.position.turn.steps_left, refused(game, load)) == (9, "R19 train_full")

    first, second = board.rules.trains
    play(game, Upgrade(second.name), EndTurn(), load, load)
    assert (game.position.turn.steps_left, refused(game, load), game.player.cash) == (12, "R19 train_full", 30)
    assert refused(game, Upgrade(first.name)) == "R33 no_such_upgrade"


def test_r49_there_are_no_events_or_ferries_and_the_other_rules_hold(board):
    assert not board.file.events
    assert not board.ferries
    assert board.rules == Rules(trains=board.rules.trains, majors_to_win=len(board.majors) - 1)
