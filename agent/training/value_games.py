"""The games that the value learns from: bots explore a little, and each of their decisions is recorded."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

import numpy as np
from msgspec.structs import replace

from agent.core.features import FEATURES
from agent.core.value import ValueNetwork, ValueWeights
from agent.parts.knowledge import SparesByPlace
from agent.parts.part import Assembly, Part
from agent.parts.routers import AStar
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import VALUE_SETTINGS
from agent.tours.value_scorer import ValueScorer
from agent.training.boards import TrainingConfig, variation_of
from agent.training.self_play import play_table
from crayonrails import BadInput, Board, View
from crayonrails.graph.arrays import Floats

_QUICK_SETTINGS = replace(VALUE_SETTINGS, kept_tours=24, kept_winners=8, styles=(), finishing_styles=())
CUT_SHORT = -1
_MAX_OPTIONS = 5
_TEMPERATURE_TURNS = 0.25
_MILLIONS_A_TURN = 6.0


class Trajectories(NamedTuple):
    """One row for each decision, game after game. Times are in turns from the start of the game."""

    features: Floats
    """The afterstate of the option taken. NaN for a sure win, which needs no estimate."""
    times: Floats
    """When the afterstate, or the sure win, was due to be reached."""
    regret: Floats
    """The turns by which the option taken seemed worse than the best."""
    ends: Floats
    """At a player's last decision, the length of the game, or `CUT_SHORT` if a rival won. Elsewhere NaN."""


class _Explorer(TourPlanner):
    """Samples options from a softmax of their scores."""

    rng: np.random.Generator
    score_per_turn: float
    rows: list[tuple[Floats, float, float]]

    def choose_tour(self, view: View) -> Plan:
        options = self.options(view, _MAX_OPTIONS)
        scores = np.array([option.score for option in options]) / self.score_per_turn
        taken = int((scores / _TEMPERATURE_TURNS + self.rng.gumbel(size=len(scores))).argmax())
        option, plan = options[taken], options[taken].plan
        if plan.discard:
            delay = 1.0 + view.position.turn.acted
        else:
            timeline = self.evaluator.simulate(view, plan, turn_state(view))
            delay = timeline.finished[0] if plan.wins else timeline.reached[0, plan.first_delivery]
        features = np.full(len(FEATURES), np.nan) if option.features is None else option.features
        self.rows.append((features, view.position.round - 1 + delay, scores[0] - scores[taken]))
        return plan


class _Exploring(Part, frozen=True):
    seam = "chooser"
    value: ValueNetwork | None

    def fit(self, assembly: Assembly) -> None:
        settings = _QUICK_SETTINGS if self.value else assembly.settings
        assembly.chooser = explorer = _Explorer(
            TourEvaluator(assembly.router), settings, partial(ValueScorer, self.value)
        )
        explorer.rng, explorer.rows = np.random.default_rng(assembly.rng.getrandbits(64)), []
        explorer.score_per_turn = 1.0 if self.value else _MILLIONS_A_TURN


def play_batch(config: TrainingConfig, weights: ValueWeights | None, kind: str, index: int, games: int) -> Trajectories:
    """Plays on the board of this `index`. `kind` is `solo`, `rivals` or `also`, and `games` counts each seat's."""
    if kind == "also":
        board = variation_of(config.also[index % len(config.also)], config.seed, index)
    else:
        board = config.board(index, events=kind == "rivals")
    players = (2, 4, 4, 5)[index % 4] if kind == "rivals" else 1
    deals = [config.deal("value", index, game) for game in range(math.ceil(games / players))]
    return explore(board, weights, deals, players)


def explore(board: Board, weights: ValueWeights | None, deals: Sequence[int], players: int = 1) -> Trajectories:
    """Without `weights`, tours are scored by the formula."""
    parts = AStar(), SparesByPlace(), _Exploring(ValueNetwork(weights) if weights else None)
    rows, ends = [], []
    for deal in deals:
        for episode in (table := play_table(board, players, deal, lambda _: parts)):
            if own := cast(_Explorer, episode.chooser).rows:
                end = episode.turns if episode.goal_met or len(table) == 1 else CUT_SHORT
                rows += own
                ends += [np.nan] * (len(own) - 1) + [end]
    if not rows:
        raise BadInput("the games were too short to learn from")
    features, times, regret = map(np.array, zip(*rows, strict=True))
    return Trajectories(features, times, regret, np.array(ends))
