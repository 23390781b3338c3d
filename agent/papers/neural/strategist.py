"""The layer that puts the long-term questions, whoever answers them."""

from abc import abstractmethod
from collections.abc import Collection

import numpy as np

from agent.papers.neural import offers
from agent.papers.neural.dataset import Career, Choice
from agent.papers.neural.offers import Offer, Question
from agent.papers.neural.phases import PhaseClock
from agent.tours.chooser import WORKING_CASH, Chooser
from agent.tours.layer import Layer
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from crayonrails.graph.arrays import Ints
from crayonrails.view import View

_NO_LINE: Ints = np.empty(0, np.int32)


class Strategist(Layer):
    """Adds a line to a major to each tour, and decides in each turn on the train and on track ahead of need."""

    def __init__(self, inner: Chooser, decides: Collection[Question]) -> None:
        super().__init__(inner)
        self._decides = decides
        self.clock = PhaseClock()
        self._choices: list[Choice] = []
        self._asked: set[Question] = set()
        self._line = _NO_LINE
        self._heading: Choice | None = None
        """The choice of the line's major. It counts once something is spent on the line."""

    @abstractmethod
    def pick(self, view: View, offer: Offer) -> int | None:
        """An index into two or more options. None, for no answer, takes the first and teaches nothing."""

    def career(self, goal_met_in: int | None, won: bool) -> Career:
        return Career(self._choices, self.clock.turns(goal_met_in), won)

    def observe(self, view: View) -> None:
        super().observe(view)
        self.clock.observe(view)

    def choose_tour(self, view: View) -> Plan:
        plan = super().choose_tour(view)
        self._line, self._heading, self._asked = _NO_LINE, None, set()
        if plan.discard or plan.wins or view.me.at is None or "major" not in self._decides:
            return plan
        offer = offers.majors(self, view, plan)
        if not offer.options:
            return plan
        self._heading = self._choose(view, offer)
        graph = self.evaluator.graph
        near = GoalProgress(self.evaluator.network, view).cost_to_after(plan.sections)
        root, city = graph.majors[int(near[: len(graph.majors)].argmin())], self._heading.option
        line = None if root == city else self.evaluator.router.join(root, [city], 1, plan.sections)
        self._line = _NO_LINE if line is None else line
        return plan._replace(sections=np.concatenate((plan.sections, self._line)))

    def upgrade(self, view: View, plan: Plan) -> str | None:
        tour = self._without_line(plan)
        if "upgrade" not in self._decides:
            return super().upgrade(view, tour)
        choice = self._choose(view, offers.upgrades(self, view, tour))
        self._remember(choice)
        return view.board.rules.trains[choice.option].name if choice.taken else None

    def budget(self, view: View, plan: Plan) -> int:
        tour = self._without_line(plan)
        needed = super().budget(view, tour) if len(tour.sections) else 0
        if plan.wins or not plan.stops or view.me.at is None or "invest" not in self._decides:
            return needed
        most = min(Chooser.budget(self, view, plan), view.me.cash - WORKING_CASH)
        tour_price = self.evaluator.price(tour.sections)
        choice = self._choose(view, offers.investments(self, view, needed, most, tour_price))
        self._remember(choice)
        spending = choice.option
        if self._heading and spending > tour_price:
            self._remember(self._heading)
        return spending

    def _choose(self, view: View, offer: Offer) -> Choice:
        taken = self.pick(view, offer) if len(offer.options) > 1 else None
        if taken is None:
            offer = offer._replace(options=offer.options[:1])
        return Choice(self.clock.phase, offer, taken or 0)

    def _remember(self, choice: Choice) -> None:
        """Only a tour's first answer to each question, since an explorer's later ones follow from it."""
        if len(choice.offer.options) > 1 and choice.offer.question not in self._asked:
            self._asked.add(choice.offer.question)
            self._choices.append(choice)

    def _without_line(self, plan: Plan) -> Plan:
        if plan.wins or not plan.stops or not len(self._line):
            return plan
        return plan._replace(sections=plan.sections[~np.isin(plan.sections, self._line)])
