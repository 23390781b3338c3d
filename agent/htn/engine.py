"""Sets up GTPyhop, with one backtracking domain that all bots and threads share. No other module uses it."""

import sys
from collections.abc import Callable, Sequence
from importlib.metadata import distribution
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any, NamedTuple

from agent.tours.chooser import Chooser
from agent.tours.plan import Plan
from agent.tours.spare_loads import SpareLoads
from crayonrails.actions import Action
from crayonrails.errors import Refusal
from crayonrails.view import View


def _own_gtpyhop() -> Any:
    """Loads a private copy of GTPyhop's planning module.

    GTPyhop keeps its domain and its strategy in globals, which another author's bot in this process would replace. The
    copy also prints no greeting and keeps no log.
    """
    path = distribution("gtpyhop-core").locate_file("gtpyhop/main.py")
    spec = spec_from_file_location(f"{__name__}.gtpyhop", str(path))
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


gtpyhop = _own_gtpyhop()
gtpyhop.verbose = 0
gtpyhop.set_recursive_planning("recursive_dfs")
gtpyhop.Domain("crayonrails")


class PlanningState(NamedTuple):
    """The HTN's state: the bot's parts, and the view and the plan as they will be after the steps so far."""

    chooser: Chooser
    spare_loads: SpareLoads | None
    view: View
    plan: Plan
    replan_reason: str | None
    """Why a new plan is needed, or None if it is not."""
    waiting: bool = False
    """Whether the last step draws a card or ends the turn, so that nothing can be planned beyond it."""


class Step(NamedTuple):
    """A primitive task. A step without an action only replaces the plan."""

    action: Action | None
    plan: Plan
    """What remains of the plan after this step."""
    reason: str
    waits: bool = False


Subtasks = list[Step | str]
"""Primitive steps, and the names of compound tasks."""

Method = Callable[[PlanningState], Subtasks | None]
"""A method returns None if it does not apply."""

TaskPath = tuple[str, ...]
"""The tasks above a step, from the root."""


class _Wrapper(gtpyhop.State):  # type: ignore[name-defined, misc]
    """GTPyhop deep-copies and compares the state at each action. `PlanningState` is immutable and needs neither."""

    def __init__(self, state: PlanningState) -> None:
        super().__init__("turn", state=state)

    def copy(self, new_name: str | None = None) -> "_Wrapper":
        return _Wrapper(self.state)

    def __ne__(self, other: object) -> bool:
        return True


def take_step(wrapper: _Wrapper, step: Step, task_path: TaskPath) -> _Wrapper | bool:
    """Applies a step through the referee, so that a plan never holds an action that would be refused."""
    state = wrapper.state
    try:
        view = state.view.after(step.action) if step.action else state.view
    except Refusal:
        return False
    wrapper.state = PlanningState(state.chooser, state.spare_loads, view, step.plan, None, step.waits)
    return wrapper


gtpyhop.declare_actions(take_step)


def declare_task(task: str, methods: Sequence[Method]) -> None:
    """The methods are tried in order. A task that calls itself stays at one level of the printed tree."""

    def adapt(method: Method) -> Callable[[_Wrapper, TaskPath], list[tuple[Any, ...]] | None]:
        def refine(wrapper: _Wrapper, above: TaskPath) -> list[tuple[Any, ...]] | None:
            subtasks = [] if wrapper.state.waiting else method(wrapper.state)
            if subtasks is None:
                return None
            task_path = above if task in above else (*above, task)
            return [("take_step", sub, task_path) if isinstance(sub, Step) else (sub, task_path) for sub in subtasks]

        return refine

    gtpyhop.declare_task_methods(task, *map(adapt, methods))


def find_steps(state: PlanningState, task: str) -> list[tuple[Step, TaskPath]]:
    found = gtpyhop.find_plan(_Wrapper(state), [(task, ())])
    if found is False:
        raise RuntimeError(f"no method of {task} applies, although ending the turn always should")
    return [(step, task_path) for _, step, task_path in found]
