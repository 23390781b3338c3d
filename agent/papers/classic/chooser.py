"""The chooser of `classic`: it ranks hauls by learned weights that change with the phase of the game."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from agent.core.enumeration import ABOARD, CARD, GOOD, MAX_STOPS, SOURCE
from agent.tours.chooser import NOTHING_FUNDED, Chooser, better_train, leaves_working_cash
from agent.tours.evaluator import TourEvaluator
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan
from agent.tours.settings import STEERED, THRIFTY
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.view import View

MAX_WEIGHT = 50.0
_Factor = Annotated[float, Meta(gt=0, le=MAX_WEIGHT)]
_Term = Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
_CACHED_CITIES = 128


class Preference(Struct, frozen=True, forbid_unknown_fields=True):
    """How to rank a group of hauls: by its worth divided by its length. The defaults are the untrained chooser.

    Distances are in hexes. A gap is the distance from the player's track to a city.
    """

    richness: _Factor = 1.0
    """The exponent of each payout. Above 1, one large payout is worth more than two small ones."""
    approach: _Factor = 1.0
    """The length that a step to the first pick-up counts for."""
    new_track: _Factor = 1.0
    """The length added for each hex of gap."""
    remoteness: _Term = 0.0
    """The length added for each hex by which the last stop is further from other cities than the central major is."""
    track_price: _Term = 0.0
    """The millions taken off the payouts for each hex of gap."""
    major_credit: _Term = 0.0
    """The millions added for each hex by which the stops narrow the gap to a major that has yet to be joined."""
    surplus_discount: Annotated[float, Meta(ge=-MAX_WEIGHT, le=1)] = 0.0
    """The share that is ignored of any earnings beyond what the player needs to win."""
    grouping: _Term = 0.0
    """The worth is multiplied by the number of hauls to this power."""
    pairing: _Term = 0.0
    """In picking a card's demand, the weight of its score together with the best haul, beside its score alone."""


class Phases(Struct, frozen=True, forbid_unknown_fields=True):
    early: Preference = Preference()
    """Lasts until the first upgrade."""
    middle: Preference = Preference()
    late: Preference = Preference()
    """Starts at half the cash that wins."""


