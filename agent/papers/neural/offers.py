"""The three long-term questions. Each is put as a list of options, with one row of inputs for each."""

from typing import Literal, NamedTuple

import numpy as np

from agent.tours.chooser import Chooser
from agent.tours.evaluator import build_phase_state, upgraded_state
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from agent.tours.trains import eventual_speed
from crayonrails.graph.arrays import Floats
from crayonrails.rules import SPENDING_LIMIT, UPGRADE_PRICE
from crayonrails.view import View

Question = Literal["upgrade", "invest", "major"]

INPUTS: dict[Question, tuple[str, ...]] = {
    "upgrade": ("faster", "roomier", "upgraded", "delay", "cash", "reserve", "progress"),
    "invest": ("amount", "for_the_tour", "upgraded", "cash", "progress", "joining", "pressure", "crowding"),
    "major": ("price", "detour", "coverage", "in_hand", "rivals"),
}

MAY_DECLINE: tuple[Question, ...] = ("upgrade", "invest")
"""Their first option is to do nothing. It has no row, and a score of 0."""

_LEAST_INVESTMENT = 3
_FURTHEST = 3.0
"""Inputs are scaled to about -1 to 1 on the usual boards, and held within this on all."""


class Offer(NamedTuple):
    question: Question
    options: list[int]
    """Trains by their place in the rules, the turn's spending on track, or cities by their index."""
    rows: Floats


def upgrades(chooser: Chooser, view: View, plan: Plan) -> Offer:
    """Only those that the tour can spare."""
    evaluator, now, trains = chooser.evaluator, view.train, view.board.rules.trains
    options, rows = [trains.index(now)], []
    for train in (view.board.trains[name] for name in now.upgrades):
        if chooser.can_spare_upgrade(view, plan, train.name):
            without = evaluator.simulate(view, plan, build_phase_state(view))
            delay = (
                evaluator.simulate(view, plan, upgraded_state(view, train.name)).reached[0, -1] - without.reached[0, -1]
            )
            cash = view.me.cash - UPGRADE_PRICE
            reserve = cash + sum(stop.payout for stop in plan.stops if stop.card) - without.cost[0, -1]
            gains = 3 * (eventual_speed(view.board, now, train) / now.speed - 1), 2 * (train.loads / now.loads - 1)
            progress = 2 * GoalProgress(evaluator.network, view).fraction_done - 1
            options.append(trains.index(train))
            rows.append((*gains, now != trains[0], delay, _cash(view, cash), _cash(view, reserve), progress))
    return _offer("upgrade", options, rows)


def investments(chooser: Chooser, view: View, needed: int, most: int, tour_price: int) -> Offer:
    """The turn's spending on track: what the tour needs now, all that is safe, or halfway between."""
    network, spare = chooser.evaluator.network, most - needed
    amounts = [amount for amount in (spare // 2, spare) if amount >= _LEAST_INVESTMENT]
    rows = []
    if amounts:
        goal = GoalProgress(network, view)
        short = max(view.position.cash_to_win - view.me.cash, 0) + goal.joining
        upgraded = view.train != view.board.rules.trains[0]
        standing = 2 * goal.fraction_done - 1, goal.joining / 40 - 1, 4 * goal.joining / max(short, 1) - 1
        crowding = 8 * network.rival_nodes.mean()
        for amount in amounts:
            for_the_tour = min(max(tour_price - needed, 0) / amount, 1)
            cash = _cash(view, view.me.cash - needed - amount)
            rows.append((2 * amount / SPENDING_LIMIT - 1, for_the_tour, upgraded, cash, *standing, crowding))
    return _offer("invest", [needed, *(needed + amount for amount in amounts)], rows)


def majors(chooser: Chooser, view: View, plan: Plan) -> Offer:
    """Those that the network does not reach, even with the tour's track. None once it reaches enough."""
    network, graph = chooser.evaluator.network, chooser.evaluator.graph
    goal = GoalProgress(network, view)
    reach, near = goal.landmarks, goal.cost_to_after(plan.sections)
    joining = reach.joining(near)
    demanded = [demand.city for card in view.hand for demand in card]
    options, rows = [], []
    for landmark, city in enumerate(graph.majors if joining else ()):
        if price := int(near[landmark]):
            joined = np.minimum(near, reach.from_each(graph.arcs.centre[city : city + 1])[0])
            detour = price + reach.joining(joined) - joining
            rivals = network.rival_nodes[graph.arcs.site == city].sum()
            in_hand = demanded.count(graph.cities[city].name)
            options.append(city)
            rows.append((price / SPENDING_LIMIT - 1, detour / 10, (near - joined).mean() / 3, in_hand, rivals / 3))
    return _offer("major", options, rows)


def _cash(view: View, cash: float) -> float:
    return 4 * cash / max(view.position.cash_to_win, SPENDING_LIMIT) - 1


def _offer(question: Question, options: list[int], rows: object) -> Offer:
    inputs = np.array(rows, float).reshape(-1, len(INPUTS[question]))
    return Offer(question, options, inputs.clip(-_FURTHEST, _FURTHEST))
