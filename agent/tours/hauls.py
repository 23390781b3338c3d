"""Turns a hand into the arrays of `enumerate_tours`. A haul is one way to serve one demand."""

import numpy as np

from agent.core.enumeration import ABOARD, DESTINATION, MAX_STOPS, PAYOUT, SOURCE, ScoreParams, enumerate_tours
from agent.routing.network import Network
from crayonrails.graph import distances
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.hexgrid import hex_distance
from crayonrails.view import View

_MAX_SOURCES = 5
"""If a good has more sources, only those nearest to the demand's city and to the train are tried."""


class Hauls:
    def __init__(self, graph: Graph, view: View) -> None:
        self.hand = view.hand
        goods: dict[str, int] = {}
        rows = []
        for card_index, card in enumerate(view.hand):
            for demand_index, demand in enumerate(card):
                if card.index(demand) < demand_index:
                    continue
                good = goods.setdefault(demand.good, len(goods))
                sources = view.board.sources[demand.good] if view.position.chips[demand.good] else []
                if len(sources) > _MAX_SOURCES:
                    ends = [view.board.cities[demand.city].at, *filter(None, [view.me.at])]
                    sources = sorted(sources, key=lambda city: sum(hex_distance(city.at, at) for at in ends))
                starts = [ABOARD] * (demand.good in view.me.loads)
                starts += [graph.city_index[city.name] for city in sources[:_MAX_SOURCES]]
                city = graph.city_index[demand.city]
                rows += [(card_index, demand_index, good, start, city, demand.payout) for start in starts]
        self.goods = list(goods)
        self.rows: Ints = np.array(rows, np.int32).reshape(-1, 6)
        self.stock = np.array([(view.position.chips[good], view.me.loads.count(good)) for good in goods], np.int32)
        # The last entry of each serves the padding, which is -1.
        self.stop_city = np.append(self.rows[:, [SOURCE, DESTINATION]].ravel(), np.int32(-1))
        self.stop_payout = np.full_like(self.stop_city, -1)
        self.stop_payout[1::2] = self.rows[:, PAYOUT]

    def one_at_a_time(self) -> Ints:
        """Returns a tour for each haul by itself."""
        tours = np.full((len(self.rows), MAX_STOPS), -1, np.int32)
        tours[:, :2] = np.arange(2 * len(self.rows)).reshape(-1, 2)
        return tours


class HandDistances:
    """The steps and prices between a hand's places, which are its cities and then the origins of its tours."""

    def __init__(self, network: Network, view: View, hauls: Hauls, origins: list[int]) -> None:
        self._stock = hauls.stock
        cities = sorted(set(hauls.stop_city.tolist()) - {-1})
        self._first_origin = len(cities)
        self._nodes = np.array([*network.graph.arcs.centre[cities], *origins], np.int32)
        entries = network.distances.rows_for(cities).to(np.array(cities, int), self._nodes[:, None])
        self.steps, self.price = np.zeros((2, len(self._nodes), len(self._nodes)))
        self.steps[:, : len(cities)], self.price[:, : len(cities)] = distances.steps(entries), distances.prices(entries)
        if view.me.at is None:
            self.steps[len(cities) :] = 0  # The train will be placed at its first pick-up.

        place = np.full(len(network.graph.cities) + 1, ABOARD, np.int32)
        place[cities] = range(len(cities))
        self.hauls = hauls.rows.copy()
        """The hauls, with indices of places instead of cities."""
        self.hauls[:, SOURCE : DESTINATION + 1] = place[hauls.rows[:, SOURCE : DESTINATION + 1]]

    def shortlist(self, params: ScoreParams, best: int, winners: int) -> tuple[Ints, Ints]:
        """Returns the `best` tours by the quick score and up to `winners` likely wins, and each tour's origin."""
        scores = np.full(best + winners, -np.inf)
        tours = np.full((best + winners, MAX_STOPS + 1), -1, np.int32)
        lists = scores[:best], tours[:best], scores[best:], tours[best:]
        for origin in range(self._first_origin, len(self._nodes)):
            enumerate_tours(self.hauls, self.steps, self.price, self._stock, origin, params, *lists)
        kept = tours[scores > -np.inf]
        return kept[:, :MAX_STOPS].copy(), self._nodes[kept[:, MAX_STOPS]]
