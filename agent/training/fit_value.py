"""Fits the value network to self-play by TD(λ): each target mixes the next estimate with what really followed."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from agent.core.features import FEATURES
from agent.core.value import DenseLayer, ValueWeights
from agent.training.value_games import CUT_SHORT, Trajectories
from crayonrails.graph.arrays import Floats

_HIDDEN = (64, 32)
_TRACE = 0.3
_WORST_SURPRISE = 12.0
"""In turns. One game that went broke must not outweigh a hundred."""
_RATES = (3e-3, 3e-3, 2e-3, 2e-3, 1e-3, 5e-4, 1e-4)
"""The learning rate for each renewal of the targets."""
_EPOCHS = 8
_TURNS_A_UNIT = 4.0


def fit_value(batches: Sequence[Trajectories], seed: int) -> ValueWeights:
    decisions = Trajectories(*map(np.concatenate, zip(*batches, strict=True)))
    known = ~np.isnan(decisions.features[:, 0])
    features = decisions.features[known]
    lows, highs = np.quantile(features, [0.0005, 0.9995], axis=0)
    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.01)
    scaled = (features - mean) / spread

    def targets(estimates: Floats, trace: float) -> Floats:
        totals = decisions.begins.copy()
        totals[known] += estimates
        return (_returns(totals, decisions, trace) - decisions.begins)[known]

    line, straight = Ridge(alpha=10.0), features[:, FEATURES.index("short")] / 6
    for _ in range(3):
        straight = line.fit(scaled, targets(straight, 1.0)).predict(scaled)

    network = MLPRegressor(hidden_layer_sizes=_HIDDEN, activation="tanh", alpha=0.05, tol=0, warm_start=True)
    network.set_params(batch_size=min(512, len(features)), max_iter=_EPOCHS, random_state=seed % 2**32)
    estimates, scaled = straight, ((np.clip(features, lows, highs) - mean) / spread).astype(np.float32)
    for renewal, rate in enumerate(_RATES):
        residuals = (targets(estimates, _TRACE if renewal else 0.85) - straight) / _TURNS_A_UNIT
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.set_params(learning_rate_init=rate).fit(scaled, residuals.astype(np.float32))
        estimates = straight + _TURNS_A_UNIT * network.predict(scaled)

    def folded(weights: Floats, biases: Floats) -> tuple[Floats, Floats]:
        """The same linear map, for unscaled features."""
        return weights / spread[:, None], biases - mean / spread @ weights

    direct, offset = folded(line.coef_[:, None], np.array([line.intercept_]))
    first, *middle, (weights, biases) = zip(network.coefs_, network.intercepts_, strict=True)
    layers = [folded(*first), *middle, (_TURNS_A_UNIT * weights, _TURNS_A_UNIT * biases + offset)]
    plain = [DenseLayer(_rounded(weights), _rounded(biases)) for weights, biases in layers]
    return ValueWeights(FEATURES, _rounded(lows), _rounded(highs), plain, _rounded(direct[:, 0]))


def _rounded(values: Floats) -> list[Any]:
    return list(values.astype(float).round(6).tolist())


def _returns(totals: Floats, decisions: Trajectories, trace: float) -> Floats:
    """By decision, the length of the game as later decisions saw it, less what their exploring lost."""
    estimates, regrets, ends = totals.tolist(), decisions.regret.tolist(), decisions.ends.tolist()
    returns, owed = [0.0] * len(ends), 0.0
    for index in range(len(ends) - 1, -1, -1):
        if math.isnan(ends[index]):
            replan_reason = estimates[index + 1] - regrets[index + 1] - estimates[index]
        else:
            replan_reason, owed = 0.0 if ends[index] == CUT_SHORT else ends[index] - estimates[index], 0.0
        owed = min(replan_reason, _WORST_SURPRISE) + trace * owed
        returns[index] = estimates[index] + owed
    return np.array(returns)
