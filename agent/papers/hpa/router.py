"""A router that finds each leg of a tour by HPA*."""

from typing import cast

import numpy as np

from agent.papers.hpa.abstract_graph import NO_TABLE, AbstractGraph
from agent.papers.hpa.clusters import Clusters
from agent.routing.leg_router import ArcWeights, LegRouter
from agent.routing.network import Network
from crayonrails.graph.arrays import Ints

_MAX_GRAPHS = 4


class HpaRouter(LegRouter):
    """With `use_table`, the heuristic of the abstract search is the distance table instead of hex distance."""

    def __init__(self, network: Network, clusters: Clusters, smoothing: int, use_table: bool) -> None:
        super().__init__(network, smoothing)
        self._clusters, self._use_table = clusters, use_table
        self.graphs: list[AbstractGraph] = []
        """One graph for each recent set of weights. The last is in use."""

    def fork(self) -> "HpaRouter":
        twin = cast(HpaRouter, super().fork())
        twin.graphs = [graph.fork() for graph in self.graphs]
        return twin

    def adapt(self, costs: ArcWeights) -> None:
        # A chooser alternates between a few route styles. A single graph would be rebuilt at every switch.
        changes = [np.count_nonzero(graph.arrays.weight != costs.weight) for graph in self.graphs]
        if changes and min(changes) <= len(costs.weight) // 2:
            closest = self.graphs.pop(changes.index(min(changes)))
        else:
            closest = AbstractGraph(self._clusters, self.network.weights.step)
        self.graphs = [*self.graphs, closest][-_MAX_GRAPHS:]
        closest.repair(costs)

    def propose(self, weight: Ints, start: int, city: int, planned: Ints) -> Ints | None:
        network, abstract = self.network, self.graphs[-1]
        # Intra-edges ignore planned track, so the nodes where it leaves the built track are inserted.
        ends = np.concatenate((network.graph.tail[planned], network.graph.arcs.head[planned]))
        table = network.distances.rows_for([city]).to(city) if self._use_table else NO_TABLE
        steps = abstract.search(weight, start, city, ends[network.costs.anchor[ends]], table)
        return None if steps is None else np.fromiter(abstract.refine(steps), np.int32)
