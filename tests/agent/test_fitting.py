"""Training must learn: a known function from made-up games, and the turns left from real ones."""

import numpy as np
import pytest

from agent.core.features import FEATURES
from agent.core.value import ValueNetwork
from agent.training.self_play import SelfPlayRunner
from agent.training.train_value import _lambda_returns, fit_value
from agent.training.tune import tune
from agent.training.value_games import CUT_SHORT, Trajectories, explore
from crayonrails import load_board

SHORT, PROSPECT = FEATURES.index("short"), FEATURES.index("prospect")


def made_up_games(count, rng):
    """Games of six decisions. A step takes longer the further `prospect` is from 0, which no linear fit can learn.

    Returns the decisions, and the turns that are truly to be expected from each.
    """
    features = np.zeros((count, 6, len(FEATURES)))
    steps_left = np.arange(6, 0, -1)
    features[:, :, SHORT], features[:, :, PROSPECT] = 30 * steps_left, rng.uniform(-1, 1, (count, 6))
    usual = 2 + 6 * abs(features[:, :, PROSPECT])
    taken = usual + rng.normal(0, 0.5, usual.shape)
    ends = np.full_like(taken, np.nan)
    ends[:, -1] = taken.sum(axis=1)
    times = taken.cumsum(axis=1) - taken
    decisions = Trajectories(features.reshape(-1, len(FEATURES)), times.ravel(), np.zeros(ends.size), ends.ravel())
    return decisions, (usual + 5 * (steps_left - 1)).ravel()


def test_the_fit_learns_a_value_that_is_not_linear():
    rng = np.random.default_rng(0)
    value = ValueNetwork(fit_value([made_up_games(4000, rng)[0]], seed=0))
    unseen, truth = made_up_games(200, rng)
    assert abs(value.turns_left(unseen.features) - truth).mean() < 0.5  # The best line is 1.5 turns out.


def test_self_play_teaches_the_turns_left_in_other_games():
    board = load_board("generated:1:36x36", {"events": False})
    weights = fit_value([explore(board, None, range(150))], seed=0)
    games = [explore(board, weights, [seed]) for seed in range(1000, 1030)]
    errors = np.concatenate(
        [game.times + ValueNetwork(weights).turns_left(game.features) - game.ends[-1] for game in games]
    )
    lengths = np.array([game.ends[-1] for game in games])
    assert np.nanmean(abs(errors)) < 0.8 * abs(lengths - lengths.mean()).mean()
    assert lengths.mean() < np.nanmean(explore(board, None, range(1000, 1030)).ends) + 0.5


@pytest.mark.parametrize(
    ("trace", "regret", "end", "expected"),
    [
        (0, 0, 50, [42, 46, 50]),
        (1, 0, 50, [50, 50, 50]),
        (0.5, 0, 50, [45, 48, 50]),
        (1, 1, 50, [48, 49, 50]),
        (1, 0, CUT_SHORT, [46, 46, 46]),
        (0, 0, 150, [42, 46, 58]),
    ],
    ids=["one step", "whole game", "mixed", "exploring is not counted", "a rival won", "a disaster is capped"],
)
def test_the_targets_are_lambda_returns(trace, regret, end, expected):
    two_games = Trajectories(None, None, np.full(6, regret), np.array([np.nan, np.nan, end] * 2))
    assert _lambda_returns(np.array([40.0, 42, 46] * 2), two_games, trace).tolist() == expected * 2


def test_tuning_finds_the_best_parameters_through_the_noise_of_the_deals():
    def play(candidates, deal):
        return [
            (40 + deal * 7 % 30) * (1 + (each["a"] - 1) ** 2 / 20 + (each["b"] + 4) ** 2 / 80) for each in candidates
        ]

    assert tune(play, {"a": 1.0, "b": 2.0}, 3200, 0, SelfPlayRunner()) == pytest.approx({"a": 1, "b": -4}, abs=0.3)


def test_tuning_that_is_cut_short_resumes_to_the_same_parameters(tmp_path):
    deals = []

    def play(candidates, deal):
        deals.append(deal)
        if len(deals) == 6:
            raise KeyboardInterrupt
        return [round(50 + 9 * (each["a"] - deal / 9) ** 2) for each in candidates]

    (runner := SelfPlayRunner()).folder = tmp_path
    with pytest.raises(KeyboardInterrupt):
        tune(play, {"a": 1.0}, 288, 0, runner)
    resumed = tune(play, {"a": 1.0}, 288, 0, runner)
    assert deals == [0, 1, 2, 3, 4, 5, 5, 6, 7, 8]
    assert resumed == tune(play, {"a": 1.0}, 288, 0, SelfPlayRunner())
