"""The search of `champion` must find the better option: with scripted rollouts, and with real ones."""

import random
from collections import Counter
from dataclasses import replace
from itertools import islice
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

from agent.bots.stock import Champion
from agent.search.race import race
from agent.search.rollout import Rollout
from crayonrails import load_board
from crayonrails.bot import Budget
from crayonrails.events import Drew
from crayonrails.referee.game import Game, new_deck
from tests.agent.seats import Seated, view_of
from tests.staging import of_kind, snapshot

AMERICA = load_board("north-america", {"events": False})


def scripted(length, sampled=None):
    """A rollout of this length, plus noise from the first card, which all rollouts share, and noise of its own."""
    rng = random.Random(length)

    def lengths(cards, depth):
        if sampled is not None:
            sampled[length] += 1
        return [length + cards[0] + rng.gauss(0, 0.5)] * depth

    return SimpleNamespace(lengths=lengths)


def noisy_deals():
    rng = random.Random(0)
    while True:
        yield [rng.gauss(0, 30)]


def after_deliveries(seed, count):
    """A solo game of `swift`, stopped as it draws the card for its `count`th delivery."""
    game = Game(AMERICA, 1, new_deck(AMERICA, seed))
    bot, news = Seated(game).bot, []
    while count:
        news = game.apply(0, bot.act(view_of(game, 0, news)))
        count -= len(of_kind(news, Drew)) == 1
    return game


def champion_at(game, samples):
    bot, view = Champion(), view_of(game, 0)
    bot.budget, bot.rng = Budget(samples=samples), random.Random(0)
    bot.prepare(game.board)
    bot.chooser.evaluator.network.sync(view)
    return bot.chooser, view


def close_call():
    """A game whose three best options lie within a turn of each other."""
    for game in (after_deliveries(seed, 2) for seed in range(40)):
        chooser, view = champion_at(game, samples=0)
        best, _, third, *_ = chooser.options(view, 7)
        if best.score - third.score < 1:
            return game
    raise AssertionError("no close call in 40 games")


def identity(plan):
    return plan.stops, plan.discard


def test_the_race_overturns_a_wrong_first_estimate():
    ranking = race([scripted(51), scripted(50), scripted(53)], np.array([50, 50.4, 50.5]), noisy_deals(), lambda: True)
    assert [index for index, _ in ranking] == [1, 0, 2]


def test_a_race_with_no_time_keeps_the_first_estimate():
    ranking = race([scripted(51), scripted(50)], np.array([50, 50.5]), noisy_deals(), lambda: False)
    assert ranking == [(0, 0), (1, 0.5)]


def test_the_race_spends_its_samples_on_the_close_call():
    sampled = Counter()
    rollouts = [scripted(length, sampled) for length in (50, 50.02, 54)]
    race(rollouts, np.full(3, 50.0), noisy_deals(), lambda: sampled.total() < 300)
    assert sampled[50] == sampled[50.02] > 5 * sampled[54] > 0


@pytest.mark.parametrize("winner", range(3))
def test_champion_plays_the_winner_of_the_race(winner, monkeypatch):
    chooser, view = champion_at(close_call(), samples=500)
    wanted = identity(chooser.options(view, 7)[winner].plan)

    def rollout(config, planner, view, plan):
        return SimpleNamespace(lengths=lambda cards, depth: [40 if identity(plan) == wanted else 45] * depth)

    monkeypatch.setattr("agent.search.lookahead.Rollout", rollout)
    assert identity(chooser.choose_tour(view)) == wanted


def test_search_picks_options_that_do_better_on_other_cards():
    with_search, without = [], []
    for seed in range(16):
        chooser, view = champion_at(after_deliveries(seed, 1 + seed % 4), samples=100)
        first, picked = chooser.options(view, 7)[0].plan, chooser.choose_tour(view)
        if identity(first) != identity(picked):
            config, deals = replace(chooser.config, kept_tours=24), list(islice(chooser.deals(view), 40))
            for turns, plan in ((without, first), (with_search, picked)):
                rollout = Rollout(config, chooser, view, plan)
                turns.append(fmean(rollout.lengths(cards, 1)[0] for cards in deals))
    assert len(without) >= 3
    assert fmean(with_search) < fmean(without) - 0.15


def test_search_changes_neither_the_game_nor_the_view():
    game = close_call()
    chooser, view = champion_at(game, samples=40)
    own_nodes = chooser.evaluator.network.own_nodes
    before = snapshot(game), view.position.copy(), dict(view.track.owner), own_nodes.tolist()
    assert chooser.rank(view)[1].score != chooser.options(view, 7)[1].score
    assert (snapshot(game), view.position, view.track.owner, own_nodes.tolist()) == before
