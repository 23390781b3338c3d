"""The lowest level: a state machine that follows the train, and its options when the train has stopped."""

from typing import NamedTuple

from agent.papers.rulebook.levels import TRAIN, Offer
from agent.papers.rulebook.situation import player_facts
from agent.tours.chooser import Chooser
from agent.tours.evaluator import build_phase_state, upgraded_state
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.trains import eventual_speed
from crayonrails.events import Delivered, Derailed, Discarded, Placed
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.view import View

_UNDER_ORDERS = {"fetch": "fetching", "haul": "hauling", "railhead": "waiting", "hindered": "held", "done": "idle"}
TRANSITIONS = {
    "unplaced": {"placed": "fetching"},
    "idle": {"fetch": "fetching", "haul": "hauling"},
    **dict.fromkeys(("fetching", "hauling", "waiting", "held"), _UNDER_ORDERS),
}
"""By state and signal. A signal that is not listed leaves the state as it is."""

_SIGNALS = {Placed: "placed", Delivered: "done", Discarded: "done", Derailed: "hindered"}
_LONGEST_DELAY = 10.0


class TrainMachine:
    def __init__(self) -> None:
        self.state = "unplaced"
        self.stood = 0
        """Turns in a row that the train has ended waiting or held."""
        self._last_halt = 0

    @property
    def has_orders(self) -> bool:
        """Its report to the top level: a mission that is replaced now was cut short."""
        return TRANSITIONS[self.state] is _UNDER_ORDERS

    def observe(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Placed | Delivered | Discarded | Derailed) and event.seat == view.seat:
                self._signal(_SIGNALS[type(event)])

    def order(self, view: View, plan: Plan) -> None:
        if view.me.at is not None:
            self._signal("placed")
        self._signal("done" if plan.discard or not plan.stops else "haul" if plan.stops[0].card else "fetch")

    def halt(self, view: View, plan: Plan) -> None:
        """The train has run as far as it will in this turn."""
        self.order(view, plan)
        if view.position.turn.steps_left:
            self._signal("railhead" if len(plan.needs) and plan.needs[0] > 0 else "hindered")
        if view.position.round != self._last_halt:
            self._last_halt = view.position.round
            self.stood = self.stood + 1 if self.state in ("waiting", "held") else 0

    def _signal(self, signal: str) -> None:
        self.state = TRANSITIONS[self.state].get(signal, self.state)


class Reaction(NamedTuple):
    action: str
    spend: int
    delay: float = 0.0
    train: str | None = None


class Reactions(NamedTuple):
    offer: Offer
    options: list[Reaction]


def offer_reactions(staff: TourPlanner, machine: TrainMachine, view: View, plan: Plan, may_upgrade: bool) -> Reactions:
    """For a plan that has stops. An upgrade is on offer only if the mission stays funded."""
    most, least = (Chooser.budget(staff, view, plan), staff.budget(view, plan)) if len(plan.sections) else (0, 0)
    options = [Reaction("build", most), *[Reaction("save", least)] * (least < most)]
    for name in view.train.upgrades if may_upgrade else ():
        if staff.can_spare_upgrade(view, plan, name):
            with_it, without = (
                float(staff.evaluator.simulate(view, plan, start).reached[0, plan.first_delivery])
                for start in (upgraded_state(view, name), build_phase_state(view))
            )
            delay = min(max(with_it - without, -_LONGEST_DELAY), _LONGEST_DELAY)
            options.append(Reaction("upgrade", UPGRADE_PRICE, delay, name))
    trains = [view.board.trains[option.train or view.me.train] for option in options]
    offer = TRAIN.offer(
        [option.action for option in options],
        **player_facts(view),
        **{state: state == machine.state for state in TRAIN.flags},
        stood=machine.stood,
        spend=[option.spend for option in options],
        delay=[option.delay for option in options],
        adds_speed=[eventual_speed(view.board, view.train, train) - view.train.speed for train in trains],
        adds_room=[train.loads - view.train.loads for train in trains],
    )
    return Reactions(offer, options)
