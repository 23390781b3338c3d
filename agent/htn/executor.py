"""Hands out the HTN's steps one by one, and watches the events for a reason to plan again."""

from collections import deque
from collections.abc import Callable

from agent.htn.domain import plan_turn
from agent.htn.engine import PlanningState, Step
from agent.htn.explain import reasons_for
from agent.tours.chooser import Chooser
from agent.tours.plan import Plan
from agent.tours.spare_loads import SpareLoads
from crayonrails import Action, View
from crayonrails.events import Drew, Event, EventDrawn, GoalRaised, Taxed
from crayonrails.reasons import Explain


class Executor:
    def __init__(self, chooser: Chooser, spare_loads: SpareLoads | None, explain: Explain | None = None) -> None:
        self.chooser = chooser
        self._spare_loads = spare_loads
        self.explain = explain
        self._steps: deque[Step] = deque()
        self.plan = Plan()
        self._replan_reason: str | None = "there is no plan yet"

    def next_action(self, view: View) -> Action:
        self.chooser.observe(view)
        for event in view.news:
            self._replan_reason = self._replan_reason or _replan_reason(event, view.seat)
        if view.refusal:
            self._replan_reason = f"an action was refused ({view.refusal})"
        if self._replan_reason or not self._steps:
            steps = plan_turn(PlanningState(self.chooser, self._spare_loads, view, self.plan, self._replan_reason))
            if self.explain:
                self.explain(reasons_for(self.chooser.evaluator.graph, view, steps))
            self._steps = deque(step for step, _ in steps)
            if not view.position.turn.lost:
                self._replan_reason = None
        while True:
            step = self._steps.popleft()
            self.plan = step.plan
            if step.action:
                return step.action


def htn_policy(spare_loads: SpareLoads | None, chooser: Chooser) -> Callable[[View], Action]:
    """Returns the HTN as a function from a view to an action, which is the form that a rollout takes."""
    return Executor(chooser, spare_loads).next_action


def _replan_reason(event: Event, seat: int) -> str | None:
    if isinstance(event, Drew) and event.seat == seat:
        return "a new card"
    if isinstance(event, Taxed) and event.seat == seat:
        return "a tax"
    if isinstance(event, EventDrawn):
        return "an event card"
    if isinstance(event, GoalRaised):
        return "the goal has risen"
    return None
