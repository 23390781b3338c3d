"""Samples the searches that `classic` makes in real games, and runs each with every heuristic of the portfolio."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from agent.compiling import Floats, Ints
from agent.htn.planning_bot import PlanningBot
from agent.learning.boards import seats_for
from agent.learning.self_play import played_match
from agent.parts.choosers import ByPhase
from agent.parts.part import Assembly, Part
from agent.routing import search
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import Network, Weights
from agent.routing.router import Router
from agent.routing.search import Ground, Layouts
from agent.routing.selector import FEATURES, situations
from crayonrails import BadInput, Board
from crayonrails.referee.deck import random_stream
from crayonrails.rules import MAX_PLAYERS

TABLE_COLUMN = list(PORTFOLIO).index("table")
_SAMPLE_EVERY = 3

Sample = tuple[list[float], list[int], list[int]]


class Searches(NamedTuple):
    """One row for each search. The columns are the selector's `FEATURES`, or the heuristics of the portfolio."""

    features: Floats
    expanded: Floats
    weight: Floats

    @classmethod
    def joined(cls, parts: Sequence["Searches"]) -> "Searches":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def excess(self) -> Floats:
        """How much heavier each path is than the lightest found, as a share of the average lightest path."""
        lightest = self.weight.min(axis=1, keepdims=True)
        excess: Floats = (self.weight - lightest) / lightest.mean()
        return excess


class _Sampler(Router):
    """Lays tours by the table. For some of them it also searches each leg with every heuristic."""

    def __init__(self, network: Network, samples: list[Sample]) -> None:
        super().__init__(network)
        self._samples = samples
        self._calls = 0

    def lay(self, ground: Ground, origins: Ints, behind: int, cities: Ints, steer: bool) -> Layouts:
        self._calls += 1
        # The thrifty style, a last resort, has weights on another scale.
        if self._calls % _SAMPLE_EVERY == 0 and ground.weight is self.network.ground.weight:
            self._sample(ground, int(origins[0]), behind, cities[0].tolist(), steer)
        return super().lay(ground, origins, behind, cities, steer)

    def _sample(self, ground: Ground, node: int, behind: int, cities: list[int], steer: bool) -> None:
        network, arcs = self.network, self.network.graph.arcs
        network.tables.current(set(cities) - {-1})
        search.begin_draft(ground, self._scratch)
        needs, sections = np.empty_like(self._path), np.empty_like(self._path)
        for leg in situations(network, node, cities, steer):
            then = next((city for city in cities[leg.stop :] if steer and city not in (-1, leg.city)), -1)
            search_by = partial(self._search, ground, np.array([node], np.int32), [leg.city], then=then, behind=behind)
            routes = [found for each in PORTFOLIO.values() if (found := search_by(each.formula, each.scale(network)))]
            if len(routes) < len(PORTFOLIO):
                return
            features = [getattr(leg, name) for name in FEATURES]
            self._samples.append((features, [each.expanded for each in routes], [each.weight for each in routes]))
            path = routes[TABLE_COLUMN].arcs
            search.draft_path(arcs, ground, self._scratch, path, needs, sections, 0)
            node, behind = int(arcs.head[path[-1]]), -1


class _GivenRouter(Part, frozen=True):
    seam = "router"
    make: Callable[[Network], Router]

    def fit(self, assembly: Assembly) -> None:
        assembly.router = self.make(Network(assembly.graph, Weights()))


def play_classic(boards: Sequence[Board], seed: int, make_router: Callable[[Network], Router]) -> None:
    """Plays one game on each board, with one to six players in turn, all of them `classic` with the given router."""
    for game, board in enumerate(boards):
        players = seats_for(board, game % MAX_PLAYERS + 1)
        deal = random_stream(seed, "searches", game).getrandbits(64)
        played_match(board, [PlanningBot(_GivenRouter(make_router), ByPhase()) for _ in range(players)], deal)


def sample_searches(boards: Sequence[Board], seed: int) -> Searches:
    samples: list[Sample] = []
    play_classic(boards, seed, partial(_Sampler, samples=samples))
    if not samples:
        raise BadInput("the games were too short to learn from; play more of them")
    return Searches(*(np.array(column, float) for column in zip(*samples, strict=True)))
