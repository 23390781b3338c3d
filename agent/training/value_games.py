"""Plays games with the learned value, exploring a little, and records each decision for training."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from agent.core.features import FEATURES
from agent.core.value import ValueNetwork, ValueWeights
from agent.parts.knowledge import SparesByPlace
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import VALUE_SETTINGS
from agent.tours.value_scorer import ValueScorer
from crayonrails import BadInput, Board, View
from crayonrails.graph.arrays import Floats
from crayonrails.local import play_game

_QUICK = replace(VALUE_SETTINGS, kept_tours=24, kept_winners=8, styles=(), finishing_styles=())
CUT_SHORT = -1
_BREADTH = 5
_TEMPERATURE_TURNS = 0.25
_MILLIONS_A_TURN = 6.0


class Trajectories(NamedTuple):
    """One row for each decision, game after game. Times count from the start of the game."""

    features: Floats
    """Of the option taken. Not a number where it was a sure win, which needs no estimate."""
    begins: Floats
    """When the state that the features describe was to be reached, or when the sure win was to come."""
    regret: Floats
    """In turns, by which the option taken seemed worse than the best."""
    ends: Floats
    """At a player's last decision, the turns that it took, or CUT_SHORT if a rival won. Otherwise not a number."""


class _Explorer(TourPlanner):
    """Takes options by a softmax of their scores."""

    rng: np.random.Generator
    turn_worth: float
    rows: list[tuple[Floats, float, float]]

    def choose_tour(self, view: View) -> Plan:
        options = self.options(view, _BREADTH)
        scores = np.array([option.score for option in options]) / self.turn_worth
        taken = int((scores / _TEMPERATURE_TURNS + self.rng.gumbel(size=len(scores))).argmax())
        option, plan = options[taken], options[taken].plan
        if plan.discard:
            delay = 1.0 + view.position.turn.acted
        else:
            timed = self.evaluator.simulate(view, plan, turn_state(view))
            delay = timed.finished[0] if plan.wins else timed.reached[0, plan.first_delivery]
        features = np.full(len(FEATURES), np.nan) if option.features is None else option.features
        self.rows.append((features, view.position.round - 1 + delay, scores[0] - scores[taken]))
        return plan


class _Exploring(Part, frozen=True):
    seam = "chooser"
    value: ValueNetwork | None
    rows: list[tuple[Floats, float, float]]

    def fit(self, assembly: Assembly) -> None:
        settings = _QUICK if self.value else assembly.settings
        assembly.chooser = explorer = _Explorer(
            TourEvaluator(assembly.router), settings, partial(ValueScorer, self.value)
        )
        explorer.rng, explorer.rows = np.random.default_rng(assembly.rng.getrandbits(64)), self.rows
        explorer.turn_worth = 1.0 if self.value else _MILLIONS_A_TURN


def self_play(board: Board, weights: ValueWeights | None, seeds: Sequence[int], players: int = 1) -> Trajectories:
    """Without `weights`, the formula plays."""
    value = ValueNetwork(weights) if weights else None
    rows, ends = [], []
    for seed in seeds:
        explorers = [_Exploring(value, []) for _ in range(players)]
        position = play_game(board, [PlanningBot(AStar(), SparesByPlace(), each) for each in explorers], seed)
        for explorer, player in zip(explorers, position.players, strict=True):
            end = position.round if player.goal_met or players == 1 else CUT_SHORT
            rows += explorer.rows
            ends += [np.nan] * (len(explorer.rows) - 1) + [end] * bool(explorer.rows)
    if not rows:
        raise BadInput("the games were too short to learn from")
    features, begins, regret = map(np.array, zip(*rows, strict=True))
    return Trajectories(features, begins, regret, np.array(ends))
