"""A router that finds each leg of a tour by Dijkstra's search over the visibility graph and the player's track."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from agent.papers.waypoints.regions import regions_of
from agent.papers.waypoints.visibility import VisibilityGraph
from agent.routing.leg_router import NO_ARCS, ArcWeights, LegRouter
from agent.routing.network import Network
from crayonrails.graph.arrays import Flags, Ints
from crayonrails.graph.jit import kernel

_NODE_BITS = 20
_UNREACHED = 1 << 30


class _Arrays(NamedTuple):
    """The graph as the kernel sees it. The first three fields are those of `Arcs`. A negative weight blocks a link."""

    first: Ints
    head: Ints
    site: Ints
    first_link: Ints
    link_end: Ints
    link_weight: Ints
    usable: Flags
    """The arcs that may be taken outside any link: ferries, and own and planned track."""


class WaypointRouter(LegRouter):
    def __init__(self, network: Network, visibility: VisibilityGraph, smoothing: int) -> None:
        super().__init__(network, smoothing)
        self.visibility = visibility

    def adapt(self, costs: ArcWeights) -> None:
        board, links = self.network.graph.arcs, self.visibility.links
        self._arrays = _Arrays(
            *(board.first, board.head, board.site, self.visibility.first_link, links.end),
            link_weight=links.weights(costs.weight),
            usable=costs.own | (board.length > 1),
        )

    def propose(self, weight: Ints, start: int, city: int, planned: Ints) -> Ints | None:
        visibility, usable = self.visibility, self._arrays.usable
        sources, costs, lines = np.array([start], np.int32), np.zeros(1, np.int32), None
        if not visibility.is_waypoint[start]:
            lines = visibility.lines_from(sources)
            sources, costs = np.concatenate((sources, lines.end)), np.concatenate((costs, lines.weights(weight)))

        both_ways = np.concatenate((planned, self.network.graph.arcs.twin[planned]))
        before = usable[both_ways]
        usable[both_ways] = True
        source, steps = _dijkstra(self._arrays, weight, sources, costs, city)
        usable[both_ways] = before
        if source < 0:
            return None
        arcs: list[int] = (lines.arcs_of(source - 1) if lines and source else NO_ARCS).tolist()
        for step in reversed(steps.tolist()):
            arcs += [step] if step >= 0 else visibility.links.arcs_of(~step).tolist()
        return np.array(arcs, np.int32)

    def describe(self, arcs: Ints) -> tuple[str, ...]:
        return regions_of(self.network.graph).describe(arcs)


@kernel
def _dijkstra(arrays: _Arrays, weight: Ints, sources: Ints, costs: Ints, city: int) -> tuple[int, Ints]:
    """Finds the best path to the city from any of `sources`, each of which starts at its cost.

    Returns the source's index, or -1, and the steps from the city backwards. A step is an arc, or `~index` for a link.
    """
    first, head, site, first_link, link_end, link_weight, usable = arrays
    distance = np.full(len(site), _UNREACHED, np.int32)
    parent, step = np.empty(len(site), np.int32), np.empty(len(site), np.int32)
    heap = [0 for _ in range(0)]
    for index in range(len(sources)):
        if costs[index] >= 0:
            distance[sources[index]], parent[sources[index]] = costs[index], ~index
            heappush(heap, costs[index] << _NODE_BITS | sources[index])
    while heap:
        key = heappop(heap)
        cost, node = key >> _NODE_BITS, key & (1 << _NODE_BITS) - 1
        if cost > distance[node]:
            continue
        if site[node] == city:
            steps, count = np.empty(len(site), np.int32), 0
            while parent[node] >= 0:
                steps[count], node = step[node], parent[node]
                count += 1
            return ~parent[node], steps[:count]
        for arc in range(first[node], first[node + 1]):
            to, total = head[arc], cost + weight[arc]
            if usable[arc] and cost < total < distance[to]:
                distance[to], parent[to], step[to] = total, node, arc
                heappush(heap, total << _NODE_BITS | to)
        for link in range(first_link[node], first_link[node + 1]):
            to, total = link_end[link], cost + link_weight[link]
            if cost < total < distance[to]:
                distance[to], parent[to], step[to] = total, node, ~link
                heappush(heap, total << _NODE_BITS | to)
    return -1, step[:0]
