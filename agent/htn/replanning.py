"""The methods of `process_result`, which ask the chooser for a plan that can be carried out."""

from collections.abc import Callable

from agent.htn.engine import Moment, Step, Subtasks
from agent.tours.chooser import WORKING_CASH, Chooser
from agent.tours.on_credit import delivery_on_credit
from agent.tours.plan import Plan
from agent.tours.surveyor import Surveyor
from crayonrails.actions import Backtrack
from crayonrails.referee.access.paths import first_reserved, ways_are_kept
from crayonrails.view import View


def replan(now: Moment) -> Subtasks | None:
    surveyor, view = now.chooser.surveyor, now.view
    reason = "a flood has removed track" if surveyor.network.sync(view) else now.surprise
    reason = reason or ("the last plan was poor" if now.plan.poor else surveyor.obstacle(view, now.plan))
    if not reason:
        return None
    plan = _funded_plan(now.chooser, view)
    if _should_turn_round(now.chooser, view, plan):
        return [Step(Backtrack(), Plan(poor=True), "turning here is quicker than running on to a city", waits=True)]
    if now.chooser.explains and not plan.poor:
        plan = plan._replace(reasons=plan.reasons + surveyor.router.describe(plan.arcs))
    return [Step(None, plan, reason)]


def _funded_plan(chooser: Chooser, view: View) -> Plan:
    """A player who has begun to build, or is short of cash, gives up its reserve before it gives up its hand."""
    surveyor, is_short = chooser.surveyor, view.me.cash < WORKING_CASH
    surveyor.last_resort = False
    plan = _lawful_plan(surveyor, view, chooser.plan)
    is_committed = len(view.position.players) > 1 and bool(view.track.sections_at[view.seat])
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
        closed.append((surveyor.graph.ferry_arc if reserved.is_ferry else surveyor.graph.land_arc)(*reserved.edge))
        surveyor.network.set_open(closed[-1], False)
        plan = make_plan(view)
    for arc in closed:
        surveyor.network.set_open(arc, True)
    return plan


def _should_turn_round(chooser: Chooser, view: View, plan: Plan) -> bool:
    """Whether `backtracking` beats a plan that runs on only to turn, or frees a train that can do nothing (R52)."""
    at, behind, rules = view.me.at, view.me.came_from, view.board.rules
    if not rules.backtracking or rules.reverse_anywhere or not at or not behind or at in view.board.stations:
        return False
    if view.position.turn.acted or not view.is_legal(Backtrack()):
        return False
    if not plan.stops:
        turned = View(view.board, view.position.copy(), view.track, view.seat)
        turned.me.came_from = None
        return plan.poor and not _funded_plan(chooser, turned).poor
    to_first_stop = plan.arcs[: plan.stops[0].after_arcs].tolist()
    if plan.poor or (way_back := chooser.surveyor.graph.land_arc(at, behind)) not in to_first_stop:
        return False
    steps = to_first_stop.index(way_back)
    return bool(steps > view.train.speed or plan.needs[steps] > 0)
