"""Samples the searches that `classic` makes in real games, and runs each with every heuristic of the portfolio."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from agent.core import astar
from agent.core.astar import EdgeCosts, TourPaths
from agent.papers.classic.bot import ByPhase
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from agent.routing.selector import FEATURES, legs_of_tour
from agent.training.boards import seats_for
from crayonrails import BadInput, Board
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.local import play_game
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

    def route_tours(self, costs: EdgeCosts, origins: Ints, behind: int, cities: Ints, steer: bool) -> TourPaths:
        self._calls += 1
        # The thrifty style, a last resort, has weights on another scale.
        if self._calls % _SAMPLE_EVERY == 0 and costs.weight is self.network.costs.weight:
            self._sample(costs, int(origins[0]), behind, cities[0].tolist(), steer)
        return super().route_tours(costs, origins, behind, cities, steer)

    def _sample(self, costs: EdgeCosts, node: int, behind: int, cities: list[int], steer: bool) -> None:
        network, arcs = self.network, self.network.graph.arcs
        network.distances.rows_for(set(cities) - {-1})
        astar.reset_planned(costs, self._scratch)
        needs, sections = np.empty_like(self._path), np.empty_like(self._path)
        for leg in legs_of_tour(network, node, cities, steer):
            then = next((city for city in cities[leg.stop :] if steer and city not in (-1, leg.city)), -1)
            search_by = partial(self._search, costs, np.array([node], np.int32), [leg.city], then=then, behind=behind)
            routes = [found for each in PORTFOLIO.values() if (found := search_by(each.formula, each.scale(network)))]
            if len(routes) < len(PORTFOLIO):
                return
            features = [getattr(leg, name) for name in FEATURES]
            self._samples.append((features, [each.expanded for each in routes], [each.weight for each in routes]))
            path = routes[TABLE_COLUMN].arcs
            astar.add_planned(arcs, costs, self._scratch, path, needs, sections, 0)
            node, behind = int(arcs.head[path[-1]]), -1


class _GivenRouter(Part, frozen=True):
    seam = "router"
    make: Callable[[Network], Router]

    def fit(self, assembly: Assembly) -> None:
        assembly.router = self.make(Network(assembly.graph, EdgeWeights()))


def play_classic(boards: Sequence[Board], seed: int, make_router: Callable[[Network], Router]) -> None:
    """Plays one game on each board, with one to six players in turn, all of them `classic` with the given router."""
    for game, board in enumerate(boards):
        players = seats_for(board, game % MAX_PLAYERS + 1)
        deal = random_stream(seed, "searches", game).getrandbits(64)
        play_game(board, [PlanningBot(_GivenRouter(make_router), ByPhase()) for _ in range(players)], deal)


def sample_searches(boards: Sequence[Board], seed: int) -> Searches:
    samples: list[Sample] = []
    play_classic(boards, seed, partial(_Sampler, samples=samples))
    if not samples:
        raise BadInput("the games were too short to learn from; play more of them")
    return Searches(*(np.array(column, float) for column in zip(*samples, strict=True)))
