"""The kernels that play a position forward must agree with the planner, the HTN and the referee."""

import random
from dataclasses import replace
from statistics import fmean

import msgspec
import numpy as np
import pytest

from agent.bots.stock import Champion, Swift
from agent.core.hand import goods_of
from agent.core.state import advance, candidates, game_lengths
from agent.search.arrays import to_arrays
from agent.search.lookahead import LookAhead, breadth_for
from agent.search.rollout import Rollout
from crayonrails import View, load_board
from crayonrails.bot import Budget
from crayonrails.events import Drew
from crayonrails.graph.arrays import graph_of
from crayonrails.local import play_game
from tests.agent.test_search import AMERICA, after_deliveries, champion_at
from tests.staging import of_kind

KEPT = 8


def views_with_new_cards(board, players, seed):
    views = []

    class Watched(Swift):
        def act(self, view):
            if any(event.seat == view.seat for event in of_kind(view.news, Drew)) and not view.position.turn.lost:
                views.append(View(board, view.position.copy(), view.track.copy(), view.seat))
            return super().act(view)

    play_game(board, [Watched() for _ in range(players)], seed)
    return views


def planner_for(view):
    """It tries the tours that the kernel tries, on a fork as a rollout does."""
    bot = Champion()
    bot.prepare(view.board)
    planner = bot.chooser
    planner.settings = msgspec.structs.replace(planner.config.settings, kept_tours=KEPT, kept_winners=KEPT // 2)
    planner.evaluator = type(planner.evaluator)(planner.evaluator.router.fork())
    planner.evaluator.network.sync(view)
    return planner


@pytest.mark.parametrize(
    ("name", "players", "rules"),
    [
        ("north-america", 1, {}),
        ("generated:1", 4, {"events": True}),
        ("simple", 2, {"borrowing": True, "start_cash": 30}),
    ],
)
def test_candidates_scores_a_hand_as_the_planner_does(name, players, rules):
    gaps = []
    for view in views_with_new_cards(load_board(name, rules), players, seed=1):
        planner = planner_for(view)
        model, state = to_arrays(planner, view, planner.config.value, KEPT)
        if not planner.winning_plan(view):
            gaps.append(candidates(model, state, state.cards).turns + planner.options(view, 1)[0].score)
    # The planner also tries thrifty routes when cash is short, and prices a win exactly.
    assert len(gaps) > 10
    assert fmean(abs(gap) < 1e-6 for gap in gaps) > 0.9


def test_advance_ends_where_the_htn_and_the_referee_do():
    same, gaps = [], []
    for seed in range(60):
        planner, view = champion_at(after_deliveries(seed, seed % 7), samples=0)
        config = replace(planner.config, kept_tours=16)
        fork = type(planner.evaluator)(planner.evaluator.router.fork())
        played = Rollout(config, planner, view, None)
        planner.evaluator = fork
        model, state = to_arrays(planner, view, config.value, 16)
        after, expected = advance(model, state, state.cards, candidates(model, state, state.cards)), played.state
        deal = goods_of(fork.graph).encode(random.Random(seed).sample(AMERICA.file.cards, 3))
        gaps.append(game_lengths(model, after, deal, 1)[0] - played.lengths(deal, 1)[0])
        same.append(
            (
                np.array_equal(after.cards, expected.cards),
                (after.turns_played, after.turn.steps_left) == (expected.turns_played, expected.turn.steps_left),
                after.turn.cash == expected.turn.cash,
                np.array_equal(after.cost_to, expected.cost_to),
                np.array_equal(after.stock, expected.stock),
            )
        )
    # The HTN differs in when it upgrades, how far it builds ahead and which spare loads it keeps.
    assert (np.mean(same, axis=0) > (0.9, 0.75, 0.8, 0.8, 0.55)).all()
    assert fmean(map(abs, gaps)) < 0.3


def test_a_sample_does_not_depend_on_those_before_it():
    planner, view = champion_at(after_deliveries(1, 1), samples=0)
    rollout, deals = Rollout(planner.config, planner, view, None), planner.deals(view)
    first = [next(deals) for _ in range(20)]
    forwards, backwards = ([rollout.lengths(deal, 3).tolist() for deal in order] for order in (first, first[::-1]))
    assert forwards == backwards[::-1]
    assert len({lengths[2] - lengths[1] for lengths in forwards}) > 10


def test_no_game_compiles_a_kernel_again():
    Champion.warm_up()
    for name, rules in (("simple", {"borrowing": True, "sudden_death": True}), ("generated:2", {"events": True})):
        bots = [Champion(), Champion()]
        for bot in bots:
            bot.budget = Budget(samples=20)
        assert play_game(load_board(name, rules), bots, 1).ending == "goal"
    assert len(game_lengths.signatures) == 1


def test_fewer_options_are_raced_on_a_board_with_many_cities(monkeypatch):
    graph = graph_of(AMERICA)
    for tables, breadth in ((100, 7), (5, 3), (3, 1)):
        monkeypatch.setattr("agent.search.lookahead._MAX_DISTANCES", tables * len(graph.cities) * len(graph.mileposts))
        bot = Champion()
        bot.prepare(AMERICA)
        assert (breadth_for(graph), isinstance(bot.chooser, LookAhead)) == (breadth, breadth > 1)
