"""How far each city lies from each good's nearest source, on an empty board."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from crayonrails.board import Board
from crayonrails.boardfile import City
from crayonrails.graph.arrays import Graph
from crayonrails.graph.dijkstra import dijkstra
from crayonrails.rules import SPENDING_LIMIT


class Haul(NamedTuple):
    """Bringing one good to one city. A ferry is one step, and a major is reached at any of its mileposts."""

    price: int
    """Of the cheapest track from a source."""
    steps: int
    """Of the shortest way from a source."""
    opening_price: int
    """Of that cheapest track together with a line to one of its ends from a major, where all track starts."""


Hauls = dict[tuple[str, str], Haul]
"""By good and city."""


def measure_hauls(board: Board) -> Hauls:
    """Covers every good that some city produces. The work is two searches of the board for each."""
    graph = Graph(board)  # `graph_of` would keep the generator's unfinished boards in memory.
    first, head, twin, _, price, *_ = graph.arcs
    # A section that is too dear to build in one direction may still be built from its other end.
    is_open = np.minimum(price, price[twin]) <= SPENDING_LIMIT
    prices, steps = np.where(is_open, price, np.inf), np.where(is_open, 1, np.inf)

    def nodes(cities: Iterable[City]) -> list[int]:
        return [graph.node[at] for city in cities for at in board.mileposts_of[city.name]]

    from_major = dijkstra(first, head, prices, nodes(board.majors)).distance
    centres = graph.arcs.centre
    city_nodes = nodes(graph.cities)  # Each city's centre comes before its ring.
    city_starts = np.flatnonzero(np.isin(city_nodes, centres))
    hauls: Hauls = {}
    for good, sources in board.sources.items():
        if sources:
            price_to, _, source_of = (each[centres] for each in dijkstra(first, head, prices, nodes(sources)))
            steps_to = dijkstra(first, head, steps, nodes(sources)).distance[city_nodes]
            approach = np.minimum(from_major[centres], from_major[source_of])
            table = np.array([price_to, np.minimum.reduceat(steps_to, city_starts), price_to + approach], int)
            hauls |= {(good, city): Haul(*row) for city, row in zip(board.cities, table.T.tolist(), strict=True)}
    return hauls
