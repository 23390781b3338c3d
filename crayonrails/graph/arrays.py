"""A board as flat arrays. It needs no numba and never changes, so everything that uses one board shares it."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crayonrails.board import Board
from crayonrails.boardfile import Flood
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.rules import FERRY_STEPS, SPENDING_LIMIT

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_BUILD, _RENT = 1, 2


class Arcs(NamedTuple):
    """The graph in compressed sparse row form, as kernels take it.

    A node is a milepost, and an arc is one direction of an edge or a ferry. `head`, `twin`, `length` and `price` have
    an entry for each arc. `site`, `can_turn`, `col` and `row` have one for each node.
    """

    first: Ints
    """The arcs that leave node n are `range(first[n], first[n + 1])`."""
    head: Ints
    """The node that the arc leads to."""
    twin: Ints
    """The arc in the opposite direction."""
    length: Ints
    """The steps that the arc counts as: 1, or `FERRY_STEPS` for a ferry."""
    price: Ints
    """The price of building in this direction, in millions. It is 0 inside a major."""
    site: Ints
    """The node's index in `Graph.sites`, or -1. For a city's mileposts this is the city's index."""
    can_turn: Flags
    """Whether a train may reverse at the node (R13)."""
    col: Ints
    row: Ints
    centre: Ints
    """The centre node of each city."""


class Graph:
    """A board's `arcs`, and the lookups between their indices and the board's mileposts and cities.

    A ferry has two pairs of arcs, one to build and one to rent, since a player may have both choices. For each arc,
    `tail` is the node that it leaves, `inner` is true inside a major, and `rental` marks a ferry's arc to rent.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.mileposts = list(board.terrain)
        self.node = {at: node for node, at in enumerate(self.mileposts)}
        self.cities = list(board.cities.values())
        self.city_index = {city.name: index for index, city in enumerate(self.cities)}
        central_first = sorted(board.majors, key=lambda a: sum(hex_distance(a.at, b.at) for b in board.majors))
        self.majors = [self.city_index[city.name] for city in central_first]
        """Their indices in `cities`, the most central first."""
        self.sites = [city.at for city in self.cities] + [at for at in board.ferry_links if at not in board.city_at]
        """The centre of each city, and then each ferry's end that is not in a city."""

        rows: list[int] = []
        for tail, at in enumerate(self.mileposts):
            for to, link in board.links[at].items():
                rows += tail, self.node[to], link.price, link.inner, 0
            for to, link in board.ferry_links.get(at, {}).items():
                for use in _BUILD, _RENT:
                    rows += tail, self.node[to], link.price, False, use
        self.tail, head, price, inner, ferry_use = np.fromiter(rows, np.int32).reshape(-1, 5).T.copy()
        self.inner = inner.astype(bool)
        self.rental = ferry_use == _RENT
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
        """Each arc's price. An arc into a major is built outwards from it instead, if that is cheaper."""
        longest_ferry = max((hex_distance(*ends) for ends in board.ferries), default=1)
        self.steps_per_hex = min(1.0, FERRY_STEPS / longest_ferry)
        """A lower bound on the steps that any path takes for each unit of hex distance."""

    @cached_property
    def flood_price(self) -> Ints:
        """The price of rebuilding each arc after a flood, or 0 if none of the board's floods washes it out."""
        board, price = self.board, np.zeros_like(self.best_price)
        for river in {card.river for card in board.file.events if isinstance(card, Flood)}:
            bridges = [self.land_arc(a, b) for a, b in board.crossing_edges[river] if b in board.links[a]]
            cheaper_way = np.minimum(self.best_price[bridges], self.best_price[self.arcs.twin[bridges]])
            price[bridges] = price[self.arcs.twin[bridges]] = cheaper_way
        return price

    @cached_property
    def route_price(self) -> Floats:
        """`best_price`, with infinity for each arc that is too dear for one turn or that a `Route` cannot name.

        A route lists only mileposts, so where an edge and a ferry join the same two, it means the edge.
        """
        price = np.where(self.rental | (self.best_price > SPENDING_LIMIT), np.inf, self.best_price)
        beside_edges = [self.ferry_arc(a, b) for a, b in self.board.ferries if b in self.board.links[a]]
        price[beside_edges] = price[self.arcs.twin[beside_edges]] = np.inf
        return price

    def hex_distances(self, city: int) -> Ints:
        """Each node's hex distance from the city's centre."""
        col, row = self.cities[city].at
        rows = abs(self.arcs.row - row)
        half_columns = abs(2 * (self.arcs.col - col) + self.arcs.row % 2 - row % 2)
        distances: Ints = np.maximum(rows, (rows + half_columns) // 2)
        return distances

    def land_arc(self, a: Milepost, b: Milepost) -> int:
        return int(self.arcs.first[self.node[a]]) + list(self.board.links[a]).index(b)

    def ferry_arc(self, a: Milepost, b: Milepost) -> int:
        """The ferry's arc to build. Its arc to rent has the next index."""
        links = self.board.links[a]
        return int(self.arcs.first[self.node[a]]) + len(links) + 2 * list(self.board.ferry_links[a]).index(b)

    def is_ferry(self, arc: int) -> bool:
        return bool(self.arcs.length[arc] > 1)

    def ends(self, arc: int) -> tuple[Milepost, Milepost]:
        return self.mileposts[self.tail[arc]], self.mileposts[self.arcs.head[arc]]


graph_of = lru_cache(maxsize=8)(Graph)
