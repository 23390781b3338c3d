"""The methods of `choose_build`."""

from agent.htn.engine import Moment, Step, Subtasks
from crayonrails.actions import Build, BuildFerry, EndTurn, Upgrade
from crayonrails.hexgrid import Milepost, edge_between
from crayonrails.rules import MAJOR_EXITS, UPGRADE_PRICE


def upgrade_train(now: Moment) -> Subtasks | None:
    view, plan = now.view, now.plan
    if view.budget < UPGRADE_PRICE or plan.poor or plan.wins or not plan.stops:
        return None
    train = now.chooser.upgrade(view, plan)
    reason = now.chooser.spending_reason() or "the tour stays funded"
    return [Step(Upgrade(train), plan, reason), *end_turn(now)] if train else None


def lay_side_track(now: Moment) -> Subtasks | None:
    builds = () if now.view.position.turn.building else now.chooser.side_track(now.view, now.plan)
    return [*(Step(build, now.plan, reason) for build, reason in builds), "choose_build"] if builds else None


def lay_track(now: Moment) -> Subtasks | None:
    graph, view, plan = now.chooser.surveyor.graph, now.view, now.plan
    if plan.poor or not len(plan.sections):
        return None
    budget, exits = now.chooser.budget(view, plan), MAJOR_EXITS - view.position.turn.major_exits
    runs: list[tuple[bool, list[Milepost]]] = []
    for arc in plan.sections.tolist():
        (start, end), is_ferry = graph.ends(arc), graph.is_ferry(arc)
        budget -= graph.arcs.price[arc]
        exits -= start in view.board.major_mileposts
        if budget < 0 or exits < 0 or view.hazards.bar_to_building(edge_between(start, end), view.seat, is_ferry):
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
        cash -= now.chooser.surveyor.price(plan.sections[: len(path) - 1])
        plan = plan.built(len(path) - 1)
        build = BuildFerry(path[0], path[1], borrow=cash < 0) if is_ferry else Build(tuple(path), borrow=cash < 0)
        steps.append(Step(build, plan, reason))
    return [*steps, Step(EndTurn(), plan, now.chooser.spending_reason(), waits=True)]


def end_turn(now: Moment) -> Subtasks:
    return [Step(EndTurn(), now.plan, "", waits=True)]
