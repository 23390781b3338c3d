"""What a network is worth beyond the tour that it is built for: nearness to the majors and to all cities."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agent.core.astar import TourPaths
from crayonrails.graph.arrays import Floats, Graph, Ints, Longs
from crayonrails.graph.distances import DistanceTable, prices, steps
from crayonrails.graph.jit import kernel

_MOST_TOWNS = 96


class NetworkStats(NamedTuple):
    """By tour and stop, once the track up to that stop stands. Column 0 is before the tour."""

    joining: Floats
    """The estimated price of joining the majors that the goal asks for."""
    remoteness: Floats
    """The mean price of track from the network to a landmark."""
    near: Ints
    """That price, by landmark."""


@kernel
def _joining(near: Ints, between: Ints, needed: int, gap: Ints) -> int:
    """Prim's tree from the network over the nearest `needed` majors, which are the first columns of `cost_to`."""
    majors, total = len(between), 0
    for major in range(majors):
        gap[major] = near[major]
    for _ in range(needed):
        best = -1
        for major in range(majors):
            if gap[major] >= 0 and (best < 0 or gap[major] < gap[best]):
                best = major
        total += gap[best]
        gap[best] = -1
        for major in range(majors):
            gap[major] = min(gap[major], between[best, major])
    return total


@kernel
def _outlook(
    price_to: Ints, between: Ints, needed: int, head: Ints, twin: Ints, start: Ints, paths: TourPaths
) -> NetworkStats:
    """`start[tour]` is the price to each landmark before the tour."""
    tours, stops = paths.stop_at.shape
    landmarks = start.shape[1]
    joining, remoteness = np.zeros((tours, stops + 1)), np.zeros((tours, stops + 1))
    nears, gap = np.zeros((tours, stops + 1, landmarks), np.int32), np.empty(len(between), np.int32)
    for tour in range(tours):
        built = 0
        for stop in range(stops + 1 if paths.stop_at[tour, 0] >= 0 else 0):
            near, before = nears[tour, stop], nears[tour, stop - 1] if stop else start[tour]
            for landmark in range(landmarks):
                near[landmark] = before[landmark]
            if stop and built == paths.stop_needs[tour, stop - 1]:
                joining[tour, stop], remoteness[tour, stop] = joining[tour, stop - 1], remoteness[tour, stop - 1]
                continue
            while stop and built < paths.stop_needs[tour, stop - 1]:
                arc = paths.sections[tour, built]
                ahead, behind = price_to[head[arc]], price_to[head[twin[arc]]]
                for landmark in range(landmarks):
                    near[landmark] = min(near[landmark], ahead[landmark], behind[landmark])
                built += 1
            total = 0
            for landmark in range(landmarks):
                total += near[landmark]
            joining[tour, stop], remoteness[tour, stop] = _joining(near, between, needed, gap), total / landmarks
    return NetworkStats(joining, remoteness, nears)


class Landmarks:
    """Distances on an empty board to the landmarks: the majors, and the other cities or a sample of them."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        towns = [index for index in range(len(graph.cities)) if index not in graph.majors]
        self.landmarks = graph.majors + towns[:: len(towns) // _MOST_TOWNS + 1]
        centres = graph.arcs.centre
        tables = DistanceTable(graph, graph.best_price, graph.best_price, 0, most_rows=len(self.landmarks))
        cheapest = tables.rows_for(self.landmarks).to(np.array(self.landmarks))
        self._price_to = np.ascontiguousarray(prices(cheapest).T, np.int32)
        self._between = self._price_to[centres[graph.majors], : len(graph.majors)].copy()
        self.landmark_of = self._price_to[centres].argmin(axis=1).astype(np.int32)
        """By city: the nearest."""
        self.steps = steps(cheapest[:, centres[self.landmarks]]).T.astype(np.float64, order="C")
        """From landmark to landmark, on the cheapest track."""

    def nearest_city(self, node: int) -> int:
        """Among the landmarks."""
        return self.landmarks[int(self._price_to[node].argmin())]

    def from_each(self, nodes: Ints) -> Ints:
        """The price by node and landmark."""
        return self._price_to[nodes]

    def from_nodes(self, nodes: Ints | Longs) -> Ints:
        """The price to each landmark from the nearest of `nodes`."""
        nearest: Ints = self._price_to[nodes].min(axis=0)
        return nearest

    def joining(self, near: Ints) -> int:
        needed = self._graph.board.rules.majors_to_win
        return _joining(near, self._between, needed, np.empty(len(self._between), np.int32))

    def network_stats(self, start: Ints, paths: TourPaths) -> NetworkStats:
        arcs, needed = self._graph.arcs, self._graph.board.rules.majors_to_win
        return _outlook(self._price_to, self._between, needed, arcs.head, arcs.twin, start, paths)


landmarks_of = lru_cache(maxsize=8)(Landmarks)
