"""The crisp inputs of the rules. They are scaled to the board, so that one rule file suits all boards."""

from typing import NamedTuple

from agent.core.demand import demand_model_of
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from crayonrails.view import View

Case = dict[str, float]

_MIN_TURNS = 0.5
"""Without it, a very short tour would have an unlimited profit per turn."""


class _Totals(NamedTuple):
    payout: int
    cost: int
    """Track and rent."""
    track: int
    lasting: int
    """How much the tour's track lowers the price of joining the majors."""
    wait: float
    turns: float


class FuzzyInputs:
    """Computes the inputs for one decision."""

    def __init__(self, evaluator: TourEvaluator, view: View, discards: int) -> None:
        self._evaluator, self._view = evaluator, view
        self._progress = GoalProgress(evaluator.network, view)
        self._turn = turn_state(view)
        self._pay_per_turn = max(demand_model_of(evaluator.graph).pay_per_step, 1e-3) * view.train.speed
        self._player = {"cash": view.me.cash, "progress": 100 * self._progress.fraction_done, "discards": discards}

    def for_tour(self, plan: Plan) -> Case:
        tour = self._totals(plan)
        return self._player | {
            "profit": 100 * (tour.payout - tour.cost + tour.lasting) / tour.turns / self._pay_per_turn,
            "wait": tour.wait,
            "outlay": _percent(tour.cost, tour.payout),
            "lasting": _percent(tour.lasting, tour.track),
            "reserve": self._view.me.cash + tour.payout - tour.cost,
            "deliveries": sum(stop.card is not None for stop in plan.stops),
        }

    def for_build(self, built: Plan, rented: Plan) -> Case:
        """Compares one tour on the player's own track with the same tour over rivals' track."""
        own, other = self._totals(built), self._totals(rented)
        return self._player | {
            "premium": own.cost - other.cost,
            "delay": own.turns - other.turns,
            "lasting": _percent(own.lasting - other.lasting, own.track - other.track),
            "reserve": self._view.me.cash + own.payout - own.cost,
        }

    def _totals(self, plan: Plan) -> _Totals:
        forecast, progress = self._evaluator.simulate(self._view, plan, self._turn), self._progress
        track = self._evaluator.price(plan.sections)
        saved = progress.joining - progress.landmarks.joining(progress.cost_to_after(plan.sections))
        return _Totals(
            payout=sum(stop.payout for stop in plan.stops if stop.card),
            cost=int(forecast.cost[0, -1]),
            track=track,
            lasting=min(max(saved, 0), track),
            wait=float(forecast.reached[0, plan.first_delivery]) - self._turn.now,
            turns=max(float(forecast.reached[0, -1]) - self._turn.now, _MIN_TURNS),
        )


def _percent(part: float, whole: float) -> float:
    return 100 * max(part, 0) / max(whole, 1)
