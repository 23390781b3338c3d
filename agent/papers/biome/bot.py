"""The part `biomes`, and the bot `biome`."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from agent.bots.stock import Plain
from agent.papers.biome.atlas import atlas_of
from agent.papers.biome.clustering import Recipe
from agent.papers.biome.scoring import Credits, RegionScorer
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot


class Biomes(Recipe, Part, frozen=True):
    """Values track and the start by the richness of their regions, on top of the formula or the learned value."""

    seam = "knowledge"
    layer = True
    track_credit: Annotated[float, Meta(ge=0, le=100)] = 0.4
    start_credit: Annotated[float, Meta(ge=0, le=1000)] = 6.0

    def fit(self, assembly: Assembly) -> None:
        atlas = atlas_of(assembly.board, Recipe(self.method, self.regions, self.neighbours, self.radius))
        credits = Credits(atlas, self.track_credit, self.start_credit, assembly.scores_turns)
        assembly.make_scorer = partial(RegionScorer, assembly.make_scorer, credits)


class Biome(PlanningBot):
    """Plans tours by the formula, and leans towards the board's rich regions."""

    parts = (*Plain.parts, Biomes())
