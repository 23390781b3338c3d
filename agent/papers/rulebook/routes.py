"""The middle level's options: the ways to lay the track of a mission."""

from typing import NamedTuple

import numpy as np

from agent.papers.rulebook.levels import ROUTE, Offer
from agent.papers.rulebook.missions import Missions
from agent.papers.rulebook.situation import player_facts
from agent.tours.chooser import leaves_working_cash
from agent.tours.plan import Plan
from agent.tours.scorer import WIN_MARGIN, Scorer
from agent.tours.settings import DIRECT, STEERED, THRIFTY, RouteStyle
from crayonrails.view import View

_STYLES = {"direct": DIRECT, "steered": STEERED, "thrifty": RouteStyle(steer=True, thrift=2), "cheapest": THRIFTY}
_MEASURES = [name for name in ROUTE.amounts if name.startswith("extra_")]


class Routes(NamedTuple):
    offer: Offer
    plans: list[Plan]


def offer_routes(view: View, missions: Missions, mission: int) -> Routes:
    """Those that differ and leave cash to go on with. The one by which the mission was judged is always such."""
    scorer, tour = missions.scorer, [missions.tours[mission]]
    evaluator, hauls = scorer.decision.evaluator, missions.batch.hauls
    plans: dict[str, Plan] = {}
    measures = []
    for action, style in _STYLES.items():
        batch = evaluator.evaluate(view, hauls, missions.batch.tours[tour], missions.batch.origins[tour], style)
        if not leaves_working_cash(view, batch)[0]:
            continue
        plan = evaluator.plan(batch, 0)
        if any(np.array_equal(plan.arcs, other.arcs) for other in plans.values()):
            continue
        first, stats = batch.first_deliveries[0], scorer.network_stats(batch)
        reached, cost = batch.forecast.reached[0], batch.forecast.cost[0]
        to_first = reached[first], cost[first]
        later = reached[-1] - reached[first], cost[-1] - cost[first]
        measures.append((*to_first, *later, -stats.joining[0, first + 1], -stats.remoteness[0, first + 1]))
        surplus = int(batch.gain[0]) - scorer.to_earn
        may_win = surplus + WIN_MARGIN >= scorer.joining_scale * stats.joining[0, -1]
        plans[action] = _with_the_majors(scorer, plan, surplus) if may_win else plan
        if not cost[-1]:
            break
    extras = dict(zip(_MEASURES, (np.array(measures) - measures[0]).T, strict=True))
    return Routes(ROUTE.offer(list(plans), **player_facts(view), **extras), list(plans.values()))


def _with_the_majors(scorer: Scorer, plan: Plan, surplus: int) -> Plan:
    """If the mission pays for joining them, spare budget starts on that now."""
    evaluator = scorer.decision.evaluator
    joining = evaluator.sections_to_join(scorer.decision.view, plan.sections)
    if joining is None or evaluator.price(joining) > surplus:
        return plan
    return plan._replace(sections=np.concatenate((plan.sections, joining)), wins=True)
