"""Qualitative spatial regions: plains, coasts, passes, corridors and mountains, and a route described by them."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import groupby

import numpy as np

from agent.core.line_of_sight import directions_of
from crayonrails.boardfile import CLEAR
from crayonrails.graph.arrays import Flags, Graph, Ints
from crayonrails.graph.components import components
from crayonrails.hexgrid import hex_distance, neighbours

_NARROW = 3
"""Lowland of at most this width, in mileposts, is a pass or a corridor."""
_MAX_PASS_SIZE = 8
"""A gap between mountains that has more mileposts than this is a corridor."""


class Landform(IntEnum):
    PLAIN = 0
    COAST = 1
    PASS = 2
    CORRIDOR = 3
    MOUNTAINS = 4


_PHRASES = {
    Landform.PLAIN: "across the plain",
    Landform.COAST: "along the coast",
    Landform.PASS: "through the pass",
    Landform.CORRIDOR: "down the corridor",
    Landform.MOUNTAINS: "over the mountains",
}


class QualitativeRegions:
    """A region is a connected area of one landform. The arrays are indexed by node."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        toward, head, *_ = directions_of(graph)
        terrain = graph.board.terrain
        is_mountain = np.array([terrain[at] != CLEAR and at not in graph.board.city_at for at in graph.mileposts])
        neighbour = np.where(toward >= 0, head[toward], -1)
        self.blocked: Flags = (neighbour < 0) | is_mountain[neighbour]
        """For each of the six directions, whether water, a barrier, the board's edge or a mountain is next."""

        room, at_mountain = self._clearance(neighbour)
        narrow = room[:, :3] + room[:, 3:] < _NARROW
        self.off_centre: Ints = np.where(narrow, abs(room[:, :3] - room[:, 3:]), _NARROW).min(axis=1)
        """In a narrow place, the difference between the distances to the two walls."""
        between_mountains = (narrow & at_mountain[:, :3] & at_mountain[:, 3:]).any(axis=1)
        self.kind = np.select(
            [is_mountain, between_mountains, narrow.any(axis=1), self._is_coast(neighbour)],
            [Landform.MOUNTAINS, Landform.PASS, Landform.CORRIDOR, Landform.COAST],
            Landform.PLAIN,
        )
        region = self._components()
        self.kind[(self.kind == Landform.PASS) & (np.bincount(region)[region] > _MAX_PASS_SIZE)] = Landform.CORRIDOR
        self.region = self._components()

    def _clearance(self, neighbour: Ints) -> tuple[Ints, Flags]:
        """For each node and direction, the steps to a wall (at most `_NARROW`), and whether it is a mountain."""
        directions = np.arange(6)
        at = np.arange(len(neighbour))[:, None].repeat(6, axis=1)
        room = np.zeros_like(neighbour)
        for _ in range(_NARROW):
            is_open = ~self.blocked[at, directions]
            room += is_open
            at = np.where(is_open, neighbour[at, directions], at)
        return room, neighbour[at, directions] >= 0

    def _is_coast(self, neighbour: Ints) -> Flags:
        """Marks the nodes next to water. The board's edge does not count."""
        graph = self.graph
        last_col, last_row = graph.arcs.col.max(), graph.arcs.row.max()
        is_coast = np.zeros(len(neighbour), bool)
        for node in np.flatnonzero((neighbour < 0).any(axis=1)):
            missing = (at for at in neighbours(graph.mileposts[node]) if at not in graph.node)
            is_coast[node] = any(0 <= col <= last_col and 0 <= row <= last_row for col, row in missing)
        return is_coast

    def _components(self) -> Ints:
        tail, head = self.graph.tail, self.graph.arcs.head
        alike = (self.kind[tail] == self.kind[head]) & (self.graph.arcs.length == 1)
        return components(len(self.kind), tail[alike], head[alike])

    def describe(self, arcs: Ints) -> tuple[str, ...]:
        """Describes a route by the regions that it crosses, in one line for each city that it reaches."""
        graph = self.graph
        lines, leg = [], []
        for arc in arcs[~graph.inner[arcs]].tolist():
            leg.append(arc)
            if city := graph.board.city_at.get(graph.ends(arc)[1]):
                phrases = [phrase for phrase, _ in groupby(self._phrases(leg))]
                lines.append(f"to {city.name}: {', '.join(phrases) or 'a short way'}")
                leg = []
        return tuple(lines)

    def _phrases(self, arcs: list[int]) -> Iterator[str]:
        graph = self.graph
        for by_ferry, run in groupby(arcs, graph.is_ferry):
            if by_ferry:
                yield "by ferry"
                continue
            for _, visit in groupby(graph.arcs.head[list(run)].tolist(), lambda node: self.region[node]):
                nodes = list(visit)
                kind = Landform(self.kind[nodes[0]])
                if len(nodes) == 1 and kind is not Landform.PASS:
                    continue  # A region that the route only touches is not worth a mention.
                if kind in (Landform.PASS, Landform.CORRIDOR):
                    middle = graph.mileposts[nodes[len(nodes) // 2]]
                    nearest = min(graph.cities, key=lambda city: hex_distance(city.at, middle))
                    yield f"{_PHRASES[kind]} near {nearest.name}"
                else:
                    yield _PHRASES[kind]


regions_of = lru_cache(maxsize=8)(QualitativeRegions)
