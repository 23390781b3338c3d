"""Lays each leg by HPA*."""

from typing import cast

import numpy as np

from agent.papers.hpa.clusters import Clusters
from agent.papers.hpa.hierarchy import NO_TABLE, Hierarchy
from agent.routing.leg_router import ArcWeights, LegRouter
from agent.routing.network import Network
from crayonrails.graph.arrays import Ints

_MOST_HIERARCHIES = 4


class HierarchicalRouter(LegRouter):
    """`by_table` guides the abstract search by the distance tables, and not by hex distance."""

    def __init__(self, network: Network, clusters: Clusters, smoothing: int, by_table: bool) -> None:
        super().__init__(network, smoothing)
        self._clusters, self._by_table = clusters, by_table
        self._hierarchies: list[Hierarchy] = []
        """The last used comes last."""

    @property
    def hierarchy(self) -> Hierarchy:
        return self._hierarchies[-1]

    def fork(self) -> "HierarchicalRouter":
        twin = cast(HierarchicalRouter, super().fork())
        twin._hierarchies = [hierarchy.fork() for hierarchy in self._hierarchies]
        return twin

    def adapt(self, costs: ArcWeights) -> None:
        # A chooser weighs money in a few styles by turns. One hierarchy for all would be built anew each time.
        changes = [np.count_nonzero(each.levels.weight != costs.weight) for each in self._hierarchies]
        if changes and min(changes) <= len(costs.weight) // 2:
            nearest = self._hierarchies.pop(changes.index(min(changes)))
        else:
            nearest = Hierarchy(self._clusters, self.network.weights.step)
        self._hierarchies = [*self._hierarchies, nearest][-_MOST_HIERARCHIES:]
        nearest.repair(costs)

    def propose(self, weight: Ints, start: int, city: int, drafted: Ints) -> Ints | None:
        network = self.network
        # Shortcuts know nothing of the draft, so the search must see where that leaves the standing track.
        ends = np.concatenate((network.graph.tail[drafted], network.graph.arcs.head[drafted]))
        table = network.distances.rows_for([city]).to(city) if self._by_table else NO_TABLE
        steps = self.hierarchy.find(weight, start, city, ends[network.costs.anchor[ends]], table)
        return None if steps is None else np.fromiter(self.hierarchy.refine(steps), np.int32)
