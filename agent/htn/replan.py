"""The methods of `process_result`, which ask the chooser for a plan that can be carried out."""

from collections.abc import Callable

from agent.core.timeline import NEVER
from agent.htn.engine import PlanningState, Step, Subtasks
from agent.tours.chooser import MAX_DISCARDS, WORKING_CASH, Chooser
from agent.tours.evaluator import TourEvaluator, turn_state
from agent.tours.loans import delivery_on_credit
from agent.tours.plan import Plan
from crayonrails.actions import Backtrack
from crayonrails.referee.access.walls import first_reserved, walls_are_forbidden
from crayonrails.view import View

_INCOME_PER_TURN = 5


def replan(state: PlanningState) -> Subtasks | None:
    evaluator, view, old = state.chooser.evaluator, state.view, state.plan
    reason = "a flood has removed track" if evaluator.network.sync(view) else state.replan_reason
    reason = reason or ("the last plan was to discard" if old.discard else evaluator.plan_failure(view, old))
    if not reason:
        return None
    # The player has begun a tour, or new hands have not helped. A reserve is kept only among rivals.
    is_committed = bool(old.stops and not old.discard) or old.discards_in_a_row >= MAX_DISCARDS
    plan = _funded_plan(state.chooser, view, is_committed and len(view.position.players) > 1)
    if plan.discard:
        plan = plan._replace(discards_in_a_row=old.discards_in_a_row + (not view.position.turn.acted))
    if _should_turn_round(state.chooser, view, plan):
        return [Step(Backtrack(), Plan(discard=True), "turning here is quicker than running on to a city", waits=True)]
    if state.chooser.explains and not plan.discard:
        plan = plan._replace(reasons=plan.reasons + evaluator.router.describe(plan.arcs))
    return [Step(None, plan, reason)]


def _funded_plan(chooser: Chooser, view: View, is_committed: bool) -> Plan:
    """Returns a plan. A player who is committed or short of cash gives up the reserve rather than the hand."""
    evaluator, is_short = chooser.evaluator, view.me.cash < WORKING_CASH
    evaluator.last_resort = False
    plan = _legal_plan(evaluator, view, chooser.plan)
    if plan.discard and not plan.stops and (is_short or is_committed):
        evaluator.last_resort = True
        plan = _legal_plan(evaluator, view, chooser.plan)
    if plan.discard and is_short and view.credit:
        evaluator.last_resort = True
        plan = _legal_plan(evaluator, view, lambda _: delivery_on_credit(evaluator, view) or plan)
    return plan


def _legal_plan(evaluator: TourEvaluator, view: View, make_plan: Callable[[View], Plan]) -> Plan:
    """Returns a plan that walls no rival off (R56), by closing each forbidden edge and planning again."""
    plan, closed = make_plan(view), []
    while not plan.discard and walls_are_forbidden(view):
        if not (reserved := first_reserved(view, view.seat, *evaluator.edges_to_build(plan))):
            break
        arc = (evaluator.graph.ferry_arc if reserved.is_ferry else evaluator.graph.land_arc)(*reserved.edge)
        if arc in closed:
            break  # The chooser ignores closed edges, so the referee will refuse the build instead.
        closed.append(arc)
        evaluator.network.set_open(arc, False)
        plan = make_plan(view)
    for arc in closed:
        evaluator.network.set_open(arc, True)
    return plan


def _should_turn_round(chooser: Chooser, view: View, plan: Plan) -> bool:
    """Whether a turn spent on `backtracking` frees a stuck train, or serves the plan's next delivery better (R52)."""
    evaluator, rules = chooser.evaluator, view.board.rules
    if not rules.backtracking or rules.reverse_anywhere or view.me.at in view.board.stations:
        return False
    if not view.is_legal(Backtrack()) or not (plan.stops or plan.discard):
        return False
    turned = View(view.board, view.position.copy(), view.track, view.seat)
    turned.me.came_from = None
    last_resort = evaluator.last_resort
    without = _turns_to_deliver(evaluator, view, plan)
    other = _funded_plan(chooser, turned, last_resort)
    with_it = 1 + _turns_to_deliver(evaluator, turned, other)
    evaluator.last_resort = last_resort
    if other.discard or not other.stops or not plan.stops:
        return not plan.stops and not other.discard
    first, second = (each.stops[each.first_delivery] for each in (plan, other))
    return (first.card, first.demand) == (second.card, second.demand) and with_it < without


def _turns_to_deliver(evaluator: TourEvaluator, view: View, plan: Plan) -> float:
    """The turns until the first delivery, plus the turns that it takes to earn what is spent on the way."""
    if not plan.stops:
        return NEVER
    forecast, stop = evaluator.simulate(view, plan, turn_state(view)), plan.first_delivery
    return float(forecast.reached[0, stop] + forecast.cost[0, stop] / _INCOME_PER_TURN)
