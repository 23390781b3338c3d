"""What a part is, and how parts are put together for one seat of one game."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar

from msgspec import Struct

from agent.routing.router import Router
from agent.tours.chooser import Chooser
from agent.tours.scorer import Scorer, ScorerFactory
from agent.tours.settings import TourSettings
from agent.tours.spare_loads import SpareLoads
from crayonrails import Board
from crayonrails.bot import Budget
from crayonrails.graph.arrays import Graph, graph_of
from crayonrails.plugins import PluginGroup

SEAMS = ("router", "knowledge", "chooser")
"""In the order of fitting, since each uses those before it."""


@dataclass
class Assembly:
    """A bot in the making."""

    board: Board
    rng: Random
    budget: Budget
    router: Router = field(init=False)
    make_scorer: ScorerFactory = Scorer
    scores_turns: bool = False
    """Whether the scorer counts in turns. Otherwise it counts in millions."""
    settings: TourSettings = field(default_factory=TourSettings)
    """Those that suit the scorer."""
    spare_loads: SpareLoads | None = None
    """None leaves spare room empty."""
    chooser: Chooser = field(init=False)

    @property
    def graph(self) -> Graph:
        return graph_of(self.board)


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """Its fields are its settings, as a profile writes them."""

    seam: ClassVar[str]
    layer: ClassVar[bool] = False
    """It works on top of what the other parts of its seam have fitted, so it is fitted after them."""
    needs: ClassVar[tuple[type["Part"], ...]] = ()
    """Parts that it cannot work without."""

    def warm_up(self) -> None:
        """Compiles its kernels and reads its files, so that a bad one is reported before any game."""

    def fit(self, assembly: Assembly) -> None:
        raise NotImplementedError


PARTS = PluginGroup[type[Part]]("part")


def assemble(parts: Iterable[Part], board: Board, rng: Random, budget: Budget) -> Assembly:
    assembly = Assembly(board, rng, budget)
    for part in sorted(parts, key=lambda part: (SEAMS.index(part.seam), part.layer)):
        part.fit(assembly)
    return assembly
