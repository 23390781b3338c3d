"""What a part is, and how parts are put together for one seat of one game."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar

from msgspec import Struct

from agent.core.value import ValueNetwork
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
"""The kinds of part, in the order in which they are fitted. Each kind uses those before it."""


@dataclass
class Assembly:
    """The pieces of a bot for one seat of one game. Each part sets or wraps some of them."""

    board: Board
    rng: Random
    budget: Budget
    router: Router = field(init=False)
    make_scorer: ScorerFactory = Scorer
    value: ValueNetwork | None = None
    """The learned value behind the scorer, if there is one."""
    settings: TourSettings = field(default_factory=TourSettings)
    """The settings that suit the scorer."""
    spare_loads: SpareLoads | None = None
    """With None, spare room stays empty."""
    chooser: Chooser = field(init=False)

    @property
    def scores_turns(self) -> bool:
        """Whether the scorer counts in turns. Otherwise it counts in millions."""
        return self.value is not None

    @property
    def graph(self) -> Graph:
        return graph_of(self.board)


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """One part of a bot. Its fields are the settings that a profile may give it."""

    seam: ClassVar[str]
    layer: ClassVar[bool] = False
    """Whether it wraps what the other parts of its seam have set up. If so, it is fitted after them."""
    needs: ClassVar[tuple[type["Part"], ...]] = ()
    """The parts that it cannot work without."""

    def warm_up(self) -> None:
        """Compiles the part's kernels and reads its files, so that a bad file is reported before any game."""

    def fit(self, assembly: Assembly) -> None:
        raise NotImplementedError


PARTS = PluginGroup[type[Part]]("part")


def assemble(parts: Iterable[Part], board: Board, rng: Random, budget: Budget) -> Assembly:
    assembly = Assembly(board, rng, budget)
    for part in sorted(parts, key=lambda part: (SEAMS.index(part.seam), part.layer)):
        part.fit(assembly)
    return assembly
