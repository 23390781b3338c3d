"""A chooser that takes over some decisions of another."""

from collections.abc import Sequence

from agent.tours.chooser import Chooser
from agent.tours.plan import Plan
from crayonrails.actions import Build
from crayonrails.view import View


class Layer(Chooser):
    """Passes every decision to `inner`. A subclass overrides the decisions that it makes itself."""

    def __init__(self, inner: Chooser) -> None:
        super().__init__(inner.evaluator)
        self.inner = inner

    def start_explaining(self) -> None:
        super().start_explaining()
        self.inner.start_explaining()

    def observe(self, view: View) -> None:
        self.inner.observe(view)

    def winning_plan(self, view: View) -> Plan | None:
        return self.inner.winning_plan(view)

    def choose_tour(self, view: View) -> Plan:
        return self.inner.choose_tour(view)

    def upgrade(self, view: View, plan: Plan) -> str | None:
        return self.inner.upgrade(view, plan)

    def budget(self, view: View, plan: Plan) -> int:
        return self.inner.budget(view, plan)

    def side_track(self, view: View, plan: Plan) -> Sequence[tuple[Build, str]]:
        return self.inner.side_track(view, plan)

    def spending_reason(self) -> str:
        return self.inner.spending_reason()
