"""The chooser of `neural`: a layer that asks the long-term questions, and the networks that answer them."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from agent.papers.neural import offers
from agent.papers.neural.offers import OptionSet
from agent.papers.neural.weights import PHASES, NeuralWeights, Perceptron, Phase, Question
from agent.tours.chooser import OPTIONS_SHOWN, WORKING_CASH, Chooser
from agent.tours.layer import Layer
from agent.tours.plan import Plan
from agent.tours.progress import GoalProgress
from crayonrails.events import Delivered
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.view import View

_PHASE_ENDS = (0.4, 1.0)
"""Where the early and the middle phase end: the total of all payouts, as a share of the cash that wins."""
_NO_LINE: Ints = np.empty(0, np.int32)
_MIN_TEMPERATURE = 1e-9
"""Ties are broken at random."""


class Answer(NamedTuple):
    phase: Phase
    offer: OptionSet
    taken: int

    @property
    def option(self) -> int:
        return self.offer.options[self.taken]


class History(NamedTuple):
    """One player's game."""

    answers: list[Answer]
    turns: dict[Phase, int]
    """The length of each phase that the player finished."""
    won: bool


class PhaseTracker:
    def __init__(self) -> None:
        self._earned = 0
        self._ended_in: list[int] = []

    def observe(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Delivered) and event.seat == view.seat:
                self._earned += event.demand.payout
                passed = bisect_right(_PHASE_ENDS, self._earned / max(view.board.rules.cash_to_win, 1))
                self._ended_in += [view.position.round] * (passed - len(self._ended_in))

    @property
    def phase(self) -> Phase:
        return PHASES[len(self._ended_in)]

    def turns(self, goal_met_in: int | None) -> dict[Phase, int]:
        """Returns the length of each finished phase. Meeting the goal ends the running phase."""
        ends = [0, *self._ended_in] + ([] if goal_met_in is None else [goal_met_in])
        return {phase: end - start for phase, (start, end) in zip(PHASES, pairwise(ends), strict=False)}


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


class NeuralChooser(StrategyLayer):
    """At a `temperature` of 1 it samples options by the networks' odds, and at 0 it takes the likeliest."""

    def __init__(
        self, inner: Chooser, decides: Collection[Question], weights: NeuralWeights, temperature: float, seed: int
    ) -> None:
        super().__init__(inner, decides)
        self._networks = {
            (phase, question): Perceptron.of(layers)
            for phase, networks in weights.networks.items()
            for question, layers in networks.items()
        }
        self._temperature = max(temperature, _MIN_TEMPERATURE)
        self._rng = np.random.default_rng(seed)
        self._noise: dict[Question, list[float]] = {}
        """Gumbel noise for each option. It lasts for a tour, since one turn's exploring hardly shows in the result."""
        self._reasons: list[str] = []

    def pick(self, view: View, offer: OptionSet) -> int:
        scores = self._networks[self.tracker.phase, offer.question].scores(offer.rows)
        if offer.may_decline:
            scores = np.append(0.0, scores)
        noise = self._noise.setdefault(offer.question, [])
        noise += self._rng.gumbel(size=max(len(scores) - len(noise), 0)).tolist()
        taken = int((scores + self._temperature * np.array(noise[: len(scores)])).argmax())
        if self.explains:
            self._reasons.append(self._reason(view, offer, scores, taken))
        return taken

    def choose_tour(self, view: View) -> Plan:
        self._noise, self._reasons = {}, []
        plan = super().choose_tour(view)
        reasons, self._reasons = self._reasons, []
        return plan._replace(reasons=(*plan.reasons, *reasons))

    def observe(self, view: View) -> None:
        super().observe(view)
        self._reasons = []

    def spending_reason(self) -> str:
        return "; ".join(filter(None, [*self._reasons, super().spending_reason()]))

    def _reason(self, view: View, offer: OptionSet, scores: Floats, taken: int) -> str:
        shares = np.exp(scores - scores.max())
        order = sorted(range(len(scores)), key=lambda index: (index != taken, -scores[index]))
        chosen, *others = (
            f"{self._name(view, offer, index)} ({shares[index] / shares.sum():.0%})" for index in order[:OPTIONS_SHOWN]
        )
        return f"the {self.tracker.phase} {offer.question} network chose {chosen} over {', '.join(others)}"

    def _name(self, view: View, offer: OptionSet, index: int) -> str:
        option = offer.options[index]
        if offer.question == "major":
            return self.evaluator.graph.cities[option].name
        if offer.question == "upgrade":
            return f"{'a' if index else 'keeping the'} {view.board.rules.trains[option].name}"
        return f"{option - offer.options[0]} ahead of need" if index else "nothing ahead of need"
