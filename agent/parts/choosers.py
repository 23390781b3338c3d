"""The choosers of the stock planners."""

from typing import Any

from msgspec import convert, field, to_builtins
from msgspec.structs import force_setattr

from agent.learning.store import load_weights
from agent.lookahead.planner import LookAhead
from agent.parts.knowledge import LearnedValue
from agent.parts.part import Assembly, Part
from agent.routing.styles import Style, last_lap
from agent.tours.one_card import OneCard
from agent.tours.phased import PhasedChooser, Phases
from agent.tours.settings import TourSettings
from agent.tours.surveyor import Surveyor
from agent.tours.tour_planner import TourPlanner
from crayonrails.bot import OWN_BUDGET, Budget
from crayonrails.names import Names

USUAL_BUDGET = Budget(samples=500)
_THOROUGH = {
    "kept_tours": 64,
    "relaid_tours": 10,
    "finishing_tours": 8,
    "finishing_styles": to_builtins([last_lap(0, thrift=3), *map(last_lap, (0, 7, 20, 60))]),
}
"""Beside looking ahead, a wider search at the root costs little."""


class OneCardAtATime(Part, frozen=True):
    """Serves the one demand that earns most for each turn that it takes."""

    seam = "chooser"

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = OneCard(Surveyor(assembly.router))


class ByPhase(Part, frozen=True):
    """Serves each card's best demand by a measure that changes with the phase of the game."""

    seam = "chooser"
    phases: Phases | None = None
    """None for the learned ones."""

    def warm_up(self) -> None:
        load_weights("phases", Phases)

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = PhasedChooser(Surveyor(assembly.router), self.phases or load_weights("phases", Phases))


class Tours(Part, frozen=True):
    """Weighs tours of up to three cards against each other and against a new hand."""

    seam = "chooser"
    constants: dict[str, Any] = field(default_factory=dict)
    """Fields of `TourSettings` to change."""

    def __post_init__(self) -> None:
        constants = Names("constant", TourSettings.__struct_fields__).resolve_keys(self.constants)
        for key in constants.keys() & {"styles", "finishing_styles"}:
            styles = convert(constants[key], list[dict[str, Any]])
            constants[key] = list(map(Names("setting", Style.__struct_fields__).resolve_keys, styles))
        convert(constants, TourSettings)
        force_setattr(self, "constants", constants)

    def settings(self, assembly: Assembly, **defaults: Any) -> TourSettings:
        return convert(to_builtins(assembly.settings) | defaults | self.constants, TourSettings)

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = TourPlanner(Surveyor(assembly.router), self.settings(assembly), assembly.make_scorer)


class LookingAhead(Tours, frozen=True):
    """Plays the close calls among the tours forward on sampled cards."""

    needs = (LearnedValue,)

    def fit(self, assembly: Assembly) -> None:
        if not assembly.scores_turns:
            super().fit(assembly)
            return
        settings = self.settings(assembly, **_THOROUGH)
        budget = USUAL_BUDGET if assembly.budget == OWN_BUDGET else assembly.budget
        surveyor = Surveyor(assembly.router)
        assembly.chooser = LookAhead(
            surveyor, settings, assembly.make_scorer, assembly.spare_loads, budget, assembly.rng
        )
