"""The square clusters of a board, and the entrances between them. Neither depends on track."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from agent.routing.leg_router import ArcWeights
from crayonrails.graph.arrays import Flags, Graph, Ints

_BLOCKED = 1 << 20


class Clusters:
    """Level 0 is the mileposts. A cluster of level 1 is `side` wide, and each higher level joins 2×2 clusters."""

    def __init__(self, graph: Graph, side: int, levels: int, entrance_width: int) -> None:
        self.graph, self.levels = graph, levels
        col, row = graph.arcs.col, graph.arcs.row
        sides = [1, *(side << level for level in range(levels))]
        cells = [row // size * (col.max() + 1) + col // size for size in sides]
        self.of = np.array([np.unique(cell, return_inverse=True)[1] for cell in cells], np.int32)
        """The cluster of each node, by level and node."""
        self.border_level = (self.of[1:, graph.tail] != self.of[1:, graph.arcs.head]).sum(axis=0, dtype=np.int32)
        """For each arc, the highest level on which it leaves its cluster."""
        self.entrances = self._entrances(2 * entrance_width)
        """A row of arcs for each entrance, ordered from the middle outwards and padded with repeats."""

    def transitions(self, costs: ArcWeights) -> Flags:
        """Marks the cheapest arc of each entrance, and all own track and ferries that cross a border."""
        twin = self.graph.arcs.twin
        there, back = costs.weight[self.entrances], costs.weight[twin[self.entrances]]
        cheapest = np.where((there < 0) | (back < 0), _BLOCKED, there + back).argmin(axis=1, keepdims=True)
        picked = np.take_along_axis(self.entrances, cheapest, axis=1)
        chosen: Flags = costs.own | (self.graph.arcs.length > 1)
        chosen[picked] = chosen[twin[picked]] = True
        chosen &= (self.border_level > 0) & (costs.weight >= 0)
        return chosen

    def _entrances(self, max_arcs: int) -> Ints:
        """Splits each unbroken run of a border into even parts. A milepost has two arcs across a border."""
        graph, cluster = self.graph, self.of[1]
        head, col, row = graph.arcs.head, graph.arcs.col, graph.arcs.row
        border = np.flatnonzero((cluster[graph.tail] < cluster[head]) & (graph.arcs.length == 1))
        if not len(border):
            return np.empty((0, max_arcs), np.int32)
        near, far, x = graph.tail[border], head[border], 2 * col + row % 2
        border = border[np.lexsort((x[near] + x[far], row[near] + row[far], cluster[far], cluster[near]))]
        ends = np.column_stack((graph.tail[border], head[border])).tolist()
        breaks = [index for index, (a, b) in enumerate(pairwise(ends), 1) if not all(map(self._adjacent, a, b))]
        rows = []
        for run in np.split(border, breaks):
            for part in np.array_split(run, -(-len(run) // max_arcs)):
                from_middle = np.argsort(abs(2 * np.arange(len(part)) + 1 - len(part)), kind="stable")
                rows.append(np.resize(part[from_middle], max_arcs))
        return np.array(rows, np.int32)

    def _adjacent(self, a: int, b: int) -> bool:
        mileposts, links = self.graph.mileposts, self.graph.board.links
        return a == b or (self.of[1, a] == self.of[1, b] and mileposts[b] in links[mileposts[a]])


clusters_of = lru_cache(maxsize=8)(Clusters)
