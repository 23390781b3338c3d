"""Prepares a hand for `enumerate_tours`, and returns the tours that deserve an exact check."""

import numpy as np

from agent.compiling import Ints
from agent.routing import tables
from agent.tours.enumeration import ABOARD, DESTINATION, MOST_STOPS, SOURCE, Taste, enumerate_tours
from agent.tours.hauls import Hauls
from agent.tours.surveyor import Surveyor
from crayonrails.view import View


class Legs:
    """Steps and prices among a hand's places: its cities, and after them the origins of its tours."""

    def __init__(self, surveyor: Surveyor, view: View, hauls: Hauls) -> None:
        self._stock = hauls.stock
        cities = sorted(set(hauls.stop_city.tolist()) - {-1})
        self._first_origin = len(cities)
        self._nodes = np.array([*surveyor.graph.arcs.centre[cities], *surveyor.origins(view)], np.int32)
        entries = surveyor.network.tables.current(cities).to(np.array(cities, int), self._nodes[:, None])
        self.steps, self.price = np.zeros((2, len(self._nodes), len(self._nodes)))
        self.steps[:, : len(cities)], self.price[:, : len(cities)] = tables.steps(entries), tables.prices(entries)
        if view.me.at is None:
            self.steps[len(cities) :] = 0  # The train will be placed at its first pick-up.

        place = np.full(len(surveyor.graph.cities) + 1, ABOARD, np.int32)
        place[cities] = range(len(cities))
        self.hauls = hauls.rows.copy()
        """With places in the stead of cities."""
        self.hauls[:, SOURCE : DESTINATION + 1] = place[hauls.rows[:, SOURCE : DESTINATION + 1]]

    def shortlist(self, taste: Taste, best: int, winners: int) -> tuple[Ints, Ints]:
        """The `best` tours by cheap score, up to `winners` of the quickest that may win, and each one's origin."""
        scores = np.full(best + winners, -np.inf)
        tours = np.full((best + winners, MOST_STOPS + 1), -1, np.int32)
        lists = scores[:best], tours[:best], scores[best:], tours[best:]
        for origin in range(self._first_origin, len(self._nodes)):
            enumerate_tours(self.hauls, self.steps, self.price, self._stock, origin, taste, *lists)
        kept = tours[scores > -np.inf]
        return kept[:, :MOST_STOPS].copy(), self._nodes[kept[:, MOST_STOPS]]
