"""The router, which a planner asks where to lay track. It owns the arrays of the A* kernels."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from agent.core import astar
from agent.core.astar import OPEN, EdgeCosts, TourPaths, Workspace
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import WEIGHT_OF_A_MILLION, Network
from agent.routing.selector import TreeNode, legs_of_tour
from crayonrails.graph.arrays import Floats, Ints

_MAX_ARCS = 20_000


class SearchResult(NamedTuple):
    arcs: Ints
    weight: int
    expanded: int
    """The number of nodes that the search expanded."""


class Router:
    """The modified A* over one player's network. `heuristic` is a name in `PORTFOLIO`, or a selector's tree."""

    def __init__(self, network: Network, heuristic: TreeNode | str = "table") -> None:
        self.network = network
        self._heuristic = heuristic
        graph = network.graph
        nodes, arcs = len(graph.mileposts), len(graph.tail)
        self.workspace = Workspace(
            labels=np.zeros((astar.LAYERS, nodes, 4), np.int32),
            heap=np.empty(astar.LAYERS * (arcs + nodes) + 1, np.int64),
            wanted=np.zeros(len(graph.sites), bool),
            planned_arc=np.zeros(arcs, np.int32),
            planned_node=np.zeros(nodes, np.int32),
            planned_allowed=network.costs.sections_allowed.copy(),
            counters=np.zeros(4, np.int32),
        )
        self._path = np.empty(min(2 * nodes, _MAX_ARCS), np.int32)
        self._buffers = np.empty((3, 0, min(6 * nodes, _MAX_ARCS)), np.int32)
        self.spare_rows = np.empty((0, nodes), np.int64)
        """Room for a distance table, which the forks share."""

    def fork(self) -> "Router":
        """Returns a router on a fork of the network. The two share working memory, so keep them in one thread."""
        if not len(self.spare_rows):
            self.spare_rows = np.empty((len(self.network.graph.cities), self.spare_rows.shape[1]), np.int64)
        other = copy(self)
        other.network = self.network.fork()
        return other

    def route(self, start: int | None, city: int, then: int = -1, heuristic: str = "table") -> SearchResult | None:
        """Routes to `city` from the node `start`, or from anywhere on the network. The city `then` steers it."""
        network = self.network
        sources = self._network_nodes() if start is None else np.array([start], np.int32)
        chosen = PORTFOLIO[heuristic]
        rows = [city] * chosen.reads_table + [then] * (then >= 0)
        network.distances.rows_for(rows)
        astar.reset_planned(network.costs, self.workspace)
        return self._search(network.costs, sources, [city], chosen.formula, chosen.scale(network), then)

    def route_tours(self, costs: EdgeCosts, origins: Ints, behind: int, cities: Ints, steer: bool) -> TourPaths:
        """Routes whole tours, as `astar.route_tours` does. The result is valid until the next call."""
        network, out = self.network, self._empty_paths(cities)
        formulas, scales = self._heuristics(origins, cities, steer)
        table = network.distances.rows_for(set(cities.ravel().tolist()) - {-1})
        astar.route_tours(
            network.graph.arcs, costs, self.workspace, origins, behind, cities, formulas, scales, table, steer, out
        )
        return out

    def join(self, root: int, cities: Sequence[int], count: int, planned: Ints) -> Ints | None:
        """Returns sections that join the nearest `count` of `cities` to the city `root`, once `planned` is built."""
        graph, scratch = self.network.graph, self.workspace
        owner = self.network.costs.owner
        weight = np.where(owner == OPEN, WEIGHT_OF_A_MILLION * graph.best_price, 0).astype(np.int32)
        costs = self.network.costs._replace(weight=weight, step_weight=0, rent_weight=-1)
        needs, sections = np.empty_like(self._path), np.empty(len(graph.tail), np.int32)
        astar.reset_planned(costs, scratch)
        built = first = astar.add_planned(graph.arcs, costs, scratch, planned, needs, sections, 0)
        missing, line = list(cities), graph.arcs.centre[root : root + 1]
        for _ in range(count):
            route = self._search(costs, line, missing, astar.NO_HEURISTIC, 0.0, -1)
            if route is None:
                return None
            built = astar.add_planned(graph.arcs, costs, scratch, route.arcs, needs, sections, built)
            missing.remove(graph.arcs.site[graph.arcs.head[route.arcs[-1]]])
        return sections[first:built].copy()

    def describe(self, arcs: Ints) -> tuple[str, ...]:
        """Returns remarks on a plan's route, for a bot that explains itself."""
        return ()

    def _heuristics(self, origins: Ints, cities: Ints, steer: bool) -> tuple[Ints, Floats]:
        """Returns the formula and the scale for the leg to each stop."""
        network, heuristic = self.network, self._heuristic
        if isinstance(heuristic, str):
            fixed = PORTFOLIO[heuristic]
            return np.full_like(cities, fixed.formula), np.full(cities.shape, fixed.scale(network))
        formulas, scales = np.zeros(cities.shape, np.int32), np.zeros(cities.shape)
        for tour, stops in enumerate(cities.tolist()):
            for leg in legs_of_tour(network, origins.item(tour), stops, steer):
                chosen = PORTFOLIO[heuristic.pick(leg)]
                formulas[tour, leg.stop], scales[tour, leg.stop] = chosen.formula, chosen.scale(network)
        return formulas, scales

    def path_buffers(self, tours: int) -> Ints:
        """Room for the `arcs`, `needs` and `sections` of this many tours."""
        if self._buffers.shape[1] < tours:
            self._buffers = np.empty((3, tours, self._buffers.shape[2]), np.int32)
        return self._buffers

    def _empty_paths(self, cities: Ints) -> TourPaths:
        arcs, needs, sections = self.path_buffers(len(cities))
        return TourPaths(arcs, needs, sections, np.empty_like(cities), np.empty_like(cities))

    def _network_nodes(self) -> Ints:
        """A player with no track yet may start from any major."""
        network = self.network
        return np.flatnonzero(network.own_nodes if network.own_nodes.any() else network.costs.anchor).astype(np.int32)

    def _search(
        self, costs: EdgeCosts, sources: Ints, goals: list[int], formula: int, scale: float, then: int, behind: int = -1
    ) -> SearchResult | None:
        scratch, network = self.workspace, self.network
        for goal in goals:
            scratch.wanted[goal] = True
        scratch.counters[astar.EXPANDED] = 0
        table = network.distances.rows_for(())
        count = astar.search(
            network.graph.arcs, costs, scratch, sources, behind, goals[0], formula, scale, table, then, self._path
        )
        scratch.wanted.fill(False)
        _, _, expanded, weight = scratch.counters.tolist()
        return SearchResult(self._path[:count].copy(), weight, expanded) if count >= 0 else None
