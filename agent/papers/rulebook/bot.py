"""The part `rulebook`, and the bot of that name."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from agent.papers.rulebook.book import SHIPPED, Book, load_rules
from agent.papers.rulebook.chooser import RuleChooser
from agent.papers.rulebook.querying import Queries, attach
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.tours.evaluator import TourEvaluator
from agent.tours.planner import TourPlanner
from crayonrails.system.files import located

STAFF_PARTS = (AStar(), SparesByPayout())
"""Those of the bot `rulebook`, but for its chooser."""


class ByRules(Part, frozen=True):
    """Chooses missions, their routes and the train's reactions by rules that can be edited and learned."""

    seam = "chooser"
    rules: Path = SHIPPED
    """A rulebook's folder, or a text file of rules."""
    whim: Annotated[float, Meta(ge=0, le=100)] = 0.0
    """In turns: an option worth this much less than another is taken 1/e times as often. 0 always takes the best."""

    def warm_up(self) -> None:
        self._queries()

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = RuleChooser(staff_of(assembly), self._queries(), self.whim, assembly.rng)

    def _queries(self) -> Queries:
        file = Book(self.rules).rules if self.rules.is_dir() else self.rules
        with located(file):
            status = file.stat()
        return _attached(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _attached(file: Path, *version: int) -> Queries:
    """The version is in the key so that an edit counts from the next game on."""
    return attach(load_rules(file))


def staff_of(assembly: Assembly) -> TourPlanner:
    return TourPlanner(TourEvaluator(assembly.router), assembly.settings, assembly.make_scorer)


class Rulebook(PlanningBot):
    """Commands on three levels by rules that it learned offline."""

    parts = (*STAFF_PARTS, ByRules())