class PhasedChooser(Chooser):
    """Plans up to as many cards as the train has room for, but builds only as far as the first delivery."""

    def __init__(self, evaluator: TourEvaluator, phases: Phases) -> None:
        super().__init__(evaluator)
        self._phases = phases
        self._distances = lru_cache(_CACHED_CITIES)(evaluator.graph.hex_distances)

    def choose_tour(self, view: View) -> Plan:
        evaluator = self.evaluator
        hauls = Hauls(evaluator.graph, view)
        phase = _phase(view)
        scorer = _HaulScorer(evaluator, view, hauls, getattr(self._phases, phase), self._distances)
        singles = sorted(scorer.score([haul]) for haul in range(len(hauls.rows)))[::-1]
        cards = _best_of_each_card(hauls, scorer.by_pairing([(score, order[0] // 2) for score, order in singles]))
        groups = (group for count in range(2, view.train.loads + 1) for group in combinations(cards, count))
        ranked = sorted([*singles, *map(scorer.score, groups)], reverse=True)
        for style in (STEERED, THRIFTY):
            for _, order in ranked:
                tours = np.array([order + [-1] * (MAX_STOPS - len(order))], np.int32)
                origins = evaluator.nearest_origins(view, hauls.stop_city[tours[:, 0]])
                batch = evaluator.evaluate(view, hauls, tours, origins, style)
                if leaves_working_cash(view, batch)[0]:
                    plan = evaluator.plan(batch, 0)
                    return plan._replace(reasons=(f"best for the {phase} game: {self.describe(view, plan)}",))
        return NOTHING_FUNDED

    def upgrade(self, view: View, plan: Plan) -> str | None:
        train = better_train(view, for_room=True)
        return train if train and self.can_spare_upgrade(view, plan, train) else None

    def budget(self, view: View, plan: Plan) -> int:
        due = next((stop.after_sections for stop in plan.stops if stop.card), len(plan.sections))
        return min(super().budget(view, plan), self.evaluator.price(plan.sections[:due]))


class _HaulScorer:
    """Scores groups of hauls by a `Preference`. `distances` gives the hexes from a city to every node."""

    def __init__(
        self,
        evaluator: TourEvaluator,
        view: View,
        hauls: Hauls,
        preference: Preference,
        distances: Callable[[int], Ints],
    ) -> None:
        graph, own, me = evaluator.graph, evaluator.network.own_nodes, view.me
        self._preference, self._cards = preference, hauls.rows[:, CARD].tolist()
        self._cities, self._payouts = hauls.stop_city.tolist(), hauls.stop_payout.tolist()
        cities = list({*self._cities, *graph.majors} - {ABOARD})
        rows = np.array([distances(city) for city in cities])

        def by_city(values: Ints | Floats) -> dict[int, Any]:
            return dict(zip(cities, values.tolist(), strict=True))

        self._gap = by_city(rows[:, own if own.any() else graph.in_major].min(axis=1))
        self._between = by_city(rows[:, graph.arcs.centre])
        self._from_train = by_city(rows[:, graph.node[me.at]]) if me.at else dict.fromkeys(cities, 0)
        to_all = rows[:, graph.arcs.centre].mean(axis=1)
        self._remoteness = by_city(to_all - to_all[cities.index(graph.majors[0])])
        nearest_majors = sorted(graph.majors, key=self._gap.__getitem__)[: view.board.rules.majors_to_win]
        self._unjoined = [major for major in nearest_majors if self._gap[major] > 1]
        joining = sum(self._gap[major] for major in self._unjoined)
        self._needed = max(view.position.cash_to_win + me.debt + joining - me.cash, 1)

    def score(self, chosen: Sequence[int]) -> tuple[float, list[int]]:
        """Returns the score for serving these hauls together, and their stops in the best order."""
        preference = self._preference
        stops = [stop for haul in chosen for stop in (2 * haul, 2 * haul + 1)]
        aboard = [stop for stop in stops if self._cities[stop] == ABOARD]
        pending = [stop for stop in stops if stop not in aboard]
        length, order = self._shortest(self._from_train, pending, 1 if aboard else preference.approach)
        cities = {self._cities[stop] for stop in order}
        gaps = sum(self._gap[city] for city in cities)
        detour = preference.remoteness * self._remoteness[self._cities[order[-1]]]
        length = max(1 + length + preference.new_track * gaps + detour, 1)

        payouts = [self._payouts[2 * haul + 1] for haul in chosen]
        earnings = sum(payouts) - preference.track_price * gaps + preference.major_credit * self._narrowing(cities)
        earnings -= preference.surplus_discount * max(earnings - self._needed, 0)
        worth = sum(payout**preference.richness for payout in payouts) * (earnings / max(sum(payouts), 1))
        return worth * len(chosen) ** preference.grouping / length, aboard + order

    def by_pairing(self, singles: list[tuple[float, int]]) -> list[int]:
        """Takes scored hauls, best first. Returns the best, then the others by how well they go with it."""
        if not (pairing := self._preference.pairing) or not singles:
            return [haul for _, haul in singles]
        best = singles[0][1]
        scores = {
            haul: alone + pairing * self.score([best, haul])[0]
            for alone, haul in singles
            if self._cards[haul] != self._cards[best]
        }
        return [best, *sorted(scores, key=scores.__getitem__, reverse=True)]

    def _narrowing(self, cities: set[int]) -> int:
        """The hexes by which track to these cities would narrow the gaps to the unjoined majors."""
        return sum(
            max(self._gap[major] - min(self._between[major][city] for city in cities), 0) for major in self._unjoined
        )

    def _shortest(
        self, from_here: dict[int, int] | list[int], pending: list[int], first_weight: float
    ) -> tuple[float, list[int]]:
        """Returns the length and the order of the shortest way through the `pending` stops."""
        ways = []
        for stop in pending:
            if stop % 2 == 0 or stop - 1 not in pending:
                city = self._cities[stop]
                length, rest = self._shortest(self._between[city], [other for other in pending if other != stop], 1)
                ways.append((from_here[city] * first_weight + length, [stop, *rest]))
        return min(ways, default=(0, []))


def _phase(view: View) -> str:
    if 2 * view.me.cash >= view.position.cash_to_win:
        return "late"
    return "early" if view.train == view.board.rules.trains[0] else "middle"


def _best_of_each_card(hauls: Hauls, ranked: list[int]) -> list[int]:
    """A haul is skipped if the better hauls have used up its good's chips."""
    stock = hauls.stock.copy()
    best: dict[int, int] = {}
    for haul in ranked:
        card, good, source = hauls.rows[haul, [CARD, GOOD, SOURCE]].tolist()
        if card not in best and stock[good, int(source == ABOARD)]:
            stock[good, int(source == ABOARD)] -= 1
            best[card] = haul
    return list(best.values())
