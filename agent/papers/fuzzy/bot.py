"""The part `fuzzy`, and the bot of that name."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from agent.papers.fuzzy.chooser import FuzzyChooser
from agent.papers.fuzzy.inference import Judge
from agent.papers.fuzzy.rule_file import SHIPPED, read_rules
from agent.papers.fuzzy.rules import INPUTS, Question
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
    """How many of the planner's best the rules choose from."""
    ties: Literal["planner", "chance"] = "planner"

    def warm_up(self) -> None:
        _judges(self.rules, self.crisp)

    def fit(self, assembly: Assembly) -> None:
        judges = {name: judge for name, judge in _judges(self.rules, self.crisp).items() if name in self.decides}
        coin = assembly.rng if self.ties == "chance" else None
        assembly.chooser = FuzzyChooser(assembly, self.settings(assembly), judges, self.tours, coin)


@cache
def _judges(path: Path, crisp: bool) -> dict[Question, Judge]:
    return {question: Judge(rules, crisp) for question, rules in read_rules(path).items()}


class Fuzzy(PlanningBot):
    """Makes its short-term decisions by rules that a user can edit."""

    parts = (AStar(), SparesByPayout(), FuzzyRules())
