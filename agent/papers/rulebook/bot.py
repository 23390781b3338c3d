"""The part and the bot `rulebook`."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from agent.papers.rulebook.book import SHIPPED, Book, load_rules
from agent.papers.rulebook.chooser import RuleChooser
from agent.papers.rulebook.q_function import QFunctions, q_functions_of
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.tours.evaluator import TourEvaluator
from agent.tours.planner import TourPlanner
from crayonrails.system.files import located

BASE_PARTS = (AStar(), SparesByPayout())
"""The parts of the bot `rulebook`, apart from its chooser."""


class ByRules(Part, frozen=True):
    """Chooses missions, their routes and the train's reactions by rules that can be edited and learned."""

    seam = "chooser"
    rules: Path = SHIPPED
    """A rulebook's folder, or a text file of rules."""
    whim: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """The softmax temperature, in turns. At 0 the best option is always taken."""

    def warm_up(self) -> None:
        self._q_functions()

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = RuleChooser(planner_of(assembly), self._q_functions(), self.whim, assembly.rng)

    def _q_functions(self) -> QFunctions:
        file = Book(self.rules).rules if self.rules.is_dir() else self.rules
        with located(file):
            status = file.stat()
        return _load(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _load(file: Path, *version: int) -> QFunctions:
    """The file's version is part of the cache key, so that an edit counts from the next game on."""
    return q_functions_of(load_rules(file))


def planner_of(assembly: Assembly) -> TourPlanner:
    return TourPlanner(TourEvaluator(assembly.router), assembly.settings, assembly.make_scorer)


class Rulebook(PlanningBot):
    """Decides on three levels by rules that were learned offline."""

    parts = (*BASE_PARTS, ByRules())
