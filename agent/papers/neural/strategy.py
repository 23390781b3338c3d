"""The layer that asks the long-term questions. A subclass answers them."""

from abc import abstractmethod
from collections.abc import Collection

import numpy as np

from agent.papers.neural import offers
from agent.papers.neural.dataset import Answer, History
from agent.papers.neural.offers import OptionSet
from agent.papers.neural.phases import PhaseTracker
from agent.papers.neural.weights import Question
from agent.tours.chooser import WORKING_CASH, Chooser
from agent.tours.layer import Layer
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from crayonrails.graph.arrays import Ints
from crayonrails.view import View

_NO_LINE: Ints = np.empty(0, np.int32)


class StrategyLayer(Layer):
    """Adds a line to a major to each tour, and decides in each turn on the train and on track ahead of need."""

    def __init__(self, inner: Chooser, decides: Collection[Question]) -> None:
        super().__init__(inner)
        self._decides = decides
        self.tracker = PhaseTracker()
        self._answers: list[Answer] = []
        self._asked: set[Question] = set()
        self._line = _NO_LINE
        self._major: Answer | None = None
        """The answer that chose the line's major. It is recorded once something is spent on the line."""

    @abstractmethod
    def pick(self, view: View, offer: OptionSet) -> int | None:
        """Returns an index into two or more options. None takes the first, and records no answer."""

    def history(self, goal_met_in: int | None, won: bool) -> History:
        return History(self._answers, self.tracker.turns(goal_met_in), won)

    def observe(self, view: View) -> None:
        super().observe(view)
        self.tracker.observe(view)

    def choose_tour(self, view: View) -> Plan:
        plan = super().choose_tour(view)
        self._line, self._major, self._asked = _NO_LINE, None, set()
        if plan.discard or plan.wins or view.me.at is None or "major" not in self._decides:
            return plan
        offer = offers.majors(self, view, plan)
        if not offer.options:
            return plan
        self._major = self._choose(view, offer)
        graph = self.evaluator.graph
        cost_to = GoalProgress(self.evaluator.network, view).cost_to_after(plan.sections)
        root, city = graph.majors[int(cost_to[: len(graph.majors)].argmin())], self._major.option
        line = None if root == city else self.evaluator.router.join(root, [city], 1, plan.sections)
        self._line = _NO_LINE if line is None else line
        return plan._replace(sections=np.concatenate((plan.sections, self._line)))

    def upgrade(self, view: View, plan: Plan) -> str | None:
        tour = self._without_line(plan)
        if "upgrade" not in self._decides:
            return super().upgrade(view, tour)
        answer = self._choose(view, offers.upgrades(self, view, tour))
        self._remember(answer)
        return view.board.rules.trains[answer.option].name if answer.taken else None

    def budget(self, view: View, plan: Plan) -> int:
        tour = self._without_line(plan)
        needed = super().budget(view, tour) if len(tour.sections) else 0
        if plan.wins or not plan.stops or view.me.at is None or "invest" not in self._decides:
            return needed
        affordable = min(Chooser.budget(self, view, plan), view.me.cash - WORKING_CASH)
        tour_price = self.evaluator.price(tour.sections)
        answer = self._choose(view, offers.investments(self, view, needed, affordable, tour_price))
        self._remember(answer)
        spending = answer.option
        if self._major and spending > tour_price:
            self._remember(self._major)
        return spending

    def _choose(self, view: View, offer: OptionSet) -> Answer:
        taken = self.pick(view, offer) if len(offer.options) > 1 else None
        if taken is None:
            offer = offer._replace(options=offer.options[:1])
        return Answer(self.tracker.phase, offer, taken or 0)

    def _remember(self, answer: Answer) -> None:
        """Keeps only a tour's first answer to each question, since an explorer's later answers follow from it."""
        if len(answer.offer.options) > 1 and answer.offer.question not in self._asked:
            self._asked.add(answer.offer.question)
            self._answers.append(answer)

    def _without_line(self, plan: Plan) -> Plan:
        if plan.wins or not plan.stops or not len(self._line):
            return plan
        return plan._replace(sections=plan.sections[~np.isin(plan.sections, self._line)])
