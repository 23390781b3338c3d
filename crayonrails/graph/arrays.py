"""A board as flat arrays. It never changes, so all bots on one board share it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crayonrails.board import Board
from crayonrails.boardfile import Flood
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.rules import FERRY_STEPS

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Arcs(NamedTuple):
    """A board. Node n's arcs are `first[n]` to `first[n + 1]`."""

    first: Ints
    head: Ints
    twin: Ints
    length: Ints
    """Steps that an arc is worth: 1, or more for a ferry."""
    price: Ints
    """For building from the arc's tail to its head."""
    site: Ints
    """By node: its city's index, a higher index for a ferry's end, or -1."""
    can_turn: Flags
    col: Ints
    row: Ints
    centre: Ints
    """By city: its node."""


class Graph:
    """A ferry has two pairs of arcs, one to build and one to rent, since a player may have both choices."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.mileposts = list(board.terrain)
        self.node = {at: node for node, at in enumerate(self.mileposts)}
        self.cities = list(board.cities.values())
        self.city_index = {city.name: index for index, city in enumerate(self.cities)}
        central_first = sorted(board.majors, key=lambda a: sum(hex_distance(a.at, b.at) for b in board.majors))
        self.majors = [self.city_index[city.name] for city in central_first]
        """The most central comes first."""
        self.sites = [city.at for city in self.cities] + [at for at in board.ferry_links if at not in board.city_at]
        """One milepost of each city, then of each other ferry's end."""

        rows = []
        for tail, at in enumerate(self.mileposts):
            rows += [(tail, self.node[to], link.price, link.inner, 0) for to, link in board.links[at].items()]
            for to, link in board.ferry_links.get(at, {}).items():
                rows += [(tail, self.node[to], link.price, False, use) for use in (1, 2)]
        self.tail, head, price, inner, ferry_use = np.array(rows, np.int32).reshape(-1, 5).T.copy()
        self.inner = inner.astype(bool)
        self.rental = ferry_use == 2
        twin = np.empty_like(head)
        twin[np.lexsort((ferry_use, head, self.tail))] = np.lexsort((ferry_use, self.tail, head))

        site = np.full(len(self.mileposts), -1, np.int32)
        site[[self.node[at] for at in self.sites]] = range(len(self.sites))
        for at, city in board.city_at.items():
            site[self.node[at]] = self.city_index[city.name]
        self.in_major = np.isin(site, self.majors)
        col, row = np.array(self.mileposts, np.int32).T.copy()
        self.arcs = Arcs(
            first=np.searchsorted(self.tail, np.arange(len(site) + 1)).astype(np.int32),
            head=head,
            twin=twin,
            length=np.where(ferry_use > 0, FERRY_STEPS, 1).astype(np.int32),
            price=price,
            site=site,
            can_turn=(site >= 0) | board.rules.reverse_anywhere,
            col=col,
            row=row,
            centre=np.array([self.node[city.at] for city in self.cities], np.int32),
        )
        self.best_price = np.where(self.in_major[head], np.minimum(price, price[twin]), price)
        """By arc, with the section that enters a major built outwards from it."""
        longest_ferry = max((hex_distance(*ends) for ends in board.ferries), default=1)
        self.steps_per_hex = min(1.0, FERRY_STEPS / longest_ferry)
        """No path takes fewer steps for each unit of hex distance."""

    @cached_property
    def flood_price(self) -> Ints:
        """By arc, what it costs to build again if one of the board's floods can wash it out, and otherwise 0."""
        board, price = self.board, np.zeros_like(self.best_price)
        for river in {card.river for card in board.file.events if isinstance(card, Flood)}:
            bridges = [self.land_arc(a, b) for a, b in board.crossing_edges[river] if b in board.links[a]]
            cheaper_way = np.minimum(self.best_price[bridges], self.best_price[self.arcs.twin[bridges]])
            price[bridges] = price[self.arcs.twin[bridges]] = cheaper_way
        return price

    def hex_distances(self, city: int) -> Ints:
        """By node, from the city's centre."""
        col, row = self.cities[city].at
        rows = abs(self.arcs.row - row)
        half_columns = abs(2 * (self.arcs.col - col) + self.arcs.row % 2 - row % 2)
        distances: Ints = np.maximum(rows, (rows + half_columns) // 2)
        return distances

    def land_arc(self, a: Milepost, b: Milepost) -> int:
        return int(self.arcs.first[self.node[a]]) + list(self.board.links[a]).index(b)

    def ferry_arc(self, a: Milepost, b: Milepost) -> int:
        """The arc to build. The one to rent is the next."""
        links = self.board.links[a]
        return int(self.arcs.first[self.node[a]]) + len(links) + 2 * list(self.board.ferry_links[a]).index(b)

    def is_ferry(self, arc: int) -> bool:
        return bool(self.arcs.length[arc] > 1)

    def ends(self, arc: int) -> tuple[Milepost, Milepost]:
        return self.mileposts[self.tail[arc]], self.mileposts[self.arcs.head[arc]]


graph_of = lru_cache(maxsize=8)(Graph)
