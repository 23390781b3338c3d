"""The part `biomes`, and the bot `biome`."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from agent.bots.stock import Plain
from agent.papers.biome.clustering import ClusteringSettings
from agent.papers.biome.regions import board_regions
from agent.papers.biome.scorer import RegionCredits, RegionScorer
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot


class Biomes(ClusteringSettings, Part, frozen=True):
    """Values track and the start by the richness of their regions, on top of the formula or the learned value."""

    seam = "knowledge"
    layer = True
    track_credit: Annotated[float, Meta(ge=0, le=100)] = 0.4
    start_credit: Annotated[float, Meta(ge=0, le=1000)] = 6.0

    def fit(self, assembly: Assembly) -> None:
        settings = ClusteringSettings(self.method, self.regions, self.neighbours, self.radius)
        regions = board_regions(assembly.board, settings)
        credits = RegionCredits(regions, self.track_credit, self.start_credit, assembly.scores_turns)
        assembly.make_scorer = partial(RegionScorer, assembly.make_scorer, credits)


class Biome(PlanningBot):
    """Plays as `plain` does, but prefers the board's rich regions."""

    parts = (*Plain.parts, Biomes())
