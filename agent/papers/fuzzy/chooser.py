"""The chooser of `fuzzy`: the tour planner proposes, and the rules decide."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from agent.core.enumeration import CARD, DEMAND, GOOD, MAX_STOPS, SOURCE
from agent.papers.fuzzy.inputs import Case, FuzzyInputs
from agent.papers.fuzzy.mamdani import Inference, MamdaniSystem
from agent.papers.fuzzy.rules import NEUTRAL, Question
from agent.parts.part import Assembly
from agent.tours.chooser import NOTHING_FUNDED, OPTIONS_SHOWN
from agent.tours.evaluator import TourEvaluator
from agent.tours.hauls import Hauls
from agent.tours.plan import Option, Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import RouteStyle, TourSettings
from crayonrails.graph.arrays import Ints
from crayonrails.reasons import Weighed
from crayonrails.rules import HAND_SIZE
from crayonrails.view import View

_MIN_TURN_WORTH = 0.1
"""A profile may set the worth of a turn to 0."""
_BUILDING, _RENTING = RouteStyle(steer=True, rent=-1), RouteStyle(steer=True, rent=10)


class FuzzyChooser(TourPlanner):
    """The planner answers a question that has no rules. It also breaks ties, unless there is a `tie_rng`."""

    def __init__(
        self,
        assembly: Assembly,
        settings: TourSettings,
        systems: Mapping[Question, MamdaniSystem],
        tour_count: int,
        tie_rng: Random | None,
    ) -> None:
        super().__init__(TourEvaluator(assembly.router), settings, assembly.make_scorer)
        self._systems, self._tour_count, self._tie_rng = systems, tour_count, tie_rng
        self._turn_worth = 1.0 if assembly.scores_turns else max(settings.settled_turn_worth, _MIN_TURN_WORTH)
        self._reasons: list[str] = []

    def choose_tour(self, view: View) -> Plan:
        options = self.options(view, self._tour_count)
        tours = [option for option in options if not option.plan.discard and not option.plan.wins]
        if options[0].plan is NOTHING_FUNDED:
            return NOTHING_FUNDED
        if options[0].plan.wins or not tours:
            return options[0].plan._replace(reasons=("the hand holds a sure win, so the planner decides",))

        self._reasons = []
        inputs = FuzzyInputs(self.evaluator, view, max(self.cards_discarded, 0) // HAND_SIZE)
        cases = [inputs.for_tour(tour.plan) | {"regret": self._turns_ahead(tours[0], tour)} for tour in tours]
        best, plan = self._best_tour(view, tours, cases)
        # The planner offers no discard where the rules forbid one, or after a run of discards.
        discard = next((option for option in options if option.plan.discard), None)
        outlook = self._turns_ahead(tours[best], discard) if discard else 0.0
        if discard and not self._decide("keep", "discard", cases[best] | {"outlook": outlook}, outlook >= 0):
            plan = plan._replace(discard=True)
        elif "build" in self._systems and (other := self._other_layout(view, plan)):
            built, rented = (other, plan) if self._rents(plan) else (plan, other)
            builds = self._decide("build", "rent", inputs.for_build(built, rented), built is plan)
            plan = (built if builds else rented)._replace(weighed=plan.weighed)
        return plan._replace(reasons=tuple(self._reasons))

    def _best_tour(self, view: View, tours: Sequence[Option], cases: Sequence[Case]) -> tuple[int, Plan]:
        if "demand" not in self._systems:
            return 0, tours[0].plan
        result = self._systems["demand"].infer(cases)
        order = list(range(len(tours)))
        if self._tie_rng:
            self._tie_rng.shuffle(order)
        order.sort(key=lambda index: -result.verdicts[index])
        plan = tours[order[0]].plan
        if self.explains:
            self._explain("which demand", cases[order[0]], result, order[0])
            scored = ((round(float(result.verdicts[index]), 2), tours[index].plan) for index in order[:OPTIONS_SHOWN])
            plan = plan._replace(weighed=tuple(Weighed(score, self.describe(view, each)) for score, each in scored))
        return order[0], plan

    def _decide(self, question: Question, opposite: str, case: Case, default: bool) -> bool:
        """Answers a yes-or-no question. `default` is the planner's answer."""
        if question not in self._systems:
            return default
        result = self._systems[question].infer([case])
        yes = bool(result.verdicts[0] > NEUTRAL)
        if result.verdicts[0] == NEUTRAL:
            yes = self._tie_rng.random() < 0.5 if self._tie_rng else default
        if self.explains:
            self._explain(f"{question} or {opposite}: {question if yes else opposite}", case, result, 0)
        return yes

    def _other_layout(self, view: View, plan: Plan) -> Plan | None:
        """Routes a tour again, on own track if it rents and over rivals' track if not. Returns None if that fails."""
        evaluator = self.evaluator
        if view.me.at is None or not evaluator.network.rival_nodes.any():
            return None
        rents, hauls = self._rents(plan), Hauls(evaluator.graph, view)
        origins = np.array(evaluator.origins(view), np.int32)
        batch = evaluator.evaluate(view, hauls, _stop_codes(hauls, plan), origins, _BUILDING if rents else _RENTING)
        return other if batch.funded[0] and self._rents(other := evaluator.plan(batch, 0)) != rents else None

    def _rents(self, plan: Plan) -> bool:
        return bool((self.evaluator.network.costs.owner[plan.arcs] >= 0).any())

    def _turns_ahead(self, first: Option, second: Option) -> float:
        return (first.score - second.score) / self._turn_worth

    def _explain(self, answer: str, case: Case, result: Inference, index: int) -> None:
        used = {condition.term.variable for rule in result.rules for condition in rule.conditions}
        inputs = ", ".join(f"{name} {round(value, 1):g}" for name, value in case.items() if name in used)
        self._reasons += [f"{answer}, verdict {result.verdicts[index]:.1f} from {inputs}", f"  {result.explain(index)}"]


def _stop_codes(hauls: Hauls, plan: Plan) -> Ints:
    """Encodes a plan's stops as a batch of one tour."""
    codes = np.full((1, MAX_STOPS), -1, np.int32)
    for index, stop in enumerate(plan.stops):
        if stop.card is None:
            columns, values = [GOOD, SOURCE], [hauls.goods.index(stop.good), stop.city]
        else:
            columns, values = [CARD, DEMAND], [hauls.hand.index(stop.card), stop.demand]
        codes[0, index] = 2 * hauls.rows[:, columns].tolist().index(values) + (stop.card is not None)
    return codes
