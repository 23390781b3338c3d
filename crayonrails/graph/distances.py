"""Tables of the distance from every milepost to each city, updated as the player lays track.

They ignore rivals, so a distance is a lower bound for any route that rents no track. An entry is an int64 that packs
the lightest path's weight, price in millions and steps, from the high bits down, so that one addition extends all
three. It is `UNREACHED` where there is no path.
"""

from collections.abc import Collection
from copy import copy
from typing import NamedTuple

import numpy as np

from crayonrails.graph.arrays import Graph, Ints, Longs
from crayonrails.graph.jit import kernel

WEIGHT_SHIFT, PRICE_SHIFT = 40, 20
FIELD_MASK = (1 << PRICE_SHIFT) - 1
UNREACHED = 1 << 60
_UNFILLED = -1
_MAX_ROWS = 128
"""A hand names at most 54 cities, so this holds the last few hands. The oldest row makes room for a new one."""


class DistanceRows(NamedTuple):
    """Distances from every node to some of the cities."""

    rows: Longs
    """Packed entries, of shape (rows, nodes)."""
    row_of: Ints
    """Each city's row. It is meaningless for a city that the table does not hold."""

    def to(self, cities: Ints | int, nodes: Ints | slice = slice(None)) -> Longs:
        """The entries from `nodes` to `cities`, which numpy broadcasts against each other."""
        entries: Longs = self.rows[self.row_of[cities], nodes]
        return entries


@kernel
def update_rows(
    first: Ints,
    head: Ints,
    twin: Ints,
    site: Ints,
    inbound: Longs,
    rows: Longs,
    row_of: Ints,
    cities: Ints,
    known: Ints,
    lowered: Ints,
    band: int,
) -> None:
    """Brings the rows of `cities` up to date.

    City c's row reflects the first `known[c]` arcs of `lowered`, or is `_UNFILLED`. `inbound[a]` is the entry for
    travelling arc a backwards. Each pass relaxes the queued nodes within `band` of the nearest, as in delta-stepping,
    which visits few more nodes than Dijkstra's algorithm and needs no heap.
    """
    nodes = len(site)
    queue, waiting = np.empty(nodes, np.int32), np.empty(nodes, np.int32)
    queued = np.zeros(nodes, np.bool_)
    for city in cities:
        row = rows[row_of[city]]
        size = 0
        if known[city] == _UNFILLED:
            for node in range(nodes):
                row[node] = UNREACHED
                if site[node] == city:
                    row[node], queue[size], queued[node] = 0, node, True
                    size += 1
        else:
            for arc in lowered[known[city] :]:
                node = head[twin[arc]]
                if not queued[node] and row[node] + inbound[arc] < row[head[arc]]:
                    queue[size], queued[node] = node, True
                    size += 1
        known[city] = len(lowered)
        limit = 0
        while size:
            kept, nearest = 0, UNREACHED
            for index in range(size):
                node = queue[index]
                distance = row[node]
                if distance > limit:
                    waiting[kept], nearest = node, min(nearest, distance)
                    kept += 1
                    continue
                queued[node] = False
                for arc in range(first[node], first[node + 1]):
                    to, total = head[arc], distance + inbound[arc]
                    if total < row[to]:
                        row[to], nearest = total, min(nearest, total)
                        if not queued[to]:
                            waiting[kept], queued[to] = to, True
                            kept += 1
            queue, waiting, size, limit = waiting, queue, kept, nearest + band


class DistanceTable:
    """One player's distances. A city's row is filled when it is first asked for.

    `weight` and `price` hold each arc's on an empty board. The player's own track weighs `step_weight` a step.
    """

    def __init__(self, graph: Graph, weight: Ints, price: Ints, step_weight: int, max_rows: int = _MAX_ROWS) -> None:
        self._graph = graph
        steps = graph.arcs.length.astype(np.int64)
        self._owned = step_weight * steps << WEIGHT_SHIFT | steps
        outbound = weight.astype(np.int64) << WEIGHT_SHIFT | price.astype(np.int64) << PRICE_SHIFT | steps
        self.inbound = outbound[graph.arcs.twin]
        self.band = 2 * int(np.median(weight)) << WEIGHT_SHIFT if len(weight) else 0
        self._lowered = np.empty(0, np.int32)
        self._parent: DistanceTable | None = None
        self._start_empty(min(max_rows, len(graph.cities)))

    def _start_empty(self, rows: int) -> None:
        cities, nodes = len(self._graph.cities), len(self._graph.mileposts)
        self._table = DistanceRows(np.empty((rows, nodes), np.int64), np.zeros(cities, np.int32))
        self._known = np.full(cities, _UNFILLED, np.int32)
        self._held: list[int] = []
        """The cities that have a row, the oldest first."""

    def fork(self) -> "DistanceTable":
        """A copy with room for every city, which takes its rows from this table. It is valid until this gains track."""
        if len(self._table.rows) < len(self._graph.cities):
            self._start_empty(len(self._graph.cities))
        child = copy(self)
        child._parent, child.inbound = self, self.inbound.copy()
        child._start_empty(len(self._table.rows))
        return child

    def add_own(self, arcs: Ints) -> None:
        """Makes these arcs the player's own track. `arcs` holds both directions of each new section."""
        self.inbound[arcs] = self._owned[arcs]
        self._lowered = np.concatenate((self._lowered, arcs))

    def rows_for(self, cities: Collection[int]) -> DistanceRows:
        """Updates the rows of `cities`. Only these are valid, and only until other cities are asked for."""
        stale = {city for city in cities if self._known[city] != len(self._lowered)}
        if stale:
            self._admit([city for city in stale if self._known[city] == _UNFILLED], cities)
            first, head, twin, _, _, site, *_ = self._graph.arcs
            wanted, lowered = np.array(list(stale), np.int32), self._lowered
            update_rows(first, head, twin, site, self.inbound, *self._table, wanted, self._known, lowered, self.band)
        return self._table

    def _admit(self, missing: list[int], in_use: Collection[int]) -> None:
        rows, row_of = self._table
        for city in missing:
            if len(self._held) < len(rows):
                row_of[city] = len(self._held)
            else:
                self._held.remove(oldest := next(held for held in self._held if held not in in_use))
                row_of[city], self._known[oldest] = row_of[oldest], _UNFILLED
            self._held.append(city)
        if missing and self._parent:
            rows[row_of[missing]] = self._parent.rows_for(missing).to(np.array(missing))
            self._known[missing] = self._parent._known[missing]


def prices(entries: Longs) -> Longs:
    """Unpacks the price of each entry. It is `FIELD_MASK` where there is no path."""
    return np.where(entries < UNREACHED, entries >> PRICE_SHIFT & FIELD_MASK, FIELD_MASK)


def steps(entries: Longs) -> Longs:
    """Unpacks the steps of each entry. They are 0 where there is no path."""
    return entries & FIELD_MASK
