"""The chain of command: a mission, then its route, then each turn the train's reaction."""

from random import Random

import numpy as np

from agent.papers.rulebook.exercise import Choice
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN, Level, Offer
from agent.papers.rulebook.missions import Missions, offer_missions
from agent.papers.rulebook.querying import Queries
from agent.papers.rulebook.routes import offer_routes
from agent.papers.rulebook.situation import game_time
from agent.papers.rulebook.train import Reaction, TrainMachine, offer_reactions
from agent.tours.chooser import NOTHING_FUNDED, OPTIONS_SHOWN, Chooser
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from crayonrails.display.reasons import Weighed
from crayonrails.view import View


class RuleChooser(Chooser):
    """`staff` counts the deliveries and prices the options, but decides nothing. `whim` is in turns."""

    def __init__(self, staff: TourPlanner, queries: Queries, whim: float, rng: Random) -> None:
        super().__init__(staff.evaluator)
        self.machine = TrainMachine()
        self.journal: list[Choice] | None = None
        """Set it to a list to have each choice noted."""
        self._staff, self._queries, self._whim = staff, queries, whim
        self._rng = np.random.default_rng(rng.getrandbits(64))
        self._grounds: list[str] = []
        self._spending_reason = ""
        self._declined_upgrade: tuple[View, Plan, Reaction] | None = None

    def observe(self, view: View) -> None:
        self._staff.observe(view)
        self.machine.observe(view)
        self._spending_reason = ""

    def choose_tour(self, view: View) -> Plan:
        self._grounds = []
        missions = offer_missions(self._staff, view, self.machine.has_orders)
        taken, *others = self._rank(MISSION, view, missions.offer)
        weighed = self._weighed(view, missions, [taken, *others]) if self.explains else ()
        if not missions.tours:
            plan = NOTHING_FUNDED
        elif taken == len(missions.tours):
            # Until the hand can go, the train may as well roll towards the next best mission.
            plan = self.evaluator.plan(missions.batch, missions.tours[others[0]])._replace(discard=True)
        else:
            routes = offer_routes(view, missions, taken)
            plan = routes.plans[self._rank(ROUTE, view, routes.offer)[0]]
        self.machine.order(view, plan)
        return plan._replace(reasons=(*plan.reasons, *self._grounds), weighed=weighed)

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
        self._grounds = []
        self.machine.halt(view, plan)
        reactions = offer_reactions(self._staff, self.machine, view, plan, may_upgrade)
        reaction = reactions.options[self._rank(TRAIN, view, reactions.offer)[0]]
        if self.explains:
            self._spending_reason = "; ".join([f"the train is {self.machine.state}", *map(str.strip, self._grounds)])
        return reaction

    def _rank(self, level: Level, view: View, offer: Offer) -> list[int]:
        """The options, the one to take first."""
        if len(offer.actions) == 1 and level is not MISSION:
            return [0]
        query = self._queries[level]
        worth = query.worth(offer)
        if self._whim:
            worth += self._whim * self._rng.gumbel(size=len(worth))
        ranked: list[int] = np.argsort(-worth, kind="stable").tolist()
        if self.journal is not None:
            self.journal.append(Choice(level, game_time(view), offer, ranked[0]))
        if self.explains and len(ranked) > 1:
            first, second = (list(level.actions)[action] for action in offer.actions[ranked[:2]])
            self._grounds.append(f"{level.name}: {first}, ahead of {'another ' * (first == second)}{second}")
            self._grounds += [f"  {costs}" for costs in query.grounds(offer, ranked[0], ranked[1])]
        return ranked

    def _weighed(self, view: View, missions: Missions, ranked: list[int]) -> tuple[Weighed, ...]:
        worth = self._queries[MISSION].worth(missions.offer)
        plans = [*(self.evaluator.plan(missions.batch, tour) for tour in missions.tours), NOTHING_FUNDED]
        return tuple(
            Weighed(round(float(worth[option]), 2), self.describe(view, plans[option]))
            for option in ranked[:OPTIONS_SHOWN]
        )
