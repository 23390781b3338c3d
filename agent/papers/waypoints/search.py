"""Dijkstra's search over links between waypoints, and along the player's track. `WaypointRouter` wraps it."""

from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from crayonrails.graph.arrays import Flags, Ints
from crayonrails.graph.jit import kernel

_NODE_BITS = 20
_UNREACHED = 1 << 30


class Ways(NamedTuple):
    """The first three fields are those of `Arcs`. A negative weight bars an arc or a link."""

    first: Ints
    head: Ints
    site: Ints
    first_link: Ints
    """By node."""
    link_end: Ints
    link_weight: Ints
    followed: Flags
    """By arc: it may be taken by itself, outside any link."""


@kernel
def cheapest_way(ways: Ways, weight: Ints, sources: Ints, costs: Ints, city: int) -> tuple[int, Ints]:
    """From any of `sources`, each at its cost, to the city. Returns the source's index, or -1, and the steps.

    A step is an arc, or `~index` for a link. They are listed from the city backwards.
    """
    first, head, site, first_link, link_end, link_weight, followed = ways
    least = np.full(len(site), _UNREACHED, np.int32)
    parent, step = np.empty(len(site), np.int32), np.empty(len(site), np.int32)
    heap = [0 for _ in range(0)]
    for index in range(len(sources)):
        if costs[index] >= 0:
            least[sources[index]], parent[sources[index]] = costs[index], ~index
            heappush(heap, costs[index] << _NODE_BITS | sources[index])
    while heap:
        key = heappop(heap)
        cost, node = key >> _NODE_BITS, key & (1 << _NODE_BITS) - 1
        if cost > least[node]:
            continue
        if site[node] == city:
            steps, count = np.empty(len(site), np.int32), 0
            while parent[node] >= 0:
                steps[count], node = step[node], parent[node]
                count += 1
            return ~parent[node], steps[:count]
        for arc in range(first[node], first[node + 1]):
            to, total = head[arc], cost + weight[arc]
            if followed[arc] and cost < total < least[to]:
                least[to], parent[to], step[to] = total, node, arc
                heappush(heap, total << _NODE_BITS | to)
        for link in range(first_link[node], first_link[node + 1]):
            to, total = link_end[link], cost + link_weight[link]
            if cost < total < least[to]:
                least[to], parent[to], step[to] = total, node, ~link
                heappush(heap, total << _NODE_BITS | to)
    return -1, step[:0]
