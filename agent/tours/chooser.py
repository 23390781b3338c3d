"""The chooser, which the HTN asks which demands to serve and what to spend."""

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
"""A tour that takes the cash below this may leave too little to go on."""
MAX_DISCARDS = 3
"""After this many discards in a row, any tour that earns something is taken, so that discarding never loops."""
OPTIONS_SHOWN = 4
"""The number of options that a chooser lists when it explains itself."""

NOTHING_FUNDED = Plan(discard=True, reasons=("no demand in hand can be funded",))


class Chooser(ABC):
    def __init__(self, evaluator: TourEvaluator) -> None:
        self.evaluator = evaluator
        self.explains = False
        """Whether plans should carry the alternatives that were considered."""

    def start_explaining(self) -> None:
        self.explains = True

    def observe(self, view: View) -> None:  # noqa: B027
        """This is called with every view, so that a chooser can remember the news."""

    def plan(self, view: View) -> Plan:
        """Returns the plan that wins with the cash in hand if there is one, and otherwise a tour."""
        return self.winning_plan(view) or self.choose_tour(view)

    def winning_plan(self, view: View) -> Plan | None:
        """Returns a plan that only joins the majors, if the cash is enough to do that and win."""
        spare = view.me.cash - view.position.cash_to_win
        sections = self.evaluator.sections_to_join(view) if spare >= 0 and not view.me.debt else None
        if sections is not None and (price := self.evaluator.price(sections)) <= spare:
            return Plan(sections=sections, wins=True, reasons=(f"cash is enough to win: join the majors for {price}",))
        return None

    @abstractmethod
    def choose_tour(self, view: View) -> Plan:
        """Returns a plan that the cash can carry, or `NOTHING_FUNDED`."""

    @abstractmethod
    def upgrade(self, view: View, plan: Plan) -> str | None:
        """Returns the train to buy instead of building, if any. It is called only if the player can pay."""

    def budget(self, view: View, plan: Plan) -> int:
        """Returns what to spend on the plan's track in this turn. The default is as much as is safe."""
        if not plan.stops:
            return view.budget
        return int(self.evaluator.simulate(view, plan, build_phase_state(view)).spent_now[0])

    def spending_reason(self) -> str:
        """Explains the last answers of `upgrade` and `budget`, if the chooser has more to say."""
        return ""

    def side_track(self, view: View, plan: Plan) -> Sequence[tuple[Build, str]]:
        """Returns track outside the plan, with reasons. It is built first, and must leave the plan possible."""
        return ()

    def can_spare_upgrade(self, view: View, plan: Plan, train: str) -> bool:
        """Whether the tour is still funded after the upgrade, and leaves working cash."""
        forecast = self.evaluator.simulate(view, plan, upgraded_state(view, train))
        gain = sum(max(stop.payout, 0) for stop in plan.stops) - forecast.cost[0, -1] - UPGRADE_PRICE
        return bool(forecast.reached[0, -1] < NEVER and view.me.cash + gain >= WORKING_CASH)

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
        forecast = self.evaluator.simulate(view, plan, turn_state(view))
        end = f"wins in {forecast.finished[0]}" if plan.wins else f"ends in {forecast.reached[0, -1]:.1f}"
        return f"{stops} (costs {forecast.cost[0, -1]}, {end} turns)"


def better_train(view: View, *, for_room: bool) -> str | None:
    """Returns the next train on the way to a faster one. Failing that, `for_room` accepts a roomier train."""
    if path := upgrade_path(view.board, view.train):
        return path[0].name
    roomier = [view.board.trains[name] for name in view.train.upgrades if for_room]
    best = max(roomier, key=lambda train: (train.speed, train.loads), default=view.train)
    return best.name if best.loads > view.train.loads else None


def leaves_working_cash(view: View, batch: TourBatch) -> Flags:
    """For each tour, whether it is funded and either makes no loss or leaves `WORKING_CASH`."""
    return batch.funded & (batch.gain >= min(0, WORKING_CASH - view.me.cash))
