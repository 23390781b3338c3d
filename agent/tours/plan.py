"""What remains of a chosen tour."""

from typing import NamedTuple

import numpy as np

from crayonrails.boardfile import Card
from crayonrails.display.reasons import Weighed
from crayonrails.graph.arrays import Floats, Ints

_NOTHING = np.empty(0, np.int32)


class Stop(NamedTuple):
    """A pick-up, or with a `card` the delivery of one of its demands."""

    city: int
    good: str
    after_arcs: int
    after_sections: int
    card: Card | None = None
    demand: int = 0

    @property
    def payout(self) -> int:
        """-1 for a pick-up."""
        return self.card[self.demand].payout if self.card else -1


class Plan(NamedTuple):
    """Arcs to travel and sections to build, as in `search.Layouts`. Sections past the last stop join the majors."""

    stops: tuple[Stop, ...] = ()
    arcs: Ints = _NOTHING
    needs: Ints = _NOTHING
    sections: Ints = _NOTHING
    start: int = -1
    """The node on which to place the train."""
    wins: bool = False
    discard: bool = False
    """The hand should go at the next chance, so nothing is spent on this plan."""
    reasons: tuple[str, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    """This plan and the next best, if the chooser explains."""
    discards_in_a_row: int = 0
    """In a row, up to and with the one that a poor plan gives up."""

    @property
    def first_delivery(self) -> int:
        """Its index among the stops."""
        return next(index for index, stop in enumerate(self.stops) if stop.card)

    def after_moving(self, count: int) -> "Plan":
        stops = tuple(stop._replace(after_arcs=stop.after_arcs - count) for stop in self.stops)
        return self._replace(stops=stops, arcs=self.arcs[count:], needs=self.needs[count:])

    def after_building(self, count: int) -> "Plan":
        stops = tuple(stop._replace(after_sections=max(stop.after_sections - count, 0)) for stop in self.stops)
        return self._replace(stops=stops, needs=self.needs - np.int32(count), sections=self.sections[count:])

    def after_stop(self) -> "Plan":
        return self._replace(stops=self.stops[1:])

    def opening(self) -> frozenset[tuple[int, str, int]]:
        """The stops up to the first delivery. A new card comes then, so this much is all that is sure to be done."""
        return frozenset((stop.city, stop.good, stop.payout) for stop in self.stops[: self.first_delivery + 1])

    def loads_in_use(self) -> list[str]:
        """The loads that must be aboard now: those to deliver that no earlier stop picks up."""
        coming: list[str] = []
        needed = []
        for stop in self.stops:
            if stop.card is None:
                coming.append(stop.good)
            elif stop.good in coming:
                coming.remove(stop.good)
            else:
                needed.append(stop.good)
        return needed


class Option(NamedTuple):
    """A tour, or with a poor plan the discard."""

    score: float
    plan: Plan
    gain: int = 0
    features: Floats | None = None
