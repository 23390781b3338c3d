import msgspec
import numpy as np
import pytest

from agent.bots.stock import Champion, Plain, Swift
from agent.core.hand import goods_of
from agent.core.value import ValueNetwork, ValueWeights
from agent.models.store import load_weights
from agent.search.lookahead import LookAhead
from agent.tours.scorer import Scorer
from agent.tours.value_scorer import is_in_training_range
from crayonrails import load_board
from crayonrails.bot import Budget, find_bot
from crayonrails.graph.arrays import graph_of
from crayonrails.local import play_game
from crayonrails.referee.game import Game, new_deck
from tests.agent.seats import Seated, view_of
from tests.agent.test_learning import crayonrails
from tests.staging import tiny_board

AMERICA = load_board("north-america")


def champion(**budget):
    bot = Champion()
    bot.budget = Budget(**budget)
    return bot


def test_a_count_of_samples_gives_the_same_game_every_time():
    first, again = (play_game(AMERICA, [champion(samples=12), Plain()], 3) for _ in range(2))
    assert first.ending == "goal"
    assert first == again


@pytest.mark.parametrize("budget", [{"seconds": 0.0}, {"samples": 0}])
def test_with_no_budget_it_still_wins(budget):
    assert play_game(AMERICA, [champion(**budget)], 1).ending == "goal"


def test_cards_that_have_been_seen_are_not_sampled():
    game = Game(AMERICA, 2, new_deck(AMERICA, 5))
    seat = Seated(game, "plain")
    seat.play_until(count=3, most_turns=30)
    bot, view = champion(samples=1), view_of(game, 0, seat.events)
    bot.prepare(AMERICA)
    bot.chooser.observe(view)
    deals = bot.chooser.deals(view)
    unseen = goods_of(graph_of(AMERICA)).encode(card for card in game.deck.pile if not isinstance(card, int))
    assert {card.tobytes() for _ in range(200) for card in next(deals)} == {card.tobytes() for card in unseen}


def test_the_value_is_used_only_on_boards_like_those_it_learned_on():
    value = ValueNetwork(load_weights("value", ValueWeights))
    assert is_in_training_range(value, graph_of(AMERICA))
    assert not is_in_training_range(value, graph_of(tiny_board()))
    bot = Champion()
    bot.prepare(AMERICA)
    assert isinstance(bot.chooser, LookAhead)


@pytest.mark.parametrize(
    ("name", "rules"), [("simple", {}), ("generated:1:24x24", {}), ("generated:1", {"fast_game": True})]
)
def test_champion_looks_ahead_on_unusual_boards_by_the_broad_value(name, rules):
    bot = Champion()
    bot.prepare(load_board(name, rules))
    assert isinstance(bot.chooser, LookAhead)


def test_a_board_too_large_for_either_value_is_left_to_the_formula():
    bot = Champion()
    bot.prepare(load_board("generated:41:120x120"))
    assert bot.chooser.make_scorer is Scorer


def test_weights_for_other_features_are_refused():
    weights = msgspec.to_builtins(load_weights("value", ValueWeights))
    with pytest.raises(msgspec.ValidationError, match="no feature 'luck'"):
        msgspec.convert(weights | {"features": ["luck", *weights["features"][1:]]}, ValueWeights)
    with pytest.raises(msgspec.ValidationError, match="do not fit"):
        msgspec.convert(weights | {"layers": weights["layers"][1:]}, ValueWeights)


def test_swift_keeps_its_strength_and_its_lead_over_the_formula():
    board = load_board("north-america", {"events": False})
    swift, plain = (np.mean([play_game(board, [bot()], seed).round for seed in range(80)]) for bot in (Swift, Plain))
    assert swift < 45.6
    assert swift + 2 < plain < 49.5


def test_the_levels_are_apart():
    easy, normal, hard = (
        np.mean([play_game(AMERICA, [find_bot(name, budget=Budget(samples=0))()], s).round for s in range(30)])
        for name in ("easy", "normal", "hard")
    )
    assert easy > normal + 3 > hard + 6


def test_the_command_line_sets_the_budget():
    lines = []
    for samples in (0, 40):
        arguments = ("--bots", "champion", "--seed", 1, "--rule", "turn_limit=6", "--samples", samples, "--explain")
        lines.append([line for line in crayonrails("match", *arguments).stderr.splitlines() if " over " in line])
    assert lines[0]
    assert lines[0] != lines[1]
