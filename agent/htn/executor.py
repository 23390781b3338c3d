"""Asks the HTN for steps, hands them out one by one, and watches the results for a reason to plan again."""

from collections import deque

from agent.htn.engine import Moment, Step
from agent.htn.explaining import reasons_for
from agent.htn.tasks import plan_turn
from agent.knowledge.spare_loads import SpareLoads
from agent.tours.chooser import Chooser
from agent.tours.plan import Plan
from crayonrails import Action, View
from crayonrails.events import Drew, Event, EventDrawn, GoalRaised, Taxed
from crayonrails.showing.reasons import Explain


class Executor:
    def __init__(self, chooser: Chooser, spare_loads: SpareLoads | None, explain: Explain | None = None) -> None:
        self.chooser = chooser
        self._spare_loads = spare_loads
        self.explain = explain
        self._steps: deque[Step] = deque()
        self.plan = Plan()
        self._surprise: str | None = "there is no plan yet"

    def next_action(self, view: View) -> Action:
        self.chooser.hear(view)
        for event in view.news:
            self._surprise = self._surprise or _surprise(event, view.seat)
        if view.refusal:
            self._surprise = f"an action was refused ({view.refusal})"
        if self._surprise or not self._steps:
            steps = plan_turn(Moment(self.chooser, self._spare_loads, view, self.plan, self._surprise))
            if self.explain:
                self.explain(reasons_for(self.chooser.surveyor.graph, view, steps))
            self._steps = deque(step for step, _ in steps)
            if not view.position.turn.lost:
                self._surprise = None
        while True:
            step = self._steps.popleft()
            self.plan = step.plan
            if step.action:
                return step.action


def _surprise(event: Event, seat: int) -> str | None:
    if isinstance(event, Drew) and event.seat == seat:
        return "a new card"
    if isinstance(event, Taxed) and event.seat == seat:
        return "a tax"
    if isinstance(event, EventDrawn):
        return "an event card"
    if isinstance(event, GoalRaised):
        return "the goal has risen"
    return None
