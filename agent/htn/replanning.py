"""The methods of `process_result`, which ask the chooser for a plan that can be carried out."""

from collections.abc import Callable

from agent.htn.engine import Moment, Step, Subtasks
from agent.tours.chooser import MOST_DISCARDS, WORKING_CASH, Chooser
from agent.tours.on_credit import delivery_on_credit
from agent.tours.plan import Plan
from agent.tours.surveyor import Surveyor, clock
from agent.tours.timeline import NEVER
from crayonrails.actions import Backtrack
from crayonrails.referee.access.paths import first_reserved, ways_are_kept
from crayonrails.view import View

_EARNED_IN_A_TURN = 5


def replan(now: Moment) -> Subtasks | None:
    surveyor, view = now.chooser.surveyor, now.view
    reason = "a flood has removed track" if surveyor.network.sync(view) else now.surprise
    reason = reason or ("the last plan was poor" if now.plan.poor else surveyor.obstacle(view, now.plan))
    if not reason:
        return None
    # It has begun a tour, or new hands have not helped. Only among rivals is there a reserve to give up.
    is_committed = bool(now.plan.stops and not now.plan.poor) or now.plan.hands_given_up >= MOST_DISCARDS
    plan = _funded_plan(now.chooser, view, is_committed and len(view.position.players) > 1)
    if plan.poor:
        plan = plan._replace(hands_given_up=now.plan.hands_given_up + (not view.position.turn.acted))
    if _should_turn_round(now.chooser, view, plan):
        return [Step(Backtrack(), Plan(poor=True), "turning here is quicker than running on to a city", waits=True)]
    if now.chooser.explains and not plan.poor:
        plan = plan._replace(reasons=plan.reasons + surveyor.router.describe(plan.arcs))
    return [Step(None, plan, reason)]


def _funded_plan(chooser: Chooser, view: View, is_committed: bool) -> Plan:
    """A player who `is_committed`, or is short of cash, gives up its reserve before it gives up its hand."""
    surveyor, is_short = chooser.surveyor, view.me.cash < WORKING_CASH
    surveyor.last_resort = False
    plan = _lawful_plan(surveyor, view, chooser.plan)
    if plan.poor and not plan.stops and (is_short or is_committed):
        surveyor.last_resort = True
        plan = _lawful_plan(surveyor, view, chooser.plan)
    if plan.poor and is_short and view.credit:
        surveyor.last_resort = True
        plan = _lawful_plan(surveyor, view, lambda _: delivery_on_credit(surveyor, view) or plan)
    return plan


def _lawful_plan(surveyor: Surveyor, view: View, make_plan: Callable[[View], Plan]) -> Plan:
    """It leaves the rivals their ways (R56). What a plan may not build is closed, and another is made."""
    plan, closed = make_plan(view), []
    while not plan.poor and ways_are_kept(view):
        if not (reserved := first_reserved(view, view.seat, *surveyor.edges_to_build(plan))):
            break
        arc = (surveyor.graph.ferry_arc if reserved.is_ferry else surveyor.graph.land_arc)(*reserved.edge)
        if arc in closed:
            break  # The chooser takes no notice, so the referee will refuse the build instead.
        closed.append(arc)
        surveyor.network.set_open(arc, False)
        plan = make_plan(view)
    for arc in closed:
        surveyor.network.set_open(arc, True)
    return plan


def _should_turn_round(chooser: Chooser, view: View, plan: Plan) -> bool:
    """Whether a turn spent on `backtracking` frees a stuck train, or serves the plan's next delivery better (R52)."""
    surveyor, rules = chooser.surveyor, view.board.rules
    if not rules.backtracking or rules.reverse_anywhere or view.me.at in view.board.stations:
        return False
    if not view.is_legal(Backtrack()) or not (plan.stops or plan.poor):
        return False
    turned = View(view.board, view.position.copy(), view.track, view.seat)
    turned.me.came_from = None
    last_resort = surveyor.last_resort
    without = _turns_to_deliver(surveyor, view, plan)
    other = _funded_plan(chooser, turned, last_resort)
    with_it = 1 + _turns_to_deliver(surveyor, turned, other)
    surveyor.last_resort = last_resort
    if other.poor or not other.stops or not plan.stops:
        return not plan.stops and not other.poor
    first, second = (each.stops[each.first_delivery] for each in (plan, other))
    return (first.card, first.demand) == (second.card, second.demand) and with_it < without


def _turns_to_deliver(surveyor: Surveyor, view: View, plan: Plan) -> float:
    """With the time that it takes to earn what is spent on the way."""
    if not plan.stops:
        return NEVER
    timed, stop = surveyor.time(view, plan, clock(view)), plan.first_delivery
    return float(timed.reached[0, stop] + timed.cost[0, stop] / _EARNED_IN_A_TURN)
