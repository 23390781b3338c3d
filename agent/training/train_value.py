"""Trains the value network by TD(λ): each target mixes the next estimate with what really followed."""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from agent.core.features import FEATURES
from agent.core.value import DenseLayer, ValueWeights
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner, batches
from agent.training.value_games import CUT_SHORT, Trajectories, play_batch
from crayonrails.graph.arrays import Floats
from crayonrails.system.console import note

_ROUNDS = ({"solo": 0.12}, {"solo": 0.28, "also": 0.1}, {"solo": 0.4, "also": 0.2}, {"rivals": 0.2, "also": 0.3})
"""Each round's shares of the games. Those on the boards of `TrainingConfig.also` come on top of the total."""
_GAMES_A_BOARD = 40
_HIDDEN = (64, 32)
_LAMBDA = 0.3
_MAX_TD_ERROR = 12.0
"""The cap on a TD error, in turns, so that one game in which the player went broke cannot outweigh a hundred."""
_LEARNING_RATES = (3e-3, 3e-3, 2e-3, 2e-3, 1e-3, 5e-4, 1e-4)
"""One for each iteration. The targets are computed anew before each."""
_EPOCHS = 8
_TURNS_A_UNIT = 4.0


def train_value(config: TrainingConfig, runner: SelfPlayRunner) -> ValueWeights | None:
    """The formula plays the first round, and the latest fit plays each later round."""
    weights: ValueWeights | None = None
    played: list[Trajectories] = []
    for number, shares in enumerate(_ROUNDS, 1):
        jobs: list[partial[Trajectories]] = []
        for kind, share in shares.items():
            games = math.ceil(share * config.games) if kind != "also" or config.also else 0
            for batch in batches(range(games), _GAMES_A_BOARD):
                jobs.append(partial(play_batch, config, weights, kind, len(played) + len(jobs), len(batch)))
        played += runner.run(f"round {number} of {len(_ROUNDS)}", jobs, Trajectories, weights)
        note(f"Fitting {sum(len(batch.ends) for batch in played):,} decisions")
        weights = runner.step(f"fit {number}", partial(fit_value, played, config.seed), ValueWeights)
    return weights


def train_broad_value(config: TrainingConfig, runner: SelfPlayRunner) -> ValueWeights | None:
    return train_value(config._replace(also=(), broad=True), runner)


def fit_value(played: Sequence[Trajectories], seed: int) -> ValueWeights:
    """Fits a linear model, and then a network to its residuals."""
    decisions = Trajectories(*map(np.concatenate, zip(*played, strict=True)))
    known = ~np.isnan(decisions.features[:, 0])
    features = decisions.features[known]
    lows, highs = np.quantile(features, [0.0005, 0.9995], axis=0)
    mean, std = features.mean(axis=0), np.maximum(features.std(axis=0), 0.01)
    scaled = (features - mean) / std

    def targets(estimates: Floats, trace: float) -> Floats:
        totals = decisions.times.copy()
        totals[known] += estimates
        return (_lambda_returns(totals, decisions, trace) - decisions.times)[known]

    ridge, linear = Ridge(alpha=10.0), features[:, FEATURES.index("short")] / 6
    for _ in range(3):
        linear = ridge.fit(scaled, targets(linear, 1.0)).predict(scaled)

    network = MLPRegressor(hidden_layer_sizes=_HIDDEN, activation="tanh", alpha=0.05, tol=0, warm_start=True)
    network.set_params(batch_size=min(512, len(features)), max_iter=_EPOCHS, random_state=seed % 2**32)
    estimates, scaled = linear, ((np.clip(features, lows, highs) - mean) / std).astype(np.float32)
    for iteration, rate in enumerate(_LEARNING_RATES):
        residuals = (targets(estimates, _LAMBDA if iteration else 0.85) - linear) / _TURNS_A_UNIT
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            # scikit-learn turns Ctrl-C into this warning, and would go on with a half-trained network.
            warnings.filterwarnings("error", "Training interrupted")
            try:
                network.set_params(learning_rate_init=rate).fit(scaled, residuals.astype(np.float32))
            except UserWarning as warning:
                raise warning.__context__ or warning from None
        estimates = linear + _TURNS_A_UNIT * network.predict(scaled)

    def folded(weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """Returns the same linear map for unscaled features."""
        return weights / std[:, None], biases - mean / std @ weights

    direct, offset = folded(ridge.coef_[:, None], np.array([ridge.intercept_]))
    first, *middle, (weights, biases) = zip(network.coefs_, network.intercepts_, strict=True)
    layers = [folded(*first), *middle, (_TURNS_A_UNIT * weights, _TURNS_A_UNIT * biases + offset)]
    dense = [DenseLayer(_rounded(weights), _rounded(biases)) for weights, biases in layers]
    return ValueWeights(FEATURES, _rounded(lows), _rounded(highs), dense, _rounded(direct[:, 0]))


def _rounded(values: Floats) -> list[Any]:
    return list(values.astype(float).round(6).tolist())


def _lambda_returns(totals: Floats, decisions: Trajectories, trace: float) -> Floats:
    """For each decision, the game's length as later decisions estimated it, less what their exploring lost."""
    estimates, regrets, ends = totals.tolist(), decisions.regret.tolist(), decisions.ends.tolist()
    returns, correction = [0.0] * len(ends), 0.0
    for index in range(len(ends) - 1, -1, -1):
        if math.isnan(ends[index]):
            td_error = estimates[index + 1] - regrets[index + 1] - estimates[index]
        else:
            td_error, correction = 0.0 if ends[index] == CUT_SHORT else ends[index] - estimates[index], 0.0
        correction = min(td_error, _MAX_TD_ERROR) + trace * correction
        returns[index] = estimates[index] + correction
    return np.array(returns)
