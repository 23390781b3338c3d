"""The router: the seam through which a planner asks where to lay track."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from agent.compiling import Floats, Ints
from agent.routing import search
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import WEIGHT_OF_A_MILLION, Network
from agent.routing.search import OPEN, Ground, Layouts, Scratch
from agent.routing.selector import Branch, situations

_MOST_ARCS = 20_000


class Route(NamedTuple):
    arcs: Ints
    weight: int
    expanded: int
    """The nodes that the search expanded."""


class Router:
    """The modified A* over one player's network. Tours are laid with one named heuristic, or with a selector's."""

    def __init__(self, network: Network, heuristic: Branch | str = "table") -> None:
        self.network = network
        self._heuristic = heuristic
        graph = network.graph
        nodes, arcs = len(graph.mileposts), len(graph.tail)
        self._scratch = Scratch(
            labels=np.zeros((search.LAYERS, nodes, 4), np.int32),
            heap=np.empty(search.LAYERS * (arcs + nodes) + 1, np.int64),
            wanted=np.zeros(len(graph.sites), bool),
            drafted_arc=np.zeros(arcs, np.int32),
            drafted_node=np.zeros(nodes, np.int32),
            drafted_room=network.ground.room.copy(),
            counters=np.zeros(4, np.int32),
        )
        self._path = np.empty(min(2 * nodes, _MOST_ARCS), np.int32)
        self._buffers = np.empty((3, 0, min(6 * nodes, _MOST_ARCS)), np.int32)

    def fork(self) -> "Router":
        """On a fork of the network. The two share working memory, so they belong to one thread."""
        twin = copy(self)
        twin.network = self.network.fork()
        return twin

    def route(self, start: int | None, city: int, then: int = -1, heuristic: str = "table") -> Route | None:
        """The way from a node, or from anywhere on the network, to a city, steered by the city after it."""
        network = self.network
        sources = self._network_nodes() if start is None else np.array([start], np.int32)
        chosen = PORTFOLIO[heuristic]
        rows = [city] * chosen.reads_table + [then] * (then >= 0)
        network.tables.current(rows)
        search.begin_draft(network.ground, self._scratch)
        return self._search(network.ground, sources, [city], chosen.formula, chosen.scale(network), then)

    def lay(self, ground: Ground, origins: Ints, behind: int, cities: Ints, steer: bool) -> Layouts:
        """Routes whole tours: see `search.lay_tours`. The result is good until the next call."""
        network, out = self.network, self._blank_layouts(cities)
        formulas, scales = self._heuristics(origins, cities, steer)
        table = network.tables.current(set(cities.ravel().tolist()) - {-1})
        search.lay_tours(
            network.graph.arcs, ground, self._scratch, origins, behind, cities, formulas, scales, table, steer, out
        )
        return out

    def join(self, root: int, cities: Sequence[int], count: int, planned: Ints) -> Ints | None:
        """Sections that join `count` of `cities` to the city `root`, nearest first, once `planned` stands."""
        graph, scratch = self.network.graph, self._scratch
        way = self.network.ground.way
        weight = np.where(way == OPEN, WEIGHT_OF_A_MILLION * graph.best_price, 0).astype(np.int32)
        ground = self.network.ground._replace(weight=weight, step_weight=0, rent_weight=-1)
        needs, sections = np.empty_like(self._path), np.empty(len(graph.tail), np.int32)
        search.begin_draft(ground, scratch)
        built = first = search.draft_path(graph.arcs, ground, scratch, planned, needs, sections, 0)
        missing, line = list(cities), graph.arcs.centre[root : root + 1]
        for _ in range(count):
            route = self._search(ground, line, missing, search.NO_HEURISTIC, 0.0, -1)
            if route is None:
                return None
            built = search.draft_path(graph.arcs, ground, scratch, route.arcs, needs, sections, built)
            missing.remove(graph.arcs.site[graph.arcs.head[route.arcs[-1]]])
        return sections[first:built].copy()

    def describe(self, arcs: Ints) -> tuple[str, ...]:
        """What the router has to say about a plan's route, when the bot explains itself."""
        return ()

    def _heuristics(self, origins: Ints, cities: Ints, steer: bool) -> tuple[Ints, Floats]:
        """The formula and the scale for the leg to each stop."""
        network, heuristic = self.network, self._heuristic
        if isinstance(heuristic, str):
            fixed = PORTFOLIO[heuristic]
            return np.full_like(cities, fixed.formula), np.full(cities.shape, fixed.scale(network))
        formulas, scales = np.zeros(cities.shape, np.int32), np.zeros(cities.shape)
        for tour, stops in enumerate(cities.tolist()):
            for leg in situations(network, origins.item(tour), stops, steer):
                chosen = PORTFOLIO[heuristic.pick(leg)]
                formulas[tour, leg.stop], scales[tour, leg.stop] = chosen.formula, chosen.scale(network)
        return formulas, scales

    def _blank_layouts(self, cities: Ints) -> Layouts:
        if self._buffers.shape[1] < len(cities):
            self._buffers = np.empty((3, len(cities), self._buffers.shape[2]), np.int32)
        arcs, needs, sections = self._buffers
        return Layouts(arcs, needs, sections, np.empty_like(cities), np.empty_like(cities))

    def _network_nodes(self) -> Ints:
        """A player with no track yet may start from any major."""
        network = self.network
        return np.flatnonzero(network.own_nodes if network.own_nodes.any() else network.ground.anchor).astype(np.int32)

    def _search(
        self, ground: Ground, sources: Ints, goals: list[int], formula: int, scale: float, then: int, behind: int = -1
    ) -> Route | None:
        scratch, network = self._scratch, self.network
        for goal in goals:
            scratch.wanted[goal] = True
        scratch.counters[search.EXPANDED] = 0
        table = network.tables.current(())
        count = search.search(
            network.graph.arcs, ground, scratch, sources, behind, goals[0], formula, scale, table, then, self._path
        )
        scratch.wanted.fill(False)
        _, _, expanded, weight = scratch.counters.tolist()
        return Route(self._path[:count].copy(), weight, expanded) if count >= 0 else None
