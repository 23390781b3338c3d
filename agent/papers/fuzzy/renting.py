"""Lays one tour twice: on the player's own track alone, and over rivals' track wherever that is shorter or cheaper."""

import numpy as np

from agent.core.enumeration import CARD, DEMAND, GOOD, MAX_STOPS, SOURCE
from agent.tours.evaluator import TourEvaluator
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan, Stop
from agent.tours.settings import RouteStyle
from crayonrails.graph.arrays import Ints
from crayonrails.view import View

_BUILDING = RouteStyle(steer=True, rent=-1)
_RENTING = RouteStyle(steer=True, rent=10)


def both_ways(evaluator: TourEvaluator, view: View, plan: Plan) -> tuple[Plan, Plan] | None:
    """The built and the rented one, of which `plan` is one. None if there is no such choice, or no cash for it."""
    if view.me.at is None or not evaluator.network.rival_nodes.any():
        return None
    rents = _rents(evaluator, plan)
    hauls = Hauls(evaluator.graph, view)
    origins = np.array(evaluator.origins(view), np.int32)
    batch = evaluator.evaluate(view, hauls, _tour_of(hauls, plan)[None], origins, _BUILDING if rents else _RENTING)
    if not batch.funded[0]:
        return None
    other = evaluator.plan(batch, 0)
    if _rents(evaluator, other) == rents:
        return None
    return (other, plan) if rents else (plan, other)


def _rents(evaluator: TourEvaluator, plan: Plan) -> bool:
    return bool((evaluator.network.costs.owner[plan.arcs] >= 0).any())


def _tour_of(hauls: Hauls, plan: Plan) -> Ints:
    def code(stop: Stop) -> int:
        if stop.card is None:
            columns, values = [GOOD, SOURCE], [hauls.goods.index(stop.good), stop.city]
        else:
            columns, values = [CARD, DEMAND], [hauls.hand.index(stop.card), stop.demand]
        haul: int = hauls.rows[:, columns].tolist().index(values)
        return 2 * haul + (stop.card is not None)

    codes = list(map(code, plan.stops))
    return np.array(codes + [-1] * (MAX_STOPS - len(codes)), np.int32)
