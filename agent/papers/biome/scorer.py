"""A scorer that adds to another's scores a credit for track in rich regions, and for starting in one."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from agent.core.enumeration import ScoreParams
from agent.core.landmarks import NetworkStats
from agent.papers.biome.regions import BoardRegions
from agent.tours.evaluator import TourBatch
from agent.tours.plan import Plan
from agent.tours.scorer import DecisionContext, Scorer, ScorerFactory, Scores
from crayonrails.graph.arrays import Floats, Ints

_MAX_RICHNESS = 3.0
"""Without a cap, a tiny region round one city would be worth many times more than the rest."""
_REGIONS_SHOWN = 3
_MIN_TURN_WORTH = 0.1
"""A profile may set the worth of a turn to 0."""


class RegionCredits(NamedTuple):
    """Credits in millions, for each point by which a region's richness exceeds the board's."""

    regions: BoardRegions
    per_section: float
    for_start: float
    in_turns: bool
    """Whether the inner scorer counts in turns."""


class RegionScorer(Scorer):
    def __init__(self, make_inner: ScorerFactory, credits: RegionCredits, decision: DecisionContext) -> None:
        self._inner, self._credits = make_inner(decision), credits
        self._arcs, self._labels = decision.evaluator.graph.arcs, credits.regions.labels
        self._excess = np.minimum(credits.regions.richness, _MAX_RICHNESS) - 1

    def __getattr__(self, name: str) -> Any:
        """Shares what the inner scorer has computed about the position."""
        return getattr(self._inner, name)

    def score_params(self) -> ScoreParams:
        return self._inner.score_params()

    def network_stats(self, batch: TourBatch, joining_scale: float = 1.0) -> NetworkStats:
        return self._inner.network_stats(batch, joining_scale)

    def win_worth(self, turns: int) -> float:
        return self._inner.win_worth(turns)

    def discard_worth(self) -> tuple[float, Floats | None]:
        return self._inner.discard_worth()

    def scores(self, batch: TourBatch) -> Scores:
        scores, paths = self._inner.scores(batch), batch.paths
        credit = np.zeros(len(batch.tours))
        first = batch.first_deliveries
        for tour in np.flatnonzero(batch.funded).tolist():
            # A new card comes with the first delivery, so only this much track is sure to be built.
            credit[tour] = self._track_credit(paths.sections[tour, : paths.stop_needs[tour, first[tour]]])
            credit[tour] += self._start_credit(batch.hauls.stop_city[batch.tours[tour, 0]])
        unit = max(self.turn_worth, _MIN_TURN_WORTH) if self._credits.in_turns else 1
        return scores._replace(worth=scores.worth + credit / unit)

    def remarks(self, plan: Plan) -> tuple[str, ...]:
        names, remarks = self._credits.regions.names, list(self._inner.remarks(plan))
        if self.decision.view.me.at is None:
            city = plan.stops[0].city
            region = self._labels[self._arcs.centre[city]]
            remarks.append(f"{self._start_credit(city):+.1f} for a start in {names[region]}")
        if len(sections := plan.sections[: plan.stops[plan.first_delivery].after_sections]):
            counts = Counter(self._labels[self._arcs.head[sections]].tolist()).most_common(_REGIONS_SHOWN)
            where = ", ".join(f"{count} in {names[region]}" for region, count in counts)
            remarks.append(f"{self._track_credit(sections):+.1f} for the regions of its next sections: {where}")
        return tuple(remarks)

    def _track_credit(self, sections: Ints) -> float:
        """The credit shrinks as the goal nears, since less trade is still to come."""
        excess = self._excess[self._labels[self._arcs.head[sections]]]
        return self._credits.per_section * self.left * float(excess.sum())

    def _start_credit(self, city: int) -> float:
        if self.decision.view.me.at is not None:
            return 0
        # All cities lie in rich land. Without subtracting their mean, any start would look better than a discard.
        excess = self._excess[self._labels[self._arcs.centre]]
        return self._credits.for_start * float(excess[city] - excess.mean())
