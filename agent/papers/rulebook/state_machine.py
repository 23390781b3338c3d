"""The state machine of the lowest level, which follows what the train is doing."""

from agent.tours.plan import Plan
from crayonrails.events import Delivered, Derailed, Discarded, Placed
from crayonrails.view import View

_ON_MISSION = {"fetch": "fetching", "haul": "hauling", "railhead": "waiting", "hindered": "held", "done": "idle"}
_TRANSITIONS = {
    "unplaced": {"placed": "fetching"},
    "idle": {"fetch": "fetching", "haul": "hauling"},
    **dict.fromkeys(("fetching", "hauling", "waiting", "held"), _ON_MISSION),
}
"""The next state, by state and signal. A signal that is not listed leaves the state as it is."""

_SIGNALS = {Placed: "placed", Delivered: "done", Discarded: "done", Derailed: "hindered"}


class TrainStateMachine:
    def __init__(self) -> None:
        self.state = "unplaced"
        self.stood = 0
        """Turns in a row that the train has ended waiting or held."""
        self._last_halt = 0

    @property
    def has_mission(self) -> bool:
        """Whether a mission is under way, so that choosing another would cut it short."""
        return _TRANSITIONS[self.state] is _ON_MISSION

    def observe(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Placed | Delivered | Discarded | Derailed) and event.seat == view.seat:
                self._signal(_SIGNALS[type(event)])

    def assign(self, view: View, plan: Plan) -> None:
        if view.me.at is not None:
            self._signal("placed")
        self._signal("done" if plan.discard or not plan.stops else "haul" if plan.stops[0].card else "fetch")

    def halt(self, view: View, plan: Plan) -> None:
        """Notes that the train has moved as far as it will in this turn."""
        self.assign(view, plan)
        if view.position.turn.steps_left:
            self._signal("railhead" if len(plan.needs) and plan.needs[0] > 0 else "hindered")
        if view.position.round != self._last_halt:
            self._last_halt = view.position.round
            self.stood = self.stood + 1 if self.state in ("waiting", "held") else 0

    def _signal(self, signal: str) -> None:
        self.state = _TRANSITIONS[self.state].get(signal, self.state)
