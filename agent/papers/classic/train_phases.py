"""Trains the weights by which `classic` ranks hauls in each phase of the game."""

import math
from functools import partial

from agent.papers.classic.bot import ByPhase
from agent.papers.classic.chooser import MAX_WEIGHT, Phases, Preference
from agent.parts.routers import AStar
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner, play_table
from agent.training.tune import Parameters, tune

_LOG_SIGMAS = {"richness": 0.2, "approach": 0.35, "new_track": 0.6}
_SIGMAS = _LOG_SIGMAS | {
    "remoteness": 0.5,
    "track_price": 0.35,
    "major_credit": 0.4,
    "surplus_discount": 0.5,
    "grouping": 0.25,
    "pairing": 1.0,
}
"""The first step size for each field of `Preference`. Positive fields are tuned by their logarithms."""
_TREND_SHARE = 0.7
"""The step size for a field's change from one phase to the next, as a share of the field's own."""


def train_phases(config: TrainingConfig, runner: SelfPlayRunner) -> Phases:
    sigmas = _SIGMAS | {f"{name}.trend": _TREND_SHARE * sigma for name, sigma in _SIGMAS.items()}
    return _phases(tune(partial(_turns, config), sigmas, config.games, config.seed, runner))


def _phases(parameters: Parameters) -> Phases:
    """Each field has a level and a trend, so that the phases share the noisy games' evidence. Zeros are untrained."""

    def weight(name: str, from_middle: int) -> float:
        value = parameters[name] + from_middle * parameters[f"{name}.trend"]
        limit = 1.0 if name == "surplus_discount" else MAX_WEIGHT
        return round(min(math.exp(value) if name in _LOG_SIGMAS else value, limit), 3)

    return Phases(*(Preference(**{name: weight(name, phase) for name in _SIGMAS}) for phase in (-1, 0, 1)))


def _turns(config: TrainingConfig, candidates: list[Parameters], deal: int) -> list[int]:
    """The router is the plain one, so that the result does not depend on the selector's weights."""
    board, seed = config.board(deal // 2), config.deal("phases", deal)

    def play(phases: Phases) -> int:
        return play_table(board, 1, seed, lambda _: (AStar(), ByPhase(phases)))[0].turns

    return [play(_phases(each)) for each in candidates]
