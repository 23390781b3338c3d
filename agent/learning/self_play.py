"""Plays games with the learned value, exploring a little, and records each decision for training."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from agent.compiling import Floats
from agent.htn.planning_bot import PlanningBot
from agent.knowledge.features import FEATURES
from agent.knowledge.value import Value, ValueWeights
from agent.parts.knowledge import SparesByPlace
from agent.parts.part import Assembly, Part
from agent.parts.routers import AStar
from agent.tours.plan import Plan
from agent.tours.settings import FOR_THE_VALUE
from agent.tours.surveyor import Surveyor, clock
from agent.tours.tour_planner import TourPlanner
from agent.tours.valuing import ValueScorer
from crayonrails import BadInput, Board, Bot, View
from crayonrails.boardfile import DeckCard
from crayonrails.bot import seated
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.position import Position

_QUICK = replace(FOR_THE_VALUE, kept_tours=24, kept_winners=8, styles=(), finishing_styles=())
CUT_SHORT = -1
_BREADTH = 5
_TEMPERATURE_TURNS = 0.25
_MILLIONS_A_TURN = 6.0


class Decisions(NamedTuple):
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
        if plan.poor:
            delay = 1.0 + view.position.turn.acted
        else:
            timed = self.surveyor.time(view, plan, clock(view))
            delay = timed.finished[0] if plan.wins else timed.reached[0, plan.first_delivery]
        features = np.full(len(FEATURES), np.nan) if option.features is None else option.features
        self.rows.append((features, view.position.round - 1 + delay, scores[0] - scores[taken]))
        return plan


class _Exploring(Part, frozen=True):
    seam = "chooser"
    value: Value | None
    rows: list[tuple[Floats, float, float]]

    def fit(self, assembly: Assembly) -> None:
        settings = _QUICK if self.value else assembly.settings
        assembly.chooser = explorer = _Explorer(Surveyor(assembly.router), settings, partial(ValueScorer, self.value))
        explorer.rng, explorer.rows = np.random.default_rng(assembly.rng.getrandbits(64)), self.rows
        explorer.turn_worth = 1.0 if self.value else _MILLIONS_A_TURN


def played_match(board: Board, bots: Sequence[Bot], seed: int, stacked: Sequence[DeckCard] | None = None) -> Position:
    """The position at its end."""
    match = Match.begin(board, [Seat(str(seat), "learner") for seat in range(len(bots))], seed, stacked)
    for driver in play_out(match, [seated(bot, seed, seat) for seat, bot in enumerate(bots)]):
        if driver.failure:
            raise RuntimeError(driver.failure)
    return match.game.position


def self_play(board: Board, weights: ValueWeights | None, seeds: Sequence[int], players: int = 1) -> Decisions:
    """Without `weights`, the formula plays."""
    value = Value(weights) if weights else None
    rows, ends = [], []
    for seed in seeds:
        explorers = [_Exploring(value, []) for _ in range(players)]
        position = played_match(board, [PlanningBot(AStar(), SparesByPlace(), each) for each in explorers], seed)
        for explorer, player in zip(explorers, position.players, strict=True):
            end = position.round if player.goal_met or players == 1 else CUT_SHORT
            rows += explorer.rows
            ends += [np.nan] * (len(explorer.rows) - 1) + [end] * bool(explorer.rows)
    if not rows:
        raise BadInput("the games were too short to learn from")
    features, begins, regret = map(np.array, zip(*rows, strict=True))
    return Decisions(features, begins, regret, np.array(ends))
