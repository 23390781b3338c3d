"""Estimates what track is worth beyond its tour, by how near it comes to the majors and to other cities."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agent.core.astar import TourPaths
from crayonrails.graph.arrays import Arcs, Floats, Graph, Ints, Longs
from crayonrails.graph.distances import DistanceTable, prices, steps
from crayonrails.graph.jit import kernel

_MAX_TOWNS = 96


class NetworkStats(NamedTuple):
    """The network at each stop of each tour, with the track up to that stop built. Column 0 is before the tour."""

    joining: Floats
    """The estimated price of joining the majors that the goal asks for."""
    remoteness: Floats
    """The mean price of track from the network to a landmark."""
    cost_to: Ints
    """The price of track from the network to each landmark."""


class LandmarkArrays(NamedTuple):
    city: Ints
    price_to: Ints
    """The price of track from each node to each landmark."""
    between: Ints
    """The same between the majors."""
    needed: int
    """The majors that the goal asks for."""


@kernel
def joining_price(landmarks: LandmarkArrays, cost_to: Ints) -> int:
    """The price of joining the nearest `needed` majors, by Prim's algorithm. The majors come first in `cost_to`."""
    between, needed = landmarks.between, landmarks.needed
    majors, total, gap = len(between), 0, np.empty(len(between), np.int32)
    for major in range(majors):
        gap[major] = cost_to[major]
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
def network_stats(graph: Arcs, arrays: LandmarkArrays, start: Ints, paths: TourPaths, scale: float) -> NetworkStats:
    """`start[tour]` is the price of track to each landmark before the tour. `scale` is a factor on `joining`."""
    price_to, head, twin = arrays.price_to, graph.head, graph.twin
    tours, stops = paths.stop_at.shape
    landmarks = start.shape[1]
    joining, remoteness = np.zeros((tours, stops + 1)), np.zeros((tours, stops + 1))
    costs_to = np.zeros((tours, stops + 1, landmarks), np.int32)
    for tour in range(tours):
        built = 0
        for stop in range(stops + 1 if paths.stop_at[tour, 0] >= 0 else 0):
            cost_to, before = costs_to[tour, stop], costs_to[tour, stop - 1] if stop else start[tour]
            for landmark in range(landmarks):
                cost_to[landmark] = before[landmark]
            if stop and built == paths.stop_needs[tour, stop - 1]:
                joining[tour, stop], remoteness[tour, stop] = joining[tour, stop - 1], remoteness[tour, stop - 1]
                continue
            while stop and built < paths.stop_needs[tour, stop - 1]:
                arc = paths.sections[tour, built]
                ahead, behind = price_to[head[arc]], price_to[head[twin[arc]]]
                for landmark in range(landmarks):
                    cost_to[landmark] = min(cost_to[landmark], ahead[landmark], behind[landmark])
                built += 1
            total = 0
            for landmark in range(landmarks):
                total += cost_to[landmark]
            joining[tour, stop], remoteness[tour, stop] = scale * joining_price(arrays, cost_to), total / landmarks
    return NetworkStats(joining, remoteness, costs_to)


class Landmarks:
    """Distances on an empty board to the landmarks, which are the majors and up to 96 of the other cities."""

    def __init__(self, graph: Graph) -> None:
        towns = [index for index in range(len(graph.cities)) if index not in graph.majors]
        self.landmarks = graph.majors + towns[:: len(towns) // _MAX_TOWNS + 1]
        centres = graph.arcs.centre
        tables = DistanceTable(graph, graph.best_price, graph.best_price, 0, max_rows=len(self.landmarks))
        cheapest = tables.rows_for(self.landmarks).to(np.array(self.landmarks))
        self._price_to = np.ascontiguousarray(prices(cheapest).T, np.int32)
        between, needed = self._price_to[centres[graph.majors], : len(graph.majors)], graph.board.rules.majors_to_win
        self.arrays = LandmarkArrays(np.array(self.landmarks, np.int32), self._price_to, between.copy(), needed)
        self.landmark_of = self._price_to[centres].argmin(axis=1).astype(np.int32)
        """For each city, its nearest landmark."""
        self.steps = steps(cheapest[:, centres[self.landmarks]]).T.astype(np.float64, order="C")
        """The steps from landmark to landmark along the cheapest track."""

    def nearest_city(self, node: int) -> int:
        """The city of the landmark that is nearest to a node."""
        return self.landmarks[int(self._price_to[node].argmin())]

    def from_each(self, nodes: Ints) -> Ints:
        """The price of track from each of `nodes` to each landmark."""
        return self._price_to[nodes]

    def from_nodes(self, nodes: Ints | Longs) -> Ints:
        """The price of track to each landmark from the nearest of `nodes`."""
        nearest: Ints = self._price_to[nodes].min(axis=0)
        return nearest

    def joining(self, cost_to: Ints) -> int:
        return joining_price(self.arrays, cost_to)


landmarks_of = lru_cache(maxsize=8)(Landmarks)
