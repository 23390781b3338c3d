"""Turns a hand of cards into the arrays of `enumerate_tours`. A haul is one way to serve one demand."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from agent.core.astar import HEX, geometric_steps
from agent.core.enumeration import ABOARD, DESTINATION, MAX_STOPS, PAYOUT, SOURCE, ScoreParams, enumerate_tours
from crayonrails.boardfile import Card
from crayonrails.graph.arrays import Arcs, Floats, Graph, Ints
from crayonrails.graph.distances import FIELD_MASK, PRICE_SHIFT, UNREACHED, DistanceRows
from crayonrails.graph.jit import as_int64, inlined, kernel

FREE, LOADED = 0, 1
"""The columns of a stock, which has a row for each good: its free chips, and its loads aboard."""

_MAX_SOURCES = 5
"""If a good has more sources, only those nearest to the demand's city and to the train are tried."""


class Goods:
    """A board's goods by number. `sources` has a row of cities for each good, padded with -1."""

    def __init__(self, graph: Graph) -> None:
        self._city_index, board = graph.city_index, graph.board
        self.names = list(board.file.chips)
        self.index = {good: index for index, good in enumerate(self.names)}
        self.sources = np.full((len(self.names), max(map(len, board.sources.values()))), -1, np.int32)
        for row, good in zip(self.sources, self.names, strict=True):
            row[: len(board.sources[good])] = [graph.city_index[city.name] for city in board.sources[good]]

    def encode(self, cards: Iterable[Card]) -> Ints:
        """Returns the good, the city and the payout of each demand, in an array of shape (cards, 3, 3)."""
        rows = [(self.index[each.good], self._city_index[each.city], each.payout) for card in cards for each in card]
        return np.array(rows, np.int32).reshape(-1, 3, 3)


goods_of = lru_cache(maxsize=8)(Goods)


class HandArrays(NamedTuple):
    """A hand's hauls over its places, which are its cities and then the origins of its tours."""

    hauls: Ints
    stock: Ints
    stop_city: Ints
    stop_payout: Ints
    nodes: Ints
    """The node of each place."""
    first_origin: int
    steps: Floats
    price: Floats


@inlined
def _hexes(graph: Arcs, a: int, b: int) -> float:
    rows = as_int64(graph.row[a] - graph.row[b])
    return geometric_steps(as_int64(HEX), graph.col[a] - graph.col[b], rows, (graph.row[a] & 1) - (graph.row[b] & 1))


@kernel
def list_hauls(graph: Arcs, sources: Ints, cards: Ints, stock: Ints, node: int) -> tuple[Ints, Ints, Ints]:
    """Returns the hauls, and each stop's city and its payout or -1. `node` is the train's, or -1.

    Both arrays of stops end in an extra -1, which serves a tour's padding.
    """
    hauls, count = np.empty((len(cards) * 3 * (_MAX_SOURCES + 1), 6), np.int32), 0
    remoteness = np.empty(sources.shape[1])
    for card in range(len(cards)):
        for demand in range(3):
            good, city, payout = cards[card, demand, 0], cards[card, demand, 1], cards[card, demand, 2]
            is_repeat = False
            for other in cards[card, :demand]:
                is_repeat |= other[0] == good and other[1] == city and other[2] == payout
            found = 0
            while stock[good, FREE] and found < sources.shape[1] and sources[good, found] >= 0:
                at = graph.centre[sources[good, found]]
                remoteness[found] = _hexes(graph, at, graph.centre[city]) + (_hexes(graph, at, node) * (node >= 0))
                found += 1
            for rank in range(-1 if stock[good, LOADED] else 0, -1 if is_repeat else min(found, _MAX_SOURCES)):
                nearest = rank
                if rank >= 0 and found > _MAX_SOURCES:
                    nearest = as_int64(remoteness[:found].argmin())
                    remoteness[nearest] = np.inf
                row = hauls[count]
                row[0], row[1], row[2], row[DESTINATION], row[PAYOUT] = card, demand, good, city, payout
                row[SOURCE] = ABOARD if rank < 0 else sources[good, nearest]
                count += 1
    stop_city, stop_payout = np.full(2 * count + 1, -1, np.int32), np.full(2 * count + 1, -1, np.int32)
    for haul in range(count):
        stop_city[2 * haul], stop_city[2 * haul + 1] = hauls[haul, SOURCE], hauls[haul, DESTINATION]
        stop_payout[2 * haul + 1] = hauls[haul, PAYOUT]
    return hauls[:count], stop_city, stop_payout


@kernel
def hand_arrays(
    centre: Ints, table: DistanceRows, listed: tuple[Ints, Ints, Ints], stock: Ints, origins: Ints, placed: bool
) -> HandArrays:
    """`listed` is from `list_hauls`, and `table` must hold its cities. An unplaced train starts at its first stop."""
    hauls, stop_city, stop_payout = listed
    place, cities = np.full(len(centre) + 1, ABOARD, np.int32), 0
    nodes, rows = np.empty(len(stop_city) + len(origins), np.int32), np.empty(len(stop_city), np.int32)
    for city in stop_city:
        place[city] = 0 if city >= 0 else ABOARD
    for city in range(len(centre)):
        if place[city] == 0:
            place[city], nodes[cities], rows[cities] = cities, centre[city], table.row_of[city]
            cities += 1
    places = cities + len(origins)
    steps, price = np.zeros((places, places)), np.zeros((places, places))
    for start in range(places):
        nodes[start] = nodes[start] if start < cities else origins[start - cities]
        for end in range(cities):
            entry = table.rows[rows[end], nodes[start]]
            steps[start, end] = entry & FIELD_MASK if placed or start < cities else 0
            price[start, end] = entry >> PRICE_SHIFT & FIELD_MASK if entry < UNREACHED else FIELD_MASK
    by_place = hauls.copy()
    for haul in by_place:
        haul[SOURCE], haul[DESTINATION] = place[haul[SOURCE]], place[haul[DESTINATION]]
    return HandArrays(by_place, stock, stop_city, stop_payout, nodes[:places], cities, steps, price)


@kernel
def shortlist(hand: HandArrays, params: ScoreParams, best: int, winners: int) -> tuple[Ints, Ints]:
    """Returns the `best` tours by the quick score and up to `winners` likely wins, and each tour's origin node."""
    scores, found = np.full(best + winners, -np.inf), np.empty((best + winners, MAX_STOPS + 1), np.int32)
    for origin in range(hand.first_origin, len(hand.nodes)):
        lists = scores[:best], found[:best], scores[best:], found[best:]
        enumerate_tours(hand.hauls, hand.steps, hand.price, hand.stock, origin, params, *lists)
    tours, origins, count = np.empty((len(found), MAX_STOPS), np.int32), np.empty(len(found), np.int32), 0
    for index in range(len(found)):
        if scores[index] > -np.inf:
            for stop in range(MAX_STOPS):
                tours[count, stop] = found[index, stop]
            origins[count] = hand.nodes[found[index, MAX_STOPS]]
            count += 1
    return tours[:count], origins[:count]
