"""How far each city is from each good's nearest source on an empty board, and what that usually pays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from crayonrails.board import Board
from crayonrails.boardfile import City
from crayonrails.graph.arrays import Graph
from crayonrails.graph.dijkstra import dijkstra
from crayonrails.rules import SPENDING_LIMIT


class PayoutLine(NamedTuple):
    base: float
    rate: float

    def at(self, distance: float) -> float:
        return self.base + self.rate * distance


# These are fitted to the deck of a published game.
BY_PRICE, BY_STEPS = PayoutLine(1.2, 0.75), PayoutLine(1.0, 0.97)
_PREMIUM = 0.2  # On most boards the two lines differ by about 1. This leans towards the higher.
_OPENING_SHARE_OF_CASH = 0.85  # The rest is for going round a rival's track.


class Haul(NamedTuple):
    """The least track price and the fewest steps from a good's sources to a city. A ferry counts as one step."""

    price: int
    steps: int
    opening_price: int
    """`price`, plus the track from a major to either end, since all track starts from a major."""

    @property
    def usual_payout(self) -> float:
        return (BY_PRICE.at(self.price) + BY_STEPS.at(self.steps)) / 2 + _PREMIUM

    def can_open(self, board: Board) -> bool:
        """Whether the starting cash pays for all the track."""
        return self.opening_price <= _OPENING_SHARE_OF_CASH * board.rules.start_cash


Hauls = dict[tuple[str, str], Haul]
"""The haul for each pair of good and city."""


def measure_hauls(board: Board) -> Hauls:
    """Searches the board twice for each good that some city produces."""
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
            cheapest = dijkstra(first, head, prices, nodes(sources))
            price_to, source_of = cheapest.distance[centres], cheapest.source[centres]
            steps_to = dijkstra(first, head, steps, nodes(sources)).distance[city_nodes]
            approach = np.minimum(from_major[centres], from_major[source_of])
            table = np.array([price_to, np.minimum.reduceat(steps_to, city_starts), price_to + approach], int)
            hauls |= {(good, city): Haul(*row) for city, row in zip(board.cities, table.T.tolist(), strict=True)}
    return hauls
