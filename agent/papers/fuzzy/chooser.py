"""The chooser of `fuzzy`: the tour planner proposes, and the rules decide."""

from collections.abc import Mapping, Sequence
from random import Random

from agent.papers.fuzzy.inference import Judge, Verdicts
from agent.papers.fuzzy.measures import Inputs, Measures
from agent.papers.fuzzy.renting import both_ways
from agent.papers.fuzzy.rules import NEUTRAL, Question
from agent.parts.part import Assembly
from agent.tours.chooser import NOTHING_FUNDED, OPTIONS_SHOWN
from agent.tours.evaluator import TourEvaluator
from agent.tours.plan import Option, Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import TourSettings
from crayonrails.display.reasons import Weighed
from crayonrails.rules import HAND_SIZE
from crayonrails.view import View

_LEAST_TURN_WORTH = 0.1
"""A profile may set it to 0."""


class FuzzyChooser(TourPlanner):
    """A question without a judge stays the planner's. So does a tie, unless there is a `coin` to toss."""

    def __init__(
        self,
        assembly: Assembly,
        settings: TourSettings,
        judges: Mapping[Question, Judge],
        breadth: int,
        coin: Random | None,
    ) -> None:
        super().__init__(TourEvaluator(assembly.router), settings, assembly.make_scorer)
        self._judges, self._breadth, self._coin = judges, breadth, coin
        self._turn_worth = 1.0 if assembly.scores_turns else max(settings.settled_turn_worth, _LEAST_TURN_WORTH)
        self._reasons: list[str] = []

    def choose_tour(self, view: View) -> Plan:
        options = self.options(view, self._breadth)
        tours = [option for option in options if not option.plan.discard and not option.plan.wins]
        if options[0].plan is NOTHING_FUNDED:
            return NOTHING_FUNDED
        if options[0].plan.wins or not tours:
            return options[0].plan._replace(reasons=("the hand holds a sure win, so the planner decides",))

        self._reasons = []
        measures = Measures(self.evaluator, view, max(self.cards_discarded, 0) // HAND_SIZE)
        cases = [measures.of_tour(tour.plan) | {"regret": self._turns_between(tours[0], tour)} for tour in tours]
        best, plan = self._which_demand(view, tours, cases)
        # The planner offers no discard where the rules forbid one, or after a run of them.
        discard = next((option for option in options if option.plan.discard), None)
        stats = self._turns_between(tours[best], discard) if discard else 0.0
        if discard and not self._keeps(cases[best] | {"outlook": stats}):
            plan = plan._replace(discard=True)
        elif "build" in self._judges and (ways := both_ways(self.evaluator, view, plan)):
            plan = self._build_or_rent(measures, plan, *ways)._replace(weighed=plan.weighed)
        return plan._replace(reasons=tuple(self._reasons))

    def _which_demand(self, view: View, tours: Sequence[Option], cases: Sequence[Inputs]) -> tuple[int, Plan]:
        if "demand" not in self._judges:
            return 0, tours[0].plan
        verdicts = self._ask("demand", cases)
        order = list(range(len(tours)))
        if self._coin:
            self._coin.shuffle(order)
        order.sort(key=lambda index: -verdicts.values[index])
        plan = tours[order[0]].plan
        if self.explains:
            self._give_reason("which demand", cases[order[0]], verdicts, order[0])
            scored = ((round(float(verdicts.values[index]), 2), tours[index].plan) for index in order[:OPTIONS_SHOWN])
            plan = plan._replace(weighed=tuple(Weighed(score, self.describe(view, each)) for score, each in scored))
        return order[0], plan

    def _keeps(self, case: Inputs) -> bool:
        return self._says_yes("keep", case, ("discard", "keep"), case["outlook"] >= 0)

    def _build_or_rent(self, measures: Measures, planned: Plan, built: Plan, rented: Plan) -> Plan:
        case = measures.of_building(built, rented)
        return built if self._says_yes("build", case, ("rent", "build"), planned is built) else rented

    def _says_yes(self, question: Question, case: Inputs, answers: tuple[str, str], planner_says: bool) -> bool:
        if question not in self._judges:
            return planner_says
        verdicts = self._ask(question, [case])
        yes = bool(verdicts.values[0] > NEUTRAL)
        if verdicts.values[0] == NEUTRAL:
            yes = self._coin.random() < 0.5 if self._coin else planner_says
        if self.explains:
            self._give_reason(f"{answers[1]} or {answers[0]}: {answers[yes]}", case, verdicts, 0)
        return yes

    def _ask(self, question: Question, cases: Sequence[Inputs]) -> Verdicts:
        return self._judges[question]({name: [case[name] for case in cases] for name in cases[0]})

    def _turns_between(self, first: Option, second: Option) -> float:
        return (first.score - second.score) / self._turn_worth

    def _give_reason(self, answer: str, case: Inputs, verdicts: Verdicts, index: int) -> None:
        used = {condition.term.variable for rule in verdicts.rules for condition in rule.conditions}
        inputs = ", ".join(f"{name} {round(value, 1):g}" for name, value in case.items() if name in used)
        self._reasons += [f"{answer}, verdict {verdicts.values[index]:.1f} from {inputs}", f"  {verdicts.why(index)}"]
