"""The methods of `choose_build`."""

from agent.htn.engine import PlanningState, Step, Subtasks
from crayonrails.actions import Build, BuildFerry, EndTurn, Upgrade
from crayonrails.hexgrid import Milepost, edge_between
from crayonrails.rules import MAJOR_EXITS, UPGRADE_PRICE


def upgrade_train(state: PlanningState) -> Subtasks | None:
    view, plan = state.view, state.plan
    if view.budget < UPGRADE_PRICE or plan.discard or plan.wins or not plan.stops:
        return None
    train = state.chooser.upgrade(view, plan)
    reason = state.chooser.spending_reason() or "the tour stays funded"
    return [Step(Upgrade(train), plan, reason), *end_turn(state)] if train else None


def lay_side_track(state: PlanningState) -> Subtasks | None:
    builds = () if state.view.position.turn.building else state.chooser.side_track(state.view, state.plan)
    return [*(Step(build, state.plan, reason) for build, reason in builds), "choose_build"] if builds else None


def lay_track(state: PlanningState) -> Subtasks | None:
    graph, view, plan = state.chooser.evaluator.graph, state.view, state.plan
    if plan.discard or not len(plan.sections):
        return None
    budget, exits = state.chooser.budget(view, plan), MAJOR_EXITS - view.position.turn.major_exits
    runs: list[tuple[bool, list[Milepost]]] = []
    for arc in plan.sections.tolist():
        (start, end), is_ferry = graph.ends(arc), graph.is_ferry(arc)
        budget -= graph.arcs.price[arc]
        exits -= start in view.board.major_mileposts
        if budget < 0 or exits < 0 or view.hazards.building_refusal(edge_between(start, end), view.seat, is_ferry):
            break
        if runs and not is_ferry and not runs[-1][0] and runs[-1][1][-1] == start:
            runs[-1][1].append(end)
        else:
            runs.append((is_ferry, [start, end]))
    steps: Subtasks = []
    cash = view.me.cash
    for is_ferry, path in runs:
        ahead = next((stop for stop in plan.stops if stop.after_sections), None)
        reason = f"towards {graph.cities[ahead.city].name}" if ahead else "to join the majors"
        cash -= state.chooser.evaluator.price(plan.sections[: len(path) - 1])
        plan = plan.after_building(len(path) - 1)
        build = BuildFerry(path[0], path[1], borrow=cash < 0) if is_ferry else Build(tuple(path), borrow=cash < 0)
        steps.append(Step(build, plan, reason))
    return [*steps, Step(EndTurn(), plan, state.chooser.spending_reason(), waits=True)]


def end_turn(state: PlanningState) -> Subtasks:
    return [Step(EndTurn(), state.plan, "", waits=True)]
