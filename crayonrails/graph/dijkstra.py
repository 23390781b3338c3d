"""Dijkstra's algorithm over flat arrays, for routes, quotes and deck pricing.

Loading numba takes 100 MB and as long as a few hundred interpreted searches of a usual board. So a process interprets
its first searches, and then switches to the compiled kernel, which is the same function.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from crayonrails.graph.arrays import Floats, Graph, Ints, Longs
from crayonrails.hexgrid import Milepost

_MAX_INTERPRETED_GRAPH = 5_000  # nodes
_MAX_INTERPRETED_NODES = 400_000  # summed over the process's searches
_nodes_searched = 0


class PathTree(NamedTuple):
    """The lightest path to every node from its nearest source. Each array has an entry for each node."""

    distance: Floats
    """The path's weight, or infinity if there is no path."""
    parent: Ints
    """The node before this one, or -1 for a source and for a node with no path."""
    source: Ints
    """The node where the path starts, or -1 if there is no path."""


def dijkstra(first: Ints, head: Ints, weight: Floats, sources: Sequence[int] | Longs) -> PathTree:
    """Searches a graph in the form of `Arcs`. A weight is 0 or more, and infinity closes the arc.

    Of two equally distant nodes the higher is settled first. Generated decks depend on that order.
    """
    global _nodes_searched
    nodes, starts = len(first) - 1, np.array(sources, np.int64)
    _nodes_searched += nodes
    tree = PathTree(np.full(nodes, np.inf), np.full(nodes, -1, np.int32), np.full(nodes, -1, np.int32))
    arrays: tuple[Any, ...] = first, head, weight, starts, *tree
    if "numba" in sys.modules or nodes > _MAX_INTERPRETED_GRAPH or _nodes_searched > _MAX_INTERPRETED_NODES:
        _kernel()(*arrays)
    else:
        _search(*(array.data for array in arrays))  # Memoryviews give Python's numbers, which are faster than numpy's.
    return tree


def lightest_run(
    graph: Graph, weight: Floats, came_from: Milepost | None, at: Milepost, goals: Sequence[Milepost]
) -> tuple[Milepost, ...] | None:
    """The lightest path of one step or more to any of `goals`, for a train that may reverse only at `can_turn` (R13).

    This searches the line graph, whose nodes are the open arcs and whose arcs join each to those that can follow it.
    """
    arcs = np.flatnonzero(weight < np.inf)
    tail, head, weight = graph.tail[arcs], graph.arcs.head[arcs], weight[arcs]
    follow_from, follow_to = np.searchsorted(tail, head), np.searchsorted(tail, head, "right")
    first = np.append(0, np.cumsum(follow_to - follow_from)).astype(np.int32)
    before = np.repeat(np.arange(len(arcs)), follow_to - follow_from)
    after = (np.arange(len(before)) + (follow_from - first[:-1])[before]).astype(np.int32)
    allowed = (head[after] != tail[before]) | graph.arcs.can_turn[head[before]]
    start, behind = graph.node[at], graph.node[came_from] if came_from else -1
    sources = np.flatnonzero((tail == start) & ((head != behind) | graph.arcs.can_turn[start]))
    tree = dijkstra(first, after, np.where(allowed, weight[before], np.inf), sources)
    totals = np.where(np.isin(head, [graph.node[goal] for goal in goals]), tree.distance + weight, np.inf)
    if np.isinf(totals).all():
        return None
    backwards = [int(totals.argmin())]
    while (parent := tree.parent[backwards[-1]]) >= 0:
        backwards.append(parent)
    return at, *(graph.mileposts[node] for node in head[backwards[::-1]])


def warm_up() -> None:
    """Loads the kernel now, or compiles it, so that no later search waits for it."""
    _kernel()
    dijkstra(np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0), [])


@cache
def _kernel() -> Callable[..., None]:
    from crayonrails.graph.jit import kernel

    return kernel(_search)


def _search(first: Any, head: Any, weight: Any, starts: Any, distance: Any, parent: Any, source: Any) -> None:
    heap = [(0.0, -node) for node in starts]
    heapify(heap)
    for node in starts:
        distance[node], source[node] = 0.0, node
    while heap:
        reached, negated = heappop(heap)
        node = -negated
        if reached > distance[node]:
            continue
        for arc in range(first[node], first[node + 1]):
            to, total = head[arc], reached + weight[arc]
            if total < distance[to]:
                distance[to], parent[to], source[to] = total, node, source[node]
                heappush(heap, (total, -to))
