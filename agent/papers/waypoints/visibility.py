"""The visibility graph of a board: where its waypoints go, and which of them see each other."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from agent.core.line_of_sight import directions_of, trace_lines
from agent.papers.waypoints.regions import Landform, QualitativeRegions, regions_of
from crayonrails.boardfile import ALPINE
from crayonrails.graph.arrays import Flags, Graph, Ints, Longs
from crayonrails.graph.components import components
from crayonrails.graph.dijkstra import dijkstra
from crayonrails.hexgrid import to_plane, within
from crayonrails.rules import SPENDING_LIMIT


def place_waypoints(regions: QualitativeRegions, spacing: int) -> Flags:
    """Marks the nodes that are waypoints. Outside cities and ferry ports, they are at least `spacing` apart."""
    graph, kind = regions.graph, regions.kind
    placed: Flags = graph.arcs.site >= 0

    def add(candidates: Longs, min_distance: int) -> None:
        crowded = within((graph.mileposts[node] for node in np.flatnonzero(placed)), min_distance - 1)
        for node in candidates.tolist():
            if graph.mileposts[node] not in crowded:
                placed[node] = True
                crowded |= within([graph.mileposts[node]], min_distance - 1)

    for narrow in (Landform.PASS, Landform.CORRIDOR):
        nodes = np.flatnonzero(kind == narrow)
        add(nodes[np.argsort(regions.off_centre[nodes], kind="stable")], spacing)
    # A straight wall fills two of a milepost's six sides, so a wall on just one side is a convex corner.
    add(np.flatnonzero((kind != Landform.MOUNTAINS) & (regions.blocked.sum(axis=1) == 1)), spacing)
    add(np.flatnonzero(kind != Landform.MOUNTAINS), 2 * spacing)  # Open land needs fewer waypoints.
    alpine = np.array([graph.board.terrain[at] == ALPINE for at in graph.mileposts])
    add(np.flatnonzero((kind == Landform.MOUNTAINS) & ~alpine), spacing + 1)
    return placed


class SightLines(NamedTuple):
    """Straight lines that nothing on the empty board blocks. Line i is `arcs[first[i] : first[i + 1]]`."""

    start: Ints
    end: Ints
    first: Ints
    arcs: Ints

    def weights(self, weight: Ints) -> Ints:
        """Sums the arcs' weights along each line. A line with a blocked arc gets -1."""
        along, first = weight[self.arcs], self.first[:-1]
        blocked = np.minimum.reduceat(along, first) < 0
        return np.where(blocked, np.int32(-1), np.add.reduceat(along, first, dtype=np.int32))

    def arcs_of(self, line: int) -> Ints:
        return self.arcs[self.first[line] : self.first[line + 1]]


class VisibilityGraph:
    """Links each waypoint to those that it sees within the distance `sight`. Track changes only the links' weights."""

    def __init__(self, graph: Graph, spacing: int, sight: int) -> None:
        self.graph = graph
        self._radius = sight + 0.01  # Rounding must not hide a waypoint at exactly that distance.
        self._plane = np.array([to_plane(at) for at in graph.mileposts])
        self._passable = np.where(graph.best_price > SPENDING_LIMIT, -1, 1).astype(np.int32)
        self.is_waypoint = place_waypoints(regions_of(graph), spacing)
        while True:
            self.waypoints = np.flatnonzero(self.is_waypoint).astype(np.int32)
            self._tree = KDTree(self._plane[self.waypoints])
            self.links = self.lines_from(self.waypoints)
            if not len(extra := self._connecting_nodes()):
                break
            self.is_waypoint[extra] = True
        self.first_link = np.searchsorted(self.links.start, np.arange(len(graph.mileposts) + 1)).astype(np.int32)
        """Node n's links are `first_link[n]` to `first_link[n + 1]`."""

    def lines_from(self, nodes: Ints) -> SightLines:
        """Returns the lines from each of `nodes` to the waypoints that it sees."""
        near = self._tree.query_ball_point(self._plane[nodes], self._radius, return_sorted=True)
        start = nodes.repeat([len(each) for each in near])
        end = self.waypoints[np.concatenate(near).astype(int)]
        first, arcs = trace_lines(directions_of(self.graph), self._passable, start, end)
        clear = np.diff(first) > 0
        return SightLines(start[clear], end[clear], first[np.append(clear, True)], arcs)

    def _connecting_nodes(self) -> Ints:
        """Returns waypoints to add where winding land joins two components that do not see each other."""
        graph, nodes = self.graph, len(self.is_waypoint)
        land: Flags = (graph.arcs.length == 1) & (self._passable > 0)
        tail, head = graph.tail[land], graph.arcs.head[land]
        nearest = dijkstra(graph.arcs.first, graph.arcs.head, np.where(land, 1, np.inf), self.waypoints.tolist()).source
        labels = components(nodes, self.links.start, self.links.end)
        component = np.where(nearest >= 0, labels[np.maximum(nearest, 0)], -1)
        gaps = np.flatnonzero((component[tail] < component[head]) & (component[tail] >= 0))
        pairs = np.column_stack((component[tail[gaps]], component[head[gaps]]))
        gaps = gaps[np.unique(pairs, axis=0, return_index=True)[1]]
        return np.concatenate((tail[gaps], head[gaps]))


visibility_graph_of = lru_cache(maxsize=8)(VisibilityGraph)
