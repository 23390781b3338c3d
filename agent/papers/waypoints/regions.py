"""Qualitative regions: the board as plains, coasts, passes, corridors and mountains."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from agent.core.line_of_sight import directions_of
from crayonrails.boardfile import CLEAR
from crayonrails.graph.arrays import Flags, Graph, Ints
from crayonrails.graph.components import components
from crayonrails.hexgrid import neighbours

_NARROW = 3
"""Lowland that is at most so many mileposts wide is a pass or a corridor."""
_LARGEST_PASS = 8
"""In mileposts. A longer way between mountains is a corridor."""


class Kind(IntEnum):
    PLAIN = 0
    COAST = 1
    PASS = 2
    CORRIDOR = 3
    MOUNTAINS = 4


class Regions:
    """A region is a connected area of one kind. Every array is by node."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        toward, head, *_ = directions_of(graph)
        terrain = graph.board.terrain
        high = np.array([terrain[at] != CLEAR and at not in graph.board.city_at for at in graph.mileposts])
        beside = np.where(toward >= 0, head[toward], -1)
        self.walled: Flags = (beside < 0) | high[beside]
        """Also by direction: water, a barrier, the board's edge or a mountain is next."""

        room, ends_high = self._look_around(beside)
        narrow = room[:, :3] + room[:, 3:] < _NARROW
        self.off_centre: Ints = np.where(narrow, abs(room[:, :3] - room[:, 3:]), _NARROW).min(axis=1)
        """In a narrow place, how much nearer one wall is than the other."""
        between_mountains = (narrow & ends_high[:, :3] & ends_high[:, 3:]).any(axis=1)
        self.kind = np.select(
            [high, between_mountains, narrow.any(axis=1), self._by_water(beside)],
            [Kind.MOUNTAINS, Kind.PASS, Kind.CORRIDOR, Kind.COAST],
            Kind.PLAIN,
        )
        areas = self._areas()
        self.kind[(self.kind == Kind.PASS) & (np.bincount(areas)[areas] > _LARGEST_PASS)] = Kind.CORRIDOR
        self.region = self._areas()

    def _look_around(self, beside: Ints) -> tuple[Ints, Flags]:
        """By node and direction: the lowland before a wall, up to `_NARROW`, and whether that wall is a mountain."""
        directions = np.arange(6)
        at = np.arange(len(beside))[:, None].repeat(6, axis=1)
        room = np.zeros_like(beside)
        for _ in range(_NARROW):
            goes_on = ~self.walled[at, directions]
            room += goes_on
            at = np.where(goes_on, beside[at, directions], at)
        return room, beside[at, directions] >= 0

    def _by_water(self, beside: Ints) -> Flags:
        """The edge of the board is no coast."""
        graph = self.graph
        last_col, last_row = graph.arcs.col.max(), graph.arcs.row.max()
        by_water = np.zeros(len(beside), bool)
        for node in np.flatnonzero((beside < 0).any(axis=1)):
            missing = (at for at in neighbours(graph.mileposts[node]) if at not in graph.node)
            by_water[node] = any(0 <= col <= last_col and 0 <= row <= last_row for col, row in missing)
        return by_water

    def _areas(self) -> Ints:
        tail, head = self.graph.tail, self.graph.arcs.head
        alike = (self.kind[tail] == self.kind[head]) & (self.graph.arcs.length == 1)
        return components(len(self.kind), tail[alike], head[alike])


regions_of = lru_cache(maxsize=8)(Regions)
