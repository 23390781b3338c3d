"""Scores a tour by a formula: its payouts less its track and its time, with credit for track that serves again."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from agent.core.enumeration import ScoreParams
from agent.core.hand import HandArrays
from agent.core.landmarks import NetworkStats, network_stats
from agent.tours.evaluator import TourBatch, TourEvaluator, turn_state
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from agent.tours.settings import TourSettings
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.view import View

WIN_MARGIN = 6
"""The most by which the estimated price of joining the majors is likely to be wrong."""

_WALLED_OFF = 200
_NEAR_THE_END = 100
"""When less cash than this is needed to win, the price of joining the majors is found exactly."""


class DecisionContext(NamedTuple):
    """The inputs to one choice of tour."""

    evaluator: TourEvaluator
    settings: TourSettings
    view: View
    hand: HandArrays
    deliveries: int
    discards: int
    """The hands discarded since the last delivery."""


class Scores(NamedTuple):
    """These arrays have a row for each tour."""

    worth: Floats
    """The score, which is minus infinity if the tour cannot be funded."""
    joining: Ints
    """The estimated price of joining the majors after the tour."""
    features: Floats | None = None


class Scorer:
    """Scores tours, a sure win and a discard on one scale. This base class counts in millions."""

    def __init__(self, decision: DecisionContext) -> None:
        self.decision = decision
        evaluator, settings, view = decision[:3]
        self.goal = goal = GoalProgress(evaluator.network, view)
        self.landmarks, self.to_earn, joining = goal.landmarks, goal.to_earn, goal.joining
        if goal.has_track and self.to_earn + joining < _NEAR_THE_END:
            sections = evaluator.sections_to_join(view)
            joining = _WALLED_OFF if sections is None else evaluator.price(sections)
        self.joining_scale = joining / goal.joining if goal.joining else 1.0
        self.cash_needed = self.to_earn + joining
        """The cash that is still to be earned, including the price of joining the majors."""
        self.left = goal.share_of_goal(self.cash_needed)
        settled = min(decision.deliveries / settings.deliveries_to_settle, 1)
        self.turn_worth = _interpolate(settings.first_turn_worth, settings.settled_turn_worth, settled)
        self.turn_worth += settings.late_turn_worth * (1 - self.left)
        self.turn = turn_state(view)

    def score_params(self) -> ScoreParams:
        settings, view = self.decision.settings, self.decision.view
        return ScoreParams(
            cash=float(view.me.cash + view.credit),
            capacity=view.train.loads,
            speed=float(view.train.speed),
            turn_worth=self.turn_worth,
            delivery_bonus=settings.delivery_bonus,
            discount=settings.discount,
            price_share=_interpolate(settings.late_price_share, settings.early_price_share, self.left),
            price_certainty=settings.price_certainty,
            build_turns=settings.build_turns,
            to_win=float(self.cash_needed - WIN_MARGIN),
        )

    def network_stats(self, batch: TourBatch, joining_scale: float = 1.0) -> NetworkStats:
        goal, graph = self.goal, self.decision.evaluator.graph
        start = (
            goal.cost_to[None].repeat(len(batch.tours), 0)
            if goal.has_track
            else goal.landmarks.from_each(batch.origins)
        )
        return network_stats(graph.arcs, goal.landmarks.arrays, start, batch.paths, joining_scale)

    def scores(self, batch: TourBatch) -> Scores:
        settings, funded, payout = self.decision.settings, batch.funded, batch.stop_arrays.payout
        stats = self.network_stats(batch)
        joining_credit = _interpolate(settings.late_joining_credit, settings.early_joining_credit, self.left)
        # What the tour has cost in all by each stop. Column 0 is the start.
        cost = joining_credit * stats.joining + settings.coverage_credit * self.left * stats.remoteness
        cost[:, 1:] += batch.forecast.cost
        cost[funded, 1:] += self.turn_worth * (batch.forecast.reached[funded] - self.turn.now)

        delivers = payout >= 0
        earned = delivers * (payout + settings.delivery_bonus)
        discount = settings.discount ** (delivers.cumsum(axis=1) - delivers)
        worth = (discount * (earned - cost[:, 1:] + cost[:, :-1])).sum(axis=1)
        worth -= settings.lean_penalty * np.maximum(settings.lean_cash - self.decision.view.me.cash - batch.gain, 0)
        joining = (self.joining_scale * stats.joining[:, -1]).round().astype(np.int32)
        return Scores(np.where(funded, worth, -np.inf), joining)

    def remarks(self, plan: Plan) -> tuple[str, ...]:
        """Returns a subclass's remarks on a tour, for a bot that explains itself."""
        return ()

    def win_worth(self, turns: int) -> float:
        """The score of a tour that wins after `turns` turns, including this one."""
        return self.cash_needed + self.decision.settings.win_bonus - self.turn_worth * (turns - self.turn.now)

    def discard_worth(self) -> tuple[float, Floats | None]:
        """Returns the discard's score, which a tour must beat, and its features if the scorer has any."""
        settings, turn = self.decision.settings, self.decision.view.position.round
        if turn <= 2:
            return settings.first_turn_bar if turn == 1 else settings.second_turn_bar, None
        return settings.discard_bar - settings.bar_drop * self.decision.discards, None


ScorerFactory = Callable[[DecisionContext], Scorer]


def _interpolate(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
