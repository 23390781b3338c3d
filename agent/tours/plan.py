"""A plan, which is the rest of a chosen tour, and an option, which is a plan with its score."""

from typing import NamedTuple

import numpy as np

from crayonrails.boardfile import Card
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.reasons import Weighed

_NOTHING = np.empty(0, np.int32)


class Stop(NamedTuple):
    """A pick-up, or if `card` is set the delivery of one of its demands."""

    city: int
    good: str
    after_arcs: int
    after_sections: int
    card: Card | None = None
    demand: int = 0

    @property
    def payout(self) -> int:
        """The delivery's payout, or -1 for a pick-up."""
        return self.card[self.demand].payout if self.card else -1


class Plan(NamedTuple):
    """The arcs to travel and the sections to build, as in `TourPaths`. Sections past the last stop join the majors."""

    stops: tuple[Stop, ...] = ()
    arcs: Ints = _NOTHING
    needs: Ints = _NOTHING
    sections: Ints = _NOTHING
    start: int = -1
    """The node on which to place the train."""
    wins: bool = False
    discard: bool = False
    """Whether the hand is to be discarded at the next chance. Nothing is spent on such a plan."""
    reasons: tuple[str, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    """This plan and the next best with their scores, if the chooser explains itself."""
    discards_in_a_row: int = 0
    """The hands that have been discarded in a row, including the hand that this plan discards."""

    @property
    def first_delivery(self) -> int:
        """The index of the first delivery among the stops."""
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
        """The stops up to the first delivery. A new card comes then, so only these are sure to be served."""
        return frozenset((stop.city, stop.good, stop.payout) for stop in self.stops[: self.first_delivery + 1])

    def loads_in_use(self) -> list[str]:
        """The loads that must be aboard now, because the plan delivers them without picking them up first."""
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
    """A tour or the discard, with its score."""

    score: float
    plan: Plan
    gain: int = 0
    features: Floats | None = None
