"""Traces straight lines over the hexagonal grid, and smooths paths with them.

`cost` has an entry for each arc, which is negative if the arc cannot be used.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from crayonrails.graph.arrays import Graph, Ints
from crayonrails.graph.jit import inlined, kernel

_SLANTS = (1, 0, -1, -1, 0, 1, 1)
_ROWS = (0, 1, 1, 0, -1, -1, 0)
"""The six directions in axial coordinates, clockwise from the east, with the first repeated at the end."""
_UNLIMITED = 1 << 30


class HexDirections(NamedTuple):
    toward: Ints
    """For each node and direction, the arc on land, or -1."""
    head: Ints
    slant: Ints
    """Each node's axial column, which is constant along a south-eastward line."""
    row: Ints


@lru_cache(maxsize=8)
def directions_of(graph: Graph) -> HexDirections:
    head, row = graph.arcs.head, graph.arcs.row
    slant = graph.arcs.col - row // 2
    toward = np.full((len(row), 6), -1, np.int32)
    across, down = slant[head] - slant[graph.tail], row[head] - row[graph.tail]
    for direction in range(6):
        arcs = np.flatnonzero((across == _SLANTS[direction]) & (down == _ROWS[direction]) & (graph.arcs.length == 1))
        toward[graph.tail[arcs], direction] = arcs
    return HexDirections(toward, head, slant, row)


@inlined
def _trace(
    toward: Ints, head: Ints, cost: Ints, node: int, across: int, down: int, limit: int, line: Ints, count: int
) -> tuple[int, int]:
    """Appends a line to the `count` arcs in `line`. Returns the new count and the cost, which stops at `limit`."""
    direction, ahead, aside = 0, 0, 0
    for direction in range(6):
        ahead = across * _ROWS[direction + 1] - down * _SLANTS[direction + 1]
        aside = down * _SLANTS[direction] - across * _ROWS[direction]
        if ahead > 0 and aside >= 0:
            break
    steps, total = ahead + aside, 0
    drift, next_direction = steps // 2, (direction + 1) % 6
    for _ in range(steps):
        drift += aside
        arc = toward[node, direction if drift < steps else next_direction]
        drift -= 0 if drift < steps else steps
        if arc < 0 or cost[arc] < 0 or total + cost[arc] >= limit:
            return count, limit
        line[count], node = arc, head[arc]
        count, total = count + 1, total + cost[arc]
    return count, total


@kernel
def trace_lines(directions: HexDirections, cost: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Returns `first` and `arcs`: line i is `arcs[first[i] : first[i + 1]]`, and is empty if anything blocks it."""
    toward, head, slant, row = directions
    capacity = 0
    for line in range(len(starts)):
        capacity += abs(slant[ends[line]] - slant[starts[line]]) + abs(row[ends[line]] - row[starts[line]])
    first, arcs = np.zeros(len(starts) + 1, np.int32), np.empty(capacity, np.int32)
    for line in range(len(starts)):
        start, end, before = starts[line], ends[line], int(first[line])
        across, down = slant[end] - slant[start], row[end] - row[start]
        count, total = _trace(toward, head, cost, start, across, down, _UNLIMITED, arcs, before)
        first[line + 1] = count if total < _UNLIMITED else before
    return first, arcs[: first[-1]]


@kernel
def smooth(directions: HexDirections, cost: Ints, start: int, path: Ints, max_arcs: int) -> Ints:
    """Returns `path` with stretches of up to `max_arcs` arcs replaced by straight lines, where those cost less."""
    toward, head, slant, row = directions
    nodes = np.empty(len(path) + 1, np.int32)
    # For each place on the path: the lowest cost to it, and where its line starts, or -1 if it keeps its own arc.
    best, line_from = np.zeros(len(nodes), np.int64), np.empty(len(nodes), np.int32)
    line = np.empty(max_arcs, np.int32)
    nodes[0] = start
    for place in range(1, len(nodes)):
        node = nodes[place] = head[path[place - 1]]
        best[place], line_from[place] = best[place - 1] + cost[path[place - 1]], -1
        for earlier in range(max(place - max_arcs, 0), place - 1):
            across, down = slant[node] - slant[nodes[earlier]], row[node] - row[nodes[earlier]]
            # A ferry may span more than the path has arcs, and no line replaces that.
            if max(abs(across), abs(down), abs(across + down)) <= place - earlier:
                limit = best[place] - best[earlier]
                _, total = _trace(toward, head, cost, nodes[earlier], across, down, limit, line, 0)
                if total < limit:
                    best[place], line_from[place] = best[earlier] + total, earlier

    smoothed, place = np.empty(len(path), np.int32), len(path)
    free = len(smoothed)
    while place:
        earlier = line_from[place]
        if earlier < 0:
            free, place = free - 1, place - 1
            smoothed[free] = path[place]
            continue
        across, down = slant[nodes[place]] - slant[nodes[earlier]], row[nodes[place]] - row[nodes[earlier]]
        count, _ = _trace(toward, head, cost, nodes[earlier], across, down, _UNLIMITED, line, 0)
        free, place = free - count, earlier
        for index in range(count):
            smoothed[free + index] = line[index]
    return smoothed[free:]
