"""The points-of-visibility graph of a board. Track changes what its links weigh, but not the links."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from agent.core.line_of_sight import directions_of, trace_lines
from agent.papers.waypoints.placing import place_waypoints
from agent.papers.waypoints.regions import regions_of
from crayonrails.graph.arrays import Flags, Graph, Ints
from crayonrails.graph.components import components
from crayonrails.hexgrid import to_plane
from crayonrails.rules import SPENDING_LIMIT


class Lines(NamedTuple):
    """Straight lines that nothing on the empty board blocks. Line i is `arcs[first[i] : first[i + 1]]`."""

    start: Ints
    end: Ints
    first: Ints
    arcs: Ints

    def weights(self, weight: Ints) -> Ints:
        """By line, from the weights by arc. Negative where one of those is."""
        along, first = weight[self.arcs], self.first[:-1]
        blocked = np.minimum.reduceat(along, first) < 0
        return np.where(blocked, np.int32(-1), np.add.reduceat(along, first, dtype=np.int32))

    def arcs_of(self, line: int) -> Ints:
        return self.arcs[self.first[line] : self.first[line + 1]]


class Visibility:
    """A waypoint is linked to each that it sees within `sight`, a distance as the crow flies."""

    def __init__(self, graph: Graph, spacing: int, sight: int) -> None:
        self.graph = graph
        self._radius = sight + 0.01  # Rounding must not hide a waypoint at just that distance.
        self._plane = np.array([to_plane(at) for at in graph.mileposts])
        self._passable = np.where(graph.best_price > SPENDING_LIMIT, -1, 1).astype(np.int32)
        self.is_waypoint = place_waypoints(regions_of(graph), spacing)
        while True:
            self.waypoints = np.flatnonzero(self.is_waypoint).astype(np.int32)
            self._tree = KDTree(self._plane[self.waypoints])
            self.links = self.seen_from(self.waypoints)
            if not len(bridges := self._bridges()):
                break
            self.is_waypoint[bridges] = True
        self.first_link = np.searchsorted(self.links.start, np.arange(len(graph.mileposts) + 1)).astype(np.int32)
        """By node."""

    def seen_from(self, nodes: Ints) -> Lines:
        """The lines from each of `nodes` to the waypoints in its sight."""
        near = self._tree.query_ball_point(self._plane[nodes], self._radius, return_sorted=True)
        start = nodes.repeat([len(each) for each in near])
        end = self.waypoints[np.concatenate(near).astype(int)]
        first, arcs = trace_lines(directions_of(self.graph), self._passable, start, end)
        clear = np.diff(first) > 0
        return Lines(start[clear], end[clear], first[np.append(clear, True)], arcs)

    def _bridges(self) -> Ints:
        """Nodes to add where winding land joins two parts of the graph that do not see each other."""
        graph, nodes = self.graph, len(self.is_waypoint)
        land: Flags = (graph.arcs.length == 1) & (self._passable > 0)
        tail, head = graph.tail[land], graph.arcs.head[land]
        steps = csr_array((np.ones(len(tail)), (tail, head)), shape=(nodes, nodes))
        _, _, nearest = dijkstra(steps, indices=self.waypoints, return_predecessors=True, min_only=True)
        parts = components(nodes, self.links.start, self.links.end)
        part = np.where(nearest >= 0, parts[np.maximum(nearest, 0)], -1)
        gaps = np.flatnonzero((part[tail] < part[head]) & (part[tail] >= 0))
        gaps = gaps[np.unique(np.column_stack((part[tail[gaps]], part[head[gaps]])), axis=0, return_index=True)[1]]
        return np.concatenate((tail[gaps], head[gaps]))


visibility_of = lru_cache(maxsize=8)(Visibility)
