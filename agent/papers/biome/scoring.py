"""Adds to another scorer a credit for track in rich regions, and for starting in one."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from agent.core.enumeration import ScoreParams
from agent.core.landmarks import NetworkStats
from agent.papers.biome.atlas import Atlas
from agent.tours.evaluator import TourBatch
from agent.tours.plan import Plan
from agent.tours.scorer import DecisionContext, Scorer, ScorerFactory, Scores
from crayonrails.graph.arrays import Floats, Ints

_RICHEST = 3.0
"""A tiny region round one city is not worth many times more for being tiny."""
_REGIONS_NAMED = 3
_LEAST_TURN_WORTH = 0.1
"""A profile may set it to 0."""


class Credits(NamedTuple):
    """In millions, for each point by which a region's richness passes the board's."""

    atlas: Atlas
    for_a_section: float
    for_the_start: float
    in_turns: bool
    """Whether the inner scorer counts in turns."""


class RegionScorer(Scorer):
    def __init__(self, make_inner: ScorerFactory, credits: Credits, decision: DecisionContext) -> None:
        self._inner, self._credits = make_inner(decision), credits
        self._head = decision.evaluator.graph.arcs.head
        self._lead = np.minimum(credits.atlas.richness, _RICHEST) - 1

    def __getattr__(self, name: str) -> Any:
        """What the inner scorer has worked out of the position holds for this one too."""
        return getattr(self._inner, name)

    def score_params(self) -> ScoreParams:
        return self._inner.score_params()

    def network_stats(self, batch: TourBatch) -> NetworkStats:
        return self._inner.network_stats(batch)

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
            credit[tour] = self._for_track(paths.sections[tour, : paths.stop_needs[tour, first[tour]]])
            credit[tour] += self._for_start(batch.hauls.stop_city[batch.tours[tour, 0]])
        unit = max(self.turn_worth, _LEAST_TURN_WORTH) if self._credits.in_turns else 1
        return scores._replace(worth=scores.worth + credit / unit)

    def remarks(self, plan: Plan) -> tuple[str, ...]:
        atlas, remarks = self._credits.atlas, list(self._inner.remarks(plan))
        if self.decision.view.me.at is None:
            start = plan.stops[0].city
            remarks.append(f"{self._for_start(start):+.1f} for a start in {atlas.names[self._region_of(start)]}")
        if len(sections := plan.sections[: plan.stops[plan.first_delivery].after_sections]):
            counts = Counter(atlas.labels[self._head[sections]].tolist()).most_common(_REGIONS_NAMED)
            where = ", ".join(f"{count} in {atlas.names[region]}" for region, count in counts)
            remarks.append(f"{self._for_track(sections):+.1f} for the regions of its next sections: {where}")
        return tuple(remarks)

    def _for_track(self, sections: Ints) -> float:
        """It fades as the goal nears, and with it the trade that is still to come."""
        leads = self._lead[self._credits.atlas.labels[self._head[sections]]]
        return self._credits.for_a_section * self.left * float(leads.sum())

    def _for_start(self, city: int) -> float:
        if self.decision.view.me.at is not None:
            return 0
        return self._credits.for_the_start * float(self._lead[self._region_of(city)] - self._usual_start())

    def _usual_start(self) -> float:
        """Every city is in richer land than most. That must not make any start look better than a new hand."""
        return float(self._lead[self._credits.atlas.labels[self.decision.evaluator.graph.arcs.centre]].mean())

    def _region_of(self, city: int) -> int:
        return int(self._credits.atlas.labels[self.decision.evaluator.graph.arcs.centre[city]])
