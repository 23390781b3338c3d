"""The abstract graph of HPA* for one player: searched from the top level, refined on demand, and repaired locally.

An abstract node is an end of a transition. An intra-edge joins two abstract nodes of one cluster, and has the weight of
the best path between them. Each step of an abstract path is an arc of the board, or `~index` for an intra-edge.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from agent.papers.hpa.clusters import Clusters
from agent.routing.leg_router import NO_ARCS, ArcWeights
from crayonrails.graph.arrays import Flags, Ints, Longs
from crayonrails.graph.distances import WEIGHT_SHIFT
from crayonrails.graph.jit import kernel

TAIL, HEAD, WEIGHT, LEVEL = range(4)
"""The columns of an intra-edge."""
NO_TABLE = np.empty(0, np.int64)

_COST, _PARENT, _STEP, _STAMP = range(4)
_SEARCH_ID, _EXPANDED = range(2)
_NODE_BITS = 20
_NO_SITE = -2
_int64: Any = np.int64  # Numba would compile a callee again for each width of integer that it is given.


class _Arrays(NamedTuple):
    """The abstract graph as the kernels see it. The first five fields are those of `Arcs`."""

    first: Ints
    head: Ints
    site: Ints
    col: Ints
    row: Ints
    cluster_of: Ints
    border_level: Ints
    weight: Ints
    """Each arc's weight when the intra-edges were computed, or -1 at an obstacle."""
    is_transition: Flags
    node_level: Ints
    """For each node, the highest level on which it is an abstract node, or 0."""
    edge_range: Ints
    """For each level and abstract node, the start and the end of its rows in `intra_edges`."""
    intra_edges: Ints


class _Scratch(NamedTuple):
    labels: Ints
    """Each node's cost, parent, last step and stamp. The stamp says in which search it was opened or closed."""
    entered: Ints
    """For each level and cluster, the last search that had to look inside it."""
    counters: Longs


class _Goal(NamedTuple):
    node: int
    site: int
    """Any node of this site also meets the goal."""
    weight_per_hex: float
    table: Longs
    """The goal's row of the distance table. If it is empty, the heuristic is hex distance."""


_NO_GOAL = _Goal(-1, _NO_SITE, 0.0, NO_TABLE)


class AbstractGraph:
    """The graph has no edges until its first `repair`. `step_weight` is the least weight of any step."""

    def __init__(self, clusters: Clusters, step_weight: int) -> None:
        self._clusters, graph = clusters, clusters.graph
        board, nodes, arcs = graph.arcs, len(graph.mileposts), len(graph.tail)
        self.arrays = _Arrays(
            *(board.first, board.head, board.site, board.col, board.row, clusters.of, clusters.border_level),
            weight=np.full(arcs, -1, np.int32),
            is_transition=np.zeros(arcs, bool),
            node_level=np.zeros(nodes, np.int32),
            edge_range=np.zeros((clusters.levels + 1, nodes, 2), np.int32),
            intra_edges=np.empty((0, 4), np.int32),
        )
        self._edge_count = 0
        self._weight_per_hex = step_weight * graph.steps_per_hex
        self._scratch = _Scratch(np.zeros((nodes, 4), np.int32), np.zeros_like(clusters.of), np.zeros(2, np.int64))
        self._path = np.empty(nodes, np.int32)
        self.refined: dict[int, list[int]] = {}
        """The steps of each intra-edge refined so far. A repair only appends edges, so these never go stale."""

    @property
    def expanded(self) -> int:
        """The number of nodes that all searches so far have expanded."""
        return int(self._scratch.counters[_EXPANDED])

    def fork(self) -> "AbstractGraph":
        """Returns a copy that can be repaired separately. The two share their scratch arrays."""
        twin, arrays = copy(self), self.arrays
        edges = arrays.intra_edges[: self._edge_count].copy()
        twin.arrays = arrays._replace(edge_range=arrays.edge_range.copy(), intra_edges=edges)
        twin.refined = self.refined.copy()
        return twin

    def repair(self, costs: ArcWeights) -> int:
        """Recomputes the intra-edges of each cluster in which an arc has changed. Returns the number of clusters."""
        clusters, graph = self._clusters, self._clusters.graph
        is_transition = clusters.transitions(costs)
        changed = np.flatnonzero((costs.weight != self.arrays.weight) | (is_transition != self.arrays.is_transition))
        if not len(changed):
            return 0
        node_level = np.zeros_like(self.arrays.node_level)
        np.maximum.at(node_level, graph.tail[is_transition], clusters.border_level[is_transition])
        self.arrays = self.arrays._replace(weight=costs.weight, is_transition=is_transition, node_level=node_level)
        touched, repaired = graph.tail[changed], 0
        for level in range(1, clusters.levels + 1):
            cluster = clusters.of[level]
            stale = np.zeros(len(cluster), bool)
            stale[cluster[touched]] = True
            nodes = np.flatnonzero((node_level >= level) & stale[cluster]).astype(np.int32)
            nodes = nodes[np.argsort(cluster[nodes], kind="stable")]
            for group in np.split(nodes, np.flatnonzero(np.diff(cluster[nodes])) + 1):
                if (needed := self._edge_count + len(group) ** 2) > len(self.arrays.intra_edges):
                    self.arrays = self.arrays._replace(intra_edges=np.resize(self.arrays.intra_edges, (2 * needed, 4)))
                self._edge_count = _connect(self.arrays, self._scratch, _NO_GOAL, level, group, self._edge_count)
            repaired += int(stale.sum())
        return repaired

    def search(
        self, weight: Ints, start: int, city: int, inserted: Ints = NO_ARCS, table: Longs = NO_TABLE
    ) -> list[int] | None:
        """Returns an abstract path. The start, the city and `inserted` join the graph for this search only."""
        centre = int(self._clusters.graph.arcs.centre[city])
        inserted = np.concatenate((np.array([start, centre], np.int32), inserted))
        goal = _Goal(centre, city, self._weight_per_hex, table)
        return self._search(weight, start, goal, self._clusters.levels + 1, inserted)

    def refine(self, steps: Iterable[int]) -> Iterator[int]:
        """Yields the arcs of an abstract path. An intra-edge is searched when it is first reached."""
        for step in steps:
            if step >= 0:
                yield step
                continue
            if step not in self.refined:
                tail, head, _, level = self.arrays.intra_edges[~step].tolist()
                goal = _Goal(head, _NO_SITE, self._weight_per_hex, NO_TABLE)
                self.refined[step] = self._search(self.arrays.weight, tail, goal, level, NO_ARCS) or []
            yield from self.refine(self.refined[step])

    def _search(self, weight: Ints, start: int, goal: _Goal, within: int, inserted: Ints) -> list[int] | None:
        begin = _find_path(self.arrays, self._scratch, weight, start, goal, within, inserted, self._path)
        return self._path[begin:].tolist() if begin >= 0 else None


