"""The base of routers that only propose paths. The modified A* checks each path against the rules."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from agent.core import astar
from agent.core.astar import CLOSED, OPEN, OWN, EdgeCosts, TourPaths
from agent.core.line_of_sight import directions_of, smooth
from agent.routing.network import Network
from agent.routing.router import Router
from crayonrails.graph.arrays import Flags, Graph, Ints

NO_ARCS = np.empty(0, np.int32)


class ArcWeights(NamedTuple):
    """These arrays have an entry for each arc."""

    weight: Ints
    """The weight, or -1 for an obstacle: a rival's track, or an edge that may not be built."""
    own: Flags


def arc_weights(graph: Graph, costs: EdgeCosts) -> ArcWeights:
    own, site = costs.owner == OWN, graph.arcs.site
    buildable = costs.owner == OPEN
    if len(full := np.flatnonzero(costs.sections_allowed.min(axis=1) < 1)):
        shut = np.isin(site, full)
        buildable &= ~(shut[graph.tail] | shut[graph.arcs.head])
    return ArcWeights(np.where(own | buildable, costs.weight, np.int32(-1)), own)


@dataclass
class FallbackCounts:
    """The legs that were routed, and those that the A* had to route instead, by the cause."""

    legs: int = 0
    unlawful: int = 0
    not_found: int = 0


class LegRouter(Router, ABC):
    """A subclass proposes each leg. The path is smoothed over `smoothing` arcs at a time, and is never steered."""

    def __init__(self, network: Network, smoothing: int) -> None:
        super().__init__(network)
        self.tally = FallbackCounts()
        self._smoothing = smoothing
        self._directions = directions_of(network.graph)
        self._only_proposed = np.full(len(network.graph.tail), CLOSED, np.int32)

    @abstractmethod
    def adapt(self, costs: ArcWeights) -> None:
        """Catches up with the board before a series of proposals. The router may keep `costs`."""

    @abstractmethod
    def propose(self, weight: Ints, start: int, city: int, drafted: Ints) -> Ints | None:
        """Returns the arcs from a node to a city. `weight` counts `drafted`, the earlier legs' sections, as built."""

    def path(self, weight: Ints, start: int, city: int, drafted: Ints = NO_ARCS) -> Ints | None:
        """Returns the proposed path after smoothing."""
        arcs = self.propose(weight, start, city, drafted)
        if arcs is None or not self._smoothing:
            return arcs
        return smooth(self._directions, weight, start, arcs, self._smoothing)

    def route_tours(self, costs: EdgeCosts, origins: Ints, behind: int, cities: Ints, steer: bool) -> TourPaths:
        board, out = self.network.graph.arcs, self._empty_paths(cities)
        weights = arc_weights(self.network.graph, costs)
        self.adapt(weights)
        weight = weights.weight.copy()
        # Tours that begin alike share those legs.
        legs: dict[tuple[int, ...], Ints | None] = {}
        for tour, (node, stops) in enumerate(zip(origins.tolist(), cities.tolist(), strict=True)):
            astar.reset_planned(costs, self.workspace)
            arcs, needs, sections = out.arcs[tour], out.needs[tour], out.sections[tour]
            so_far: tuple[int, ...] = (node,)
            taken = built = 0
            for stop, city in enumerate(stops):
                if city >= 0 and board.site[node] != city:
                    so_far += (city,)
                    if so_far not in legs:
                        legs[so_far] = self._leg(costs, weight, node, -1 if taken else behind, city, sections[:built])
                    leg = legs[so_far]
                    if leg is None or taken + len(leg) > len(arcs):
                        out.stop_at[tour] = -1
                        break
                    arcs[taken : taken + len(leg)] = leg
                    built = astar.add_planned(board, costs, self.workspace, leg, needs[taken:], sections, built)
                    taken, node = taken + len(leg), int(board.head[leg[-1]])
                out.stop_at[tour, stop], out.stop_needs[tour, stop] = taken, built
        return out

    def _leg(self, costs: EdgeCosts, weight: Ints, start: int, behind: int, city: int, drafted: Ints) -> Ints | None:
        board = self.network.graph.arcs
        both_ways = np.concatenate((drafted, board.twin[drafted]))
        unbuilt = weight[both_ways]
        weight[both_ways] = costs.step_weight * board.length[both_ways]
        proposed = self.path(weight, start, city, drafted)
        weight[both_ways] = unbuilt

        self.tally.legs += 1
        source, route = np.array([start], np.int32), None
        if proposed is None:
            self.tally.not_found += 1
        else:
            # With every other arc closed, the search gets through only if the proposal keeps the rules.
            self._only_proposed[proposed] = costs.owner[proposed]
            only_proposed = EdgeCosts(self._only_proposed, *costs[1:])
            route = self._search(only_proposed, source, [city], astar.NO_HEURISTIC, 0.0, -1, behind)
            self._only_proposed[proposed] = CLOSED
            self.tally.unlawful += route is None
        if route is None:
            self.network.distances.rows_for([city])
            route = self._search(costs, source, [city], astar.TABLE, 1.0, -1, behind)
        return route.arcs if route else None
