"""The chooser: the seam through which the HTN asks which demands to serve and what to spend."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from agent.core.timeline import NEVER
from agent.tours.evaluator import TourBatch, TourEvaluator, build_phase_state, turn_state, upgraded_state
from agent.tours.plan import Plan
from agent.tours.trains import upgrade_path
from crayonrails.actions import Build
from crayonrails.graph.arrays import Flags
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.view import View

WORKING_CASH = 20
"""A tour that leaves less than this, and less than there was, may leave too little to go on."""
MAX_DISCARDS = 3
"""After this many in a row, any tour that earns something will do: a bad run of cards never becomes a loop."""
OPTIONS_SHOWN = 4
"""By a chooser that explains."""

NOTHING_FUNDED = Plan(discard=True, reasons=("no demand in hand can be funded",))


class Chooser(ABC):
    def __init__(self, evaluator: TourEvaluator) -> None:
        self.evaluator = evaluator
        self.explains = False
        """Whether plans should carry the alternatives that were weighed."""

    def start_explaining(self) -> None:
        self.explains = True

    def observe(self, view: View) -> None:  # noqa: B027
        """Called with every view, for a chooser that remembers the news."""

    def plan(self, view: View) -> Plan:
        """With the cash to win, the plan is to join the majors. Otherwise it is a tour."""
        return self.winning_plan(view) or self.choose_tour(view)

    def winning_plan(self, view: View) -> Plan | None:
        spare = view.me.cash - view.position.cash_to_win
        sections = self.evaluator.sections_to_join(view) if spare >= 0 and not view.me.debt else None
        if sections is not None and (price := self.evaluator.price(sections)) <= spare:
            return Plan(sections=sections, wins=True, reasons=(f"cash is enough to win: join the majors for {price}",))
        return None

    @abstractmethod
    def choose_tour(self, view: View) -> Plan:
        """A funded plan, or `NOTHING_FUNDED`."""

    @abstractmethod
    def upgrade(self, view: View, plan: Plan) -> str | None:
        """The train to buy instead of building. It is asked only when an upgrade can be paid for."""

    def budget(self, view: View, plan: Plan) -> int:
        """What to spend on the plan's sections in this turn: by default, all that is safe."""
        if not plan.stops:
            return view.budget
        return int(self.evaluator.simulate(view, plan, build_phase_state(view)).spent_now[0])

    def spending_reason(self) -> str:
        """Why the last `upgrade` and `budget` were answered as they were, if the chooser has more to say."""
        return ""

    def side_track(self, view: View, plan: Plan) -> Sequence[tuple[Build, str]]:
        """Track that is no part of the plan, with the reasons. It is built first, and must leave the plan possible."""
        return ()

    def can_spare_upgrade(self, view: View, plan: Plan, train: str) -> bool:
        """Whether the tour stays funded, and leaves working cash."""
        timed = self.evaluator.simulate(view, plan, upgraded_state(view, train))
        gain = sum(max(stop.payout, 0) for stop in plan.stops) - timed.cost[0, -1] - UPGRADE_PRICE
        return bool(timed.reached[0, -1] < NEVER and view.me.cash + gain >= WORKING_CASH)

    def describe(self, view: View, plan: Plan) -> str:
        if plan.discard:
            return "a new hand"
        cities = self.evaluator.graph.cities
        stops = ", ".join(
            f"{stop.good} to {cities[stop.city].name} for {stop.payout}"
            if stop.card
            else f"load {stop.good} at {cities[stop.city].name}"
            for stop in plan.stops
        )
        timed = self.evaluator.simulate(view, plan, turn_state(view))
        end = f"wins in {timed.finished[0]}" if plan.wins else f"ends in {timed.reached[0, -1]:.1f}"
        return f"{stops} (costs {timed.cost[0, -1]}, {end} turns)"


def better_train(view: View, *, for_room: bool) -> str | None:
    """The next train on the way to a faster one, or with `for_room` failing that an upgrade that only adds room."""
    if path := upgrade_path(view.board, view.train):
        return path[0].name
    roomier = [view.board.trains[name] for name in view.train.upgrades if for_room]
    best = max(roomier, key=lambda train: (train.speed, train.loads), default=view.train)
    return best.name if best.loads > view.train.loads else None


def leaves_working_cash(view: View, batch: TourBatch) -> Flags:
    """By tour. An unfunded one does not."""
    return batch.funded & (batch.gain >= min(0, WORKING_CASH - view.me.cash))
