"""Ward's agglomerative clustering, in which only linked clusters may merge.

scikit-learn has this too, but it is an optional dependency that playing must not need.
"""

import heapq

import numpy as np

from crayonrails.graph.arrays import Floats, Longs
from crayonrails.graph.components import components


def constrained_ward(points: Floats, links: Longs, count: int) -> Longs:
    """Returns a label for each point. `links` has a pair of points in each row, and must connect all the points.

    Equal points that are linked always stay together, so there may be fewer than `count` clusters.
    """
    equal = links[(points[links[:, 0]] == points[links[:, 1]]).all(axis=1)]
    initial = components(len(points), *equal.T).astype(np.int64)
    clusters = _Clusters(points, initial, initial[links])
    for _ in range(len(clusters.sizes) - count):
        clusters.merge_cheapest()
    merges = np.array(clusters.merges, np.int64).reshape(-1, 2)
    return components(len(clusters.sizes), *merges.T)[initial].astype(np.int64)


class _Clusters:
    """Each cluster has its cheapest merge on the heap. An entry is stale once either side has grown."""

    def __init__(self, points: Floats, labels: Longs, links: Longs) -> None:
        self.sizes = np.bincount(labels).astype(float)
        self.merges: list[tuple[int, int]] = []
        self._means = np.zeros((len(self.sizes), points.shape[1]))
        self._means[labels] = points
        self._linked: list[set[int]] = [set() for _ in self.sizes]
        for a, b in links[links[:, 0] != links[:, 1]].tolist():
            self._linked[a].add(b)
            self._linked[b].add(a)
        self._heap: list[tuple[float, int, int, float, float]] = []
        for cluster in range(len(self.sizes)):
            self._push_cheapest(cluster)

    def merge_cheapest(self) -> None:
        while True:
            _, a, b, size_a, size_b = heapq.heappop(self._heap)
            if self.sizes[a] == size_a:
                if self.sizes[b] == size_b:
                    break
                self._push_cheapest(a)
        if len(self._linked[a]) < len(self._linked[b]):
            a, b = b, a
        total = size_a + size_b
        self._means[a] += (self._means[b] - self._means[a]) * self.sizes[b] / total
        self.sizes[a], self.sizes[b] = total, 0
        for other in self._linked[b]:
            self._linked[other].remove(b)
            if other != a:
                self._linked[other].add(a)
                self._linked[a].add(other)
        self.merges.append((a, b))
        self._push_cheapest(a)

    def _push_cheapest(self, cluster: int) -> None:
        if not self._linked[cluster]:
            return
        others, size = np.sort(np.fromiter(self._linked[cluster], np.int64)), self.sizes[cluster]
        squared_distances = ((self._means[others] - self._means[cluster]) ** 2).sum(axis=1)
        costs = squared_distances * size * self.sizes[others] / (size + self.sizes[others])
        best = int(others[costs.argmin()])
        heapq.heappush(self._heap, (float(costs.min()), cluster, best, float(size), float(self.sizes[best])))
