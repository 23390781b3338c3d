"""The crisp inputs of the rules. They are relative to the board, so that one rule file suits all boards."""

from typing import NamedTuple

from agent.core.demand import demand_model_of
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from crayonrails.view import View

Inputs = dict[str, float]

_SHORTEST_TURNS = 0.5
"""A delivery next door would otherwise have a profit a turn without limit."""


class _Totals(NamedTuple):
    payout: int
    cost: int
    """Track and rent."""
    track: int
    lasting: int
    """What its track takes off the price of joining the majors."""
    wait: float
    turns: float


class Measures:
    """For one decision."""

    def __init__(self, evaluator: TourEvaluator, view: View, discards: int) -> None:
        self._evaluator, self._view = evaluator, view
        self._footing = GoalProgress(evaluator.network, view)
        self._clock = turn_state(view)
        self._usual_pay = max(demand_model_of(evaluator.graph).pay_per_step, 1e-3) * view.train.speed
        self._player = {"cash": view.me.cash, "progress": 100 * self._footing.fraction_done, "discards": discards}

    def of_tour(self, plan: Plan) -> Inputs:
        tour = self._totals(plan)
        return self._player | {
            "profit": 100 * (tour.payout - tour.cost + tour.lasting) / tour.turns / self._usual_pay,
            "wait": tour.wait,
            "outlay": _percent(tour.cost, tour.payout),
            "lasting": _percent(tour.lasting, tour.track),
            "reserve": self._view.me.cash + tour.payout - tour.cost,
            "deliveries": sum(stop.card is not None for stop in plan.stops),
        }

    def of_building(self, built: Plan, rented: Plan) -> Inputs:
        """One tour, laid on own track alone and laid over rivals' track too."""
        own, other = self._totals(built), self._totals(rented)
        return self._player | {
            "premium": own.cost - other.cost,
            "delay": own.turns - other.turns,
            "lasting": _percent(own.lasting - other.lasting, own.track - other.track),
            "reserve": self._view.me.cash + own.payout - own.cost,
        }

    def _totals(self, plan: Plan) -> _Totals:
        timed, goal = self._evaluator.simulate(self._view, plan, self._clock), self._footing
        track = self._evaluator.price(plan.sections)
        saved = goal.joining - goal.landmarks.joining(goal.cost_to_after(plan.sections))
        return _Totals(
            payout=sum(stop.payout for stop in plan.stops if stop.card),
            cost=int(timed.cost[0, -1]),
            track=track,
            lasting=min(max(saved, 0), track),
            wait=float(timed.reached[0, plan.first_delivery]) - self._clock.now,
            turns=max(float(timed.reached[0, -1]) - self._clock.now, _SHORTEST_TURNS),
        )


def _percent(part: float, whole: float) -> float:
    return 100 * max(part, 0) / max(whole, 1)
