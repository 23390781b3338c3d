"""Explains a decision as its task tree, with the reason for each step and the plan that it makes."""

from collections.abc import Sequence

from agent.htn.engine import Step, TaskPath
from agent.tours.plan import Plan
from crayonrails.graph.arrays import Graph
from crayonrails.hexgrid import Milepost
from crayonrails.narration import describe_action
from crayonrails.reasons import Reasons
from crayonrails.view import View


def reasons_for(graph: Graph, view: View, steps: Sequence[tuple[Step, TaskPath]]) -> Reasons:
    text = _task_tree(view, steps)
    plan = new_plan(steps)
    if plan is None:
        return Reasons(text)
    if plan.discard:
        return Reasons(text, plan.weighed)
    route = _runs(graph, plan.arcs.tolist())
    return Reasons(text, plan.weighed, route[0] if route else (), _runs(graph, plan.sections.tolist()))


def new_plan(steps: Sequence[tuple[Step, TaskPath]]) -> Plan | None:
    return next((step.plan for step, task_path in steps if task_path[-1] == "process_result"), None)


def _task_tree(view: View, steps: Sequence[tuple[Step, TaskPath]]) -> str:
    lines = [f"turn {view.position.round}, cash {view.me.cash}"]
    open_tasks: TaskPath = ()
    for step, task_path in steps:
        for depth, task in enumerate(task_path):
            if task_path[: depth + 1] != open_tasks[: depth + 1]:
                lines.append("  " * (depth + 1) + task)
        open_tasks = task_path
        indent = "  " * (len(task_path) + 1)
        if step.action:
            lines.append(
                indent + describe_action(view.board, step.action) + (f": {step.reason}" if step.reason else "")
            )
        elif task_path[-1] == "process_result":
            lines += [f"{indent}re-plan: {step.reason}", *(f"{indent}  {reason}" for reason in step.plan.reasons)]
        else:
            lines.append(indent + step.reason)
    return "\n".join(lines)


def _runs(graph: Graph, arcs: list[int]) -> tuple[tuple[Milepost, ...], ...]:
    runs: list[list[Milepost]] = []
    for start, end in map(graph.ends, arcs):
        if runs and runs[-1][-1] == start:
            runs[-1].append(end)
        else:
            runs.append([start, end])
    return tuple(map(tuple, runs))
