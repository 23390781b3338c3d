"""The choosers of the stock planners."""

from functools import partial
from typing import Any

from msgspec import convert, field, to_builtins
from msgspec.structs import force_setattr

from agent.htn.executor import htn_policy
from agent.parts.knowledge import LearnedValue
from agent.parts.part import Assembly, Part
from agent.search.arrays import load_rollout_kernels
from agent.search.lookahead import LookAhead, breadth_for
from agent.tours.evaluator import TourEvaluator
from agent.tours.one_card import OneCard
from agent.tours.planner import TourPlanner
from agent.tours.settings import RouteStyle, TourSettings, finishing_style
from crayonrails.bot import OWN_BUDGET, Budget
from crayonrails.names import Names

USUAL_BUDGET = Budget(samples=500)
_THOROUGH = {
    "kept_tours": 64,
    "relaid_tours": 10,
    "finishing_tours": 8,
    "finishing_styles": to_builtins([finishing_style(0, thrift=3), *map(finishing_style, (0, 7, 20, 60))]),
}
"""Looking ahead costs so much that a wider search at the root adds little."""


class OneCardAtATime(Part, frozen=True):
    """Serves the one demand that earns most for each turn that it takes."""

    seam = "chooser"

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = OneCard(TourEvaluator(assembly.router))


class Tours(Part, frozen=True):
    """Compares tours of up to three cards with each other and with a discard."""

    seam = "chooser"
    constants: dict[str, Any] = field(default_factory=dict)
    """The fields of `TourSettings` to change."""

    def __post_init__(self) -> None:
        constants = Names("constant", TourSettings.__struct_fields__).resolve_keys(self.constants)
        for key in constants.keys() & {"styles", "finishing_styles"}:
            styles = convert(constants[key], list[dict[str, Any]])
            constants[key] = list(map(Names("setting", RouteStyle.__struct_fields__).resolve_keys, styles))
        convert(constants, TourSettings)
        force_setattr(self, "constants", constants)

    def settings(self, assembly: Assembly, **defaults: Any) -> TourSettings:
        return convert(to_builtins(assembly.settings) | defaults | self.constants, TourSettings)

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = TourPlanner(TourEvaluator(assembly.router), self.settings(assembly), assembly.make_scorer)


class LookingAhead(Tours, frozen=True):
    """Plays the best tours forward on sampled cards when their scores are close."""

    needs = (LearnedValue,)

    def warm_up(self) -> None:
        load_rollout_kernels()

    def fit(self, assembly: Assembly) -> None:
        if assembly.value is None or breadth_for(assembly.graph) < 2:
            super().fit(assembly)
            return
        settings = self.settings(assembly, **_THOROUGH)
        budget = USUAL_BUDGET if assembly.budget == OWN_BUDGET else assembly.budget
        evaluator, policy = TourEvaluator(assembly.router), partial(htn_policy, assembly.spare_loads)
        assembly.chooser = LookAhead(
            evaluator, settings, assembly.make_scorer, assembly.value, policy, budget, assembly.rng
        )
