"""The searches of HPA*. Kernels over flat arrays; `Hierarchy` wraps them.

A gate is an end of a transition. A shortcut is the lightest way between two gates inside one cluster, kept as its
weight alone. A step of a path is an arc, or `~index` for a shortcut.
"""

from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from crayonrails.graph.arrays import Flags, Ints, Longs
from crayonrails.graph.jit import kernel

TAIL, HEAD, WEIGHT, LEVEL = range(4)
"""The columns of a shortcut."""
COST, PARENT, STEP, STAMP = range(4)
"""The columns of a node's label."""
SEARCH, EXPANDED = range(2)

_NODE_BITS = 20

# Numba would compile a callee again for each width of integer that it is given.
_wide: Any = np.int64


class Levels(NamedTuple):
    """The abstract graph over a board. The first five fields are those of `Arcs`."""

    first: Ints
    head: Ints
    site: Ints
    col: Ints
    row: Ints
    cluster: Ints
    """By level and node."""
    crossing: Ints
    """By arc: the highest level on which it leaves its cluster."""
    weight: Ints
    """By arc, as the shortcuts reckon it. Negative at an obstacle."""
    transition: Flags
    rank: Ints
    """By node: the highest level on which it is a gate, or 0."""
    spans: Ints
    """By level and gate: its first shortcut, and the one after its last."""
    shortcuts: Ints


class Scratch(NamedTuple):
    labels: Ints
    entered: Ints
    """By level and cluster: the last search that had to go inside it."""
    counters: Longs


class Goal(NamedTuple):
    node: int
    site: int
    """Any node of this site will do as well. -2 for none."""
    per_hex: float
    """The heuristic is this for each unit of hex distance, unless there is a `table`."""
    table: Longs
    """By node: a bound on the weight to go, above the bit `shift`. It may be empty."""
    shift: int


@kernel
def _explore(levels: Levels, scratch: Scratch, weight: Ints, start: int, goal: Goal, within: int) -> int:
    """A* on the highest level that each node allows. Returns the node that met the goal, or -1.

    It stays in the start's cluster of level `within`, and below that level. An arc that is lighter in `weight` than
    in `levels` is planned track, which is followed on any level.
    """
    first, head, site, col, row, cluster, crossing, standing, transition, rank, spans, shortcuts = levels
    labels, entered, counters = scratch
    table = goal.table
    counters[SEARCH] += 2
    opened, closed = counters[SEARCH], counters[SEARCH] + 1
    labels[start, COST], labels[start, PARENT], labels[start, STAMP] = 0, -1, opened
    heap = [start]
    while heap:
        node = heappop(heap) & (1 << _NODE_BITS) - 1
        if labels[node, STAMP] == closed:
            continue
        labels[node, STAMP] = closed
        counters[EXPANDED] += 1
        if node == goal.node or site[node] == goal.site:
            return node
        level = min(rank[node], within - 1)
        while level and entered[level, cluster[level, node]] == opened:
            level -= 1
        begin, end = spans[level, node, 0], spans[level, node, 1]
        for index in range(first[node], first[node + 1] + end - begin):
            if index < first[node + 1]:
                step, to, extra, border = index, head[index], weight[index], crossing[index]
                usable = (
                    (transition[step] and border >= level)
                    or (not level and (not border or entered[1, cluster[1, to]] == opened))
                    or extra < standing[step]
                )
                if extra < 0 or border >= within or not usable:
                    continue
            else:
                shortcut = begin + index - first[node + 1]
                step, to, extra = ~shortcut, shortcuts[shortcut, HEAD], shortcuts[shortcut, WEIGHT]
            total, stamp = labels[node, COST] + extra, labels[to, STAMP]
            if stamp == closed or (stamp == opened and labels[to, COST] <= total):
                continue
            labels[to, COST], labels[to, PARENT], labels[to, STEP], labels[to, STAMP] = total, node, step, opened
            if len(table):
                total += table[to] >> goal.shift
            elif goal.node >= 0:
                rows = abs(row[to] - row[goal.node])
                half_columns = abs(2 * (col[to] - col[goal.node]) + (row[to] & 1) - (row[goal.node] & 1))
                total += int(goal.per_hex * max(rows, (rows + half_columns) // 2))
            heappush(heap, total << _NODE_BITS | to)
    return -1


@kernel
def find(
    levels: Levels, scratch: Scratch, weight: Ints, start: int, goal: Goal, within: int, inserted: Ints, path: Ints
) -> int:
    """Writes a lightest path's steps at the end of `path`, and returns where they begin, or -1.

    The nodes in `inserted` are joined to the gates round them for this search only.
    """
    for node in inserted:
        for level in range(1, len(levels.cluster)):
            scratch.entered[level, levels.cluster[level, node]] = scratch.counters[SEARCH] + 2
    node, begin = _explore(levels, scratch, weight, start, goal, within), len(path)
    if node < 0:
        return -1
    while node != start:
        begin -= 1
        path[begin], node = scratch.labels[node, STEP], scratch.labels[node, PARENT]
    return begin


@kernel
def link(levels: Levels, scratch: Scratch, nowhere: Goal, level: int, gates: Ints, used: int) -> int:
    """Adds the shortcuts among one cluster's gates after the `used` rows. Returns how many are used then.

    One that passes a third gate is left out, since its two halves are there.
    """
    labels, shortcuts = scratch.labels, levels.shortcuts
    for gate in gates:
        _explore(levels, scratch, levels.weight, _wide(gate), nowhere, level)
        levels.spans[level, gate, 0] = used
        for other in gates:
            if other != gate and labels[other, STAMP] > scratch.counters[SEARCH]:
                passed = labels[other, PARENT]
                while levels.rank[passed] < level:
                    passed = labels[passed, PARENT]
                if passed == gate:
                    shortcuts[used, TAIL], shortcuts[used, HEAD] = gate, other
                    shortcuts[used, WEIGHT], shortcuts[used, LEVEL] = labels[other, COST], level
                    used += 1
        levels.spans[level, gate, 1] = used
    return used
