"""The options of the three long-term questions, with a row of network inputs for each."""

from typing import NamedTuple

import numpy as np

from agent.papers.neural.weights import INPUTS, Question
from agent.tours.chooser import Chooser
from agent.tours.evaluator import build_phase_state, upgraded_state
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from agent.tours.trains import eventual_speed
from crayonrails.graph.arrays import Floats
from crayonrails.rules import SPENDING_LIMIT, UPGRADE_PRICE
from crayonrails.view import View

_MIN_INVESTMENT = 3
_MAX_INPUT = 3.0
"""Inputs are scaled to about -1 to 1 on the usual boards, and are clipped to this on any board."""


class OptionSet(NamedTuple):
    question: Question
    options: list[int]
    """Indexes of trains in the rules, amounts to spend on track, or indexes of cities."""
    rows: Floats

    @property
    def may_decline(self) -> bool:
        """Whether the first option is to do nothing. That option has no row, and a score of 0."""
        return self.question != "major"


def upgrades(chooser: Chooser, view: View, plan: Plan) -> OptionSet:
    """Offers the present train, and each upgrade that leaves the tour funded."""
    evaluator, now, trains = chooser.evaluator, view.train, view.board.rules.trains
    options, rows = [trains.index(now)], []
    for train in (view.board.trains[name] for name in now.upgrades):
        if chooser.can_spare_upgrade(view, plan, train.name):
            without = evaluator.simulate(view, plan, build_phase_state(view))
            upgraded = evaluator.simulate(view, plan, upgraded_state(view, train.name))
            delay = upgraded.reached[0, -1] - without.reached[0, -1]
            cash = view.me.cash - UPGRADE_PRICE
            reserve = cash + sum(stop.payout for stop in plan.stops if stop.card) - without.cost[0, -1]
            gains = 3 * (eventual_speed(view.board, now, train) / now.speed - 1), 2 * (train.loads / now.loads - 1)
            progress = 2 * GoalProgress(evaluator.network, view).fraction_done - 1
            options.append(trains.index(train))
            rows.append((*gains, now != trains[0], delay, _cash(view, cash), _cash(view, reserve), progress))
    return _offer("upgrade", options, rows)


def investments(chooser: Chooser, view: View, needed: int, affordable: int, tour_price: int) -> OptionSet:
    """Offers to spend what the tour needs in this turn, all that is safe, or the amount halfway between."""
    network, spare = chooser.evaluator.network, affordable - needed
    amounts = [amount for amount in (spare // 2, spare) if amount >= _MIN_INVESTMENT]
    rows = []
    if amounts:
        progress, upgraded = GoalProgress(network, view), view.train != view.board.rules.trains[0]
        cash_needed = max(max(view.position.cash_to_win - view.me.cash, 0) + progress.joining, 1)
        standing = 2 * progress.fraction_done - 1, progress.joining / 40 - 1, 4 * progress.joining / cash_needed - 1
        crowding = 8 * network.rival_nodes.mean()
        for amount in amounts:
            for_the_tour = min(max(tour_price - needed, 0) / amount, 1)
            cash = _cash(view, view.me.cash - needed - amount)
            rows.append((2 * amount / SPENDING_LIMIT - 1, for_the_tour, upgraded, cash, *standing, crowding))
    return _offer("invest", [needed, *(needed + amount for amount in amounts)], rows)


def majors(chooser: Chooser, view: View, plan: Plan) -> OptionSet:
    """Offers the majors that the network would still lack after the tour, unless it would reach enough of them."""
    network, graph = chooser.evaluator.network, chooser.evaluator.graph
    progress = GoalProgress(network, view)
    landmarks, cost_to = progress.landmarks, progress.cost_to_after(plan.sections)
    joining = landmarks.joining(cost_to)
    demanded = [demand.city for card in view.hand for demand in card]
    options, rows = [], []
    for landmark, city in enumerate(graph.majors if joining else ()):
        if price := int(cost_to[landmark]):
            joined = np.minimum(cost_to, landmarks.from_each(graph.arcs.centre[city : city + 1])[0])
            detour = price + landmarks.joining(joined) - joining
            rivals = network.rival_nodes[graph.arcs.site == city].sum()
            in_hand = demanded.count(graph.cities[city].name)
            options.append(city)
            rows.append((price / SPENDING_LIMIT - 1, detour / 10, (cost_to - joined).mean() / 3, in_hand, rivals / 3))
    return _offer("major", options, rows)


def _cash(view: View, cash: float) -> float:
    return 4 * cash / max(view.position.cash_to_win, SPENDING_LIMIT) - 1


def _offer(question: Question, options: list[int], rows: object) -> OptionSet:
    inputs = np.array(rows, float).reshape(-1, len(INPUTS[question]))
    return OptionSet(question, options, inputs.clip(-_MAX_INPUT, _MAX_INPUT))
