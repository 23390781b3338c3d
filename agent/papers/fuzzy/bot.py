"""The part and the bot `fuzzy`."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from agent.papers.fuzzy.chooser import FuzzyChooser
from agent.papers.fuzzy.mamdani import MamdaniSystem
from agent.papers.fuzzy.rules import INPUTS, SHIPPED, Question, read_rules
from agent.parts.choosers import Tours
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar


class FuzzyRules(Tours, frozen=True):
    """Decides by fuzzy rules which demand to serve, whether to keep the hand, and whether to build or rent."""

    rules: Path = SHIPPED
    crisp: bool = False
    """Turns each term into a threshold."""
    decides: tuple[Question, ...] = tuple(INPUTS)
    tours: Annotated[int, Meta(ge=1, le=64)] = 6
    """How many of the planner's best tours the rules choose from."""
    ties: Literal["planner", "chance"] = "planner"

    def warm_up(self) -> None:
        _load_systems(self.rules, self.crisp)

    def fit(self, assembly: Assembly) -> None:
        systems = {name: each for name, each in _load_systems(self.rules, self.crisp).items() if name in self.decides}
        tie_rng = assembly.rng if self.ties == "chance" else None
        assembly.chooser = FuzzyChooser(assembly, self.settings(assembly), systems, self.tours, tie_rng)


@cache
def _load_systems(path: Path, crisp: bool) -> dict[Question, MamdaniSystem]:
    return {question: MamdaniSystem(rules, crisp) for question, rules in read_rules(path).items()}


class Fuzzy(PlanningBot):
    """Makes its short-term decisions by fuzzy rules that a user can edit."""

    parts = (AStar(), SparesByPayout(), FuzzyRules())
