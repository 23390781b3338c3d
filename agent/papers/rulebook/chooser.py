"""The chooser of `rulebook`: it picks a mission, then its route, and then each turn the train's reaction."""

from random import Random

import numpy as np

from agent.papers.rulebook.exercises import RecordedChoice
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN, Level, OptionTable
from agent.papers.rulebook.options import (
    MissionOptions,
    Reaction,
    game_time,
    mission_options,
    reaction_options,
    route_options,
)
from agent.papers.rulebook.q_function import QFunctions
from agent.papers.rulebook.state_machine import TrainStateMachine
from agent.tours.chooser import NOTHING_FUNDED, OPTIONS_SHOWN, Chooser
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from crayonrails.reasons import Weighed
from crayonrails.view import View


class RuleChooser(Chooser):
    """`planner` counts the deliveries and prices the options, but decides nothing. `temperature` is in turns."""

    def __init__(self, planner: TourPlanner, q_functions: QFunctions, temperature: float, rng: Random) -> None:
        super().__init__(planner.evaluator)
        self.machine = TrainStateMachine()
        self.history: list[RecordedChoice] | None = None
        """If this is a list, each choice is appended to it."""
        self._planner, self._q_functions, self._temperature = planner, q_functions, temperature
        self._rng = np.random.default_rng(rng.getrandbits(64))
        self._reasons: list[str] = []
        self._spending_reason = ""
        self._declined_upgrade: tuple[View, Plan, Reaction] | None = None

    def observe(self, view: View) -> None:
        self._planner.observe(view)
        self.machine.observe(view)
        self._spending_reason = ""

    def choose_tour(self, view: View) -> Plan:
        self._reasons = []
        missions = mission_options(self._planner, view, self.machine.has_mission)
        taken, *others = self._rank(MISSION, view, missions.offer)
        weighed = self._weighed(view, missions, [taken, *others]) if self.explains else ()
        if not missions.tours:
            plan = NOTHING_FUNDED
        elif taken == len(missions.tours):
            # Until the hand can be discarded, the train moves towards the next best mission.
            plan = self.evaluator.plan(missions.batch, missions.tours[others[0]])._replace(discard=True)
        else:
            routes, plans = route_options(view, missions, taken)
            plan = plans[self._rank(ROUTE, view, routes)[0]]
        self.machine.assign(view, plan)
        return plan._replace(reasons=(*plan.reasons, *self._reasons), weighed=weighed)

    def upgrade(self, view: View, plan: Plan) -> str | None:
        reaction = self._react(view, plan, may_upgrade=True)
        self._declined_upgrade = None if reaction.train else (view, plan, reaction)
        return reaction.train

    def budget(self, view: View, plan: Plan) -> int:
        if plan.wins or not plan.stops:
            return super().budget(view, plan)
        match self._declined_upgrade:
            case (seen, planned, reaction) if seen is view and planned is plan:
                return reaction.spend
        return self._react(view, plan, may_upgrade=False).spend

    def spending_reason(self) -> str:
        return self._spending_reason

    def _react(self, view: View, plan: Plan, may_upgrade: bool) -> Reaction:
        self._reasons = []
        self.machine.halt(view, plan)
        offer, reactions = reaction_options(self._planner, self.machine, view, plan, may_upgrade)
        reaction = reactions[self._rank(TRAIN, view, offer)[0]]
        if self.explains:
            self._spending_reason = "; ".join([f"the train is {self.machine.state}", *map(str.strip, self._reasons)])
        return reaction

    def _rank(self, level: Level, view: View, offer: OptionTable) -> list[int]:
        """Returns the options' indexes, best first. Gumbel noise makes the first a softmax sample."""
        if len(offer.actions) == 1 and level is not MISSION:
            return [0]
        q_function = self._q_functions[level]
        q_values = q_function.q_values(offer)
        if self._temperature:
            q_values += self._temperature * self._rng.gumbel(size=len(q_values))
        ranked: list[int] = np.argsort(-q_values, kind="stable").tolist()
        if self.history is not None:
            self.history.append(RecordedChoice(level, game_time(view), offer, ranked[0]))
        if self.explains and len(ranked) > 1:
            first, second = (list(level.actions)[action] for action in offer.actions[ranked[:2]])
            self._reasons.append(f"{level.name}: {first}, ahead of {'another ' * (first == second)}{second}")
            self._reasons += [f"  {line}" for line in q_function.explain(offer, ranked[0], ranked[1])]
        return ranked

    def _weighed(self, view: View, missions: MissionOptions, ranked: list[int]) -> tuple[Weighed, ...]:
        q_values = self._q_functions[MISSION].q_values(missions.offer)
        plans = [*(self.evaluator.plan(missions.batch, tour) for tour in missions.tours), NOTHING_FUNDED]
        return tuple(
            Weighed(round(float(q_values[option]), 2), self.describe(view, plans[option]))
            for option in ranked[:OPTIONS_SHOWN]
        )
