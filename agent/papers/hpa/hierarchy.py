"""The abstract graph of one player's board: repaired where it changes, searched from the top, refined on demand."""

from collections.abc import Iterable, Iterator
from copy import copy

import numpy as np

from agent.papers.hpa import search
from agent.papers.hpa.clusters import Clusters
from agent.papers.hpa.search import Goal, Levels, Scratch
from agent.routing.leg_router import NO_ARCS, ArcWeights
from crayonrails.graph.arrays import Ints, Longs
from crayonrails.graph.distances import WEIGHT_SHIFT

NO_TABLE = np.empty(0, np.int64)
_NO_SITE = -2
_NOWHERE = Goal(-1, _NO_SITE, 0.0, NO_TABLE, 0)


class Hierarchy:
    """It knows no way anywhere until its first `repair`. A step on any track weighs at least `step_weight`."""

    def __init__(self, clusters: Clusters, step_weight: int) -> None:
        self._clusters, graph = clusters, clusters.graph
        board, nodes, arcs = graph.arcs, len(graph.mileposts), len(graph.tail)
        self.levels = Levels(
            *(board.first, board.head, board.site, board.col, board.row, clusters.of, clusters.crossing),
            weight=np.full(arcs, -1, np.int32),
            transition=np.zeros(arcs, bool),
            rank=np.zeros(nodes, np.int32),
            spans=np.zeros((clusters.levels + 1, nodes, 2), np.int32),
            shortcuts=np.empty((0, 4), np.int32),
        )
        self._used = 0
        self._per_hex = step_weight * graph.steps_per_hex
        self._scratch = Scratch(np.zeros((nodes, 4), np.int32), np.zeros_like(clusters.of), np.zeros(2, np.int64))
        self._path = np.empty(nodes, np.int32)
        self.refined: dict[int, list[int]] = {}
        """The steps under each shortcut that has been asked for. A repair adds rows, so these never go stale."""

    @property
    def expanded(self) -> int:
        """Nodes, in all searches so far."""
        return int(self._scratch.counters[search.EXPANDED])

    def fork(self) -> "Hierarchy":
        """A copy that is repaired apart from this one. The two share working memory."""
        twin, levels = copy(self), self.levels
        twin.levels = levels._replace(spans=levels.spans.copy(), shortcuts=levels.shortcuts[: self._used].copy())
        twin.refined = self.refined.copy()
        return twin

    def repair(self, costs: ArcWeights) -> int:
        """Links afresh the clusters, on every level, in which a weight has changed. Returns their number."""
        clusters, graph = self._clusters, self._clusters.graph
        transition = clusters.transitions(costs)
        changed = np.flatnonzero((costs.weight != self.levels.weight) | (transition != self.levels.transition))
        if not len(changed):
            return 0
        rank = np.zeros_like(self.levels.rank)
        np.maximum.at(rank, graph.tail[transition], clusters.crossing[transition])
        self.levels = self.levels._replace(weight=costs.weight, transition=transition, rank=rank)
        touched, repaired = graph.tail[changed], 0
        for level in range(1, clusters.levels + 1):
            cluster = clusters.of[level]
            stale = np.zeros(len(cluster), bool)
            stale[cluster[touched]] = True
            gates = np.flatnonzero((rank >= level) & stale[cluster]).astype(np.int32)
            gates = gates[np.argsort(cluster[gates], kind="stable")]
            for of_one in np.split(gates, np.flatnonzero(np.diff(cluster[gates])) + 1):
                self._link(level, of_one)
            repaired += int(stale.sum())
        return repaired

    def find(
        self, weight: Ints, start: int, city: int, inserted: Ints = NO_ARCS, table: Longs = NO_TABLE
    ) -> list[int] | None:
        """An abstract path. It also looks closely round the nodes `inserted`. `table` is the city's row of `Tables`."""
        centre = int(self._clusters.graph.arcs.centre[city])
        ends = np.concatenate((np.array([start, centre], np.int32), inserted))
        goal = Goal(centre, city, self._per_hex, table, WEIGHT_SHIFT)
        return self._find(weight, start, goal, self._clusters.levels + 1, ends)

    def refine(self, steps: Iterable[int]) -> Iterator[int]:
        """The path's arcs. A cluster is searched only when the caller comes to it, and only the first time."""
        for step in steps:
            if step >= 0:
                yield step
                continue
            if step not in self.refined:
                tail, head, _, level = self.levels.shortcuts[~step].tolist()
                goal = Goal(head, _NO_SITE, self._per_hex, NO_TABLE, 0)
                self.refined[step] = self._find(self.levels.weight, tail, goal, level, NO_ARCS) or []
            yield from self.refine(self.refined[step])

    def _find(self, weight: Ints, start: int, goal: Goal, within: int, inserted: Ints) -> list[int] | None:
        begin = search.find(self.levels, self._scratch, weight, start, goal, within, inserted, self._path)
        return self._path[begin:].tolist() if begin >= 0 else None

    def _link(self, level: int, gates: Ints) -> None:
        most = self._used + len(gates) ** 2
        if most > len(self.levels.shortcuts):
            self.levels = self.levels._replace(shortcuts=np.resize(self.levels.shortcuts, (2 * most, 4)))
        self._used = search.link(self.levels, self._scratch, _NOWHERE, level, gates, self._used)
