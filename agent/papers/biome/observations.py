"""The attributes that are observed at each milepost, and the trade near it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

import numpy as np

from crayonrails.board import TERRAIN_PRICE, Board
from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN
from crayonrails.graph.arrays import Floats
from crayonrails.hexgrid import Milepost, neighbours, to_plane, within

ATTRIBUTES = ("clear", "mountain", "alpine", "water", "coast", "town", "major", "supply", "demand")

_TOWN_RADIUS = 2
_MAJOR_RADIUS = 3


class Observations(NamedTuple):
    """One row for each milepost, in the order of `Board.terrain`."""

    places: Floats
    """x and y, with neighbours one unit apart."""
    attributes: Floats
    """1 or 0 for each of `ATTRIBUTES`."""
    trade: Floats
    """The payouts of the board's cards, spread once round each demand's city and once round its sources."""
    price: Floats
    """The price of building to the milepost's terrain."""


def observe(board: Board) -> Observations:
    supply, demand = _payouts_by_city(board)

    def near(cities: Iterable[str], radius: int = _TOWN_RADIUS) -> set[Milepost]:
        return within((board.cities[name].at for name in cities), radius)

    present_at = (
        *({at for at, mark in board.terrain.items() if mark == kind} for kind in (CLEAR, MOUNTAIN, ALPINE)),
        {at for edges in board.crossing_edges.values() for edge in edges for at in edge},
        {at for at in board.terrain if not all(map(board.terrain.__contains__, neighbours(at)))},
        near(board.cities),
        near((city.name for city in board.majors), _MAJOR_RADIUS),
        near(_richer_half(supply)),
        near(_richer_half(demand)),
    )
    trade = dict.fromkeys(board.terrain, 0.0)
    for name in board.cities:
        area = near([name]) & board.terrain.keys()
        for at in area:
            trade[at] += (supply[name] + demand[name]) / len(area)
    return Observations(
        np.array([to_plane(at) for at in board.terrain]),
        np.array([[at in present for present in present_at] for at in board.terrain], float),
        np.array(list(trade.values())),
        np.array([TERRAIN_PRICE[mark] for mark in board.terrain.values()], float),
    )


def _payouts_by_city(board: Board) -> tuple[dict[str, float], dict[str, float]]:
    """Returns the total payouts for the goods that each city supplies, and for those that it demands."""
    supply, demand = dict.fromkeys(board.cities, 0.0), dict.fromkeys(board.cities, 0.0)
    by_good: Counter[str] = Counter()
    for card in board.file.cards:
        for wanted in card:
            demand[wanted.city] += wanted.payout
            by_good[wanted.good] += wanted.payout
    for good, payouts in by_good.items():
        for city in board.sources[good]:
            supply[city.name] += payouts / len(board.sources[good])
    return supply, demand


def _richer_half(payouts: Mapping[str, float]) -> list[str]:
    middle = median(payouts.values())
    return [name for name, amount in payouts.items() if amount > middle]