@kernel
def _astar(arrays: _Arrays, scratch: _Scratch, weight: Ints, start: int, goal: _Goal, within: int) -> int:
    """Runs A* on the highest level that each node allows. Returns the node that met the goal, or -1.

    The search uses the levels below `within`, and stays in the start's cluster of that level. An arc that is lighter
    in `weight` than in `arrays` is planned track, which may be followed on any level.
    """
    first, head, site, col, row, cluster_of, border_level, old_weight, is_transition, node_level, ranges, edges = arrays
    labels, entered, counters = scratch
    table = goal.table
    counters[_SEARCH_ID] += 2
    opened, closed = counters[_SEARCH_ID], counters[_SEARCH_ID] + 1
    labels[start, _COST], labels[start, _PARENT], labels[start, _STAMP] = 0, -1, opened
    heap = [start]
    while heap:
        node = heappop(heap) & (1 << _NODE_BITS) - 1
        if labels[node, _STAMP] == closed:
            continue
        labels[node, _STAMP] = closed
        counters[_EXPANDED] += 1
        if node == goal.node or site[node] == goal.site:
            return node
        level = min(node_level[node], within - 1)
        while level and entered[level, cluster_of[level, node]] == opened:
            level -= 1
        begin, end = ranges[level, node, 0], ranges[level, node, 1]
        for index in range(first[node], first[node + 1] + end - begin):
            if index < first[node + 1]:
                step, to, extra, border = index, head[index], weight[index], border_level[index]
                usable = (
                    (is_transition[step] and border >= level)
                    or (not level and (not border or entered[1, cluster_of[1, to]] == opened))
                    or extra < old_weight[step]
                )
                if extra < 0 or border >= within or not usable:
                    continue
            else:
                edge = begin + index - first[node + 1]
                step, to, extra = ~edge, edges[edge, HEAD], edges[edge, WEIGHT]
            total, stamp = labels[node, _COST] + extra, labels[to, _STAMP]
            if stamp == closed or (stamp == opened and labels[to, _COST] <= total):
                continue
            labels[to, _COST], labels[to, _PARENT], labels[to, _STEP], labels[to, _STAMP] = total, node, step, opened
            if len(table):
                total += table[to] >> WEIGHT_SHIFT
            elif goal.node >= 0:
                rows = abs(row[to] - row[goal.node])
                half_columns = abs(2 * (col[to] - col[goal.node]) + (row[to] & 1) - (row[goal.node] & 1))
                total += int(goal.weight_per_hex * max(rows, (rows + half_columns) // 2))
            heappush(heap, total << _NODE_BITS | to)
    return -1


@kernel
def _find_path(
    arrays: _Arrays, scratch: _Scratch, weight: Ints, start: int, goal: _Goal, within: int, inserted: Ints, path: Ints
) -> int:
    """Writes the steps of a best path at the end of `path`. Returns the index of the first step, or -1."""
    for node in inserted:
        for level in range(1, len(arrays.cluster_of)):
            scratch.entered[level, arrays.cluster_of[level, node]] = scratch.counters[_SEARCH_ID] + 2
    node, begin = _astar(arrays, scratch, weight, start, goal, within), len(path)
    if node < 0:
        return -1
    while node != start:
        begin -= 1
        path[begin], node = scratch.labels[node, _STEP], scratch.labels[node, _PARENT]
    return begin


@kernel
def _connect(arrays: _Arrays, scratch: _Scratch, no_goal: _Goal, level: int, nodes: Ints, count: int) -> int:
    """Appends the intra-edges among one cluster's abstract nodes after `count` rows. Returns the new count.

    A path through a third abstract node gets no edge, since both of its halves have one.
    """
    labels, edges = scratch.labels, arrays.intra_edges
    for node in nodes:
        _astar(arrays, scratch, arrays.weight, _int64(node), no_goal, level)
        arrays.edge_range[level, node, 0] = count
        for other in nodes:
            if other != node and labels[other, _STAMP] > scratch.counters[_SEARCH_ID]:
                via = labels[other, _PARENT]
                while arrays.node_level[via] < level:
                    via = labels[via, _PARENT]
                if via == node:
                    edges[count, TAIL], edges[count, HEAD] = node, other
                    edges[count, WEIGHT], edges[count, LEVEL] = labels[other, _COST], level
                    count += 1
        arrays.edge_range[level, node, 1] = count
    return count
