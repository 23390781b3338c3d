"""The part `by-phase`, and the bot `classic`."""

from agent.models.store import load_weights
from agent.papers.classic.chooser import PhasedChooser, Phases
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import SelectingAStar
from agent.tours.evaluator import TourEvaluator


class ByPhase(Part, frozen=True):
    """Serves each card's best demand by weights that change with the phase of the game."""

    seam = "chooser"
    phases: Phases | None = None
    """None for the learned weights."""

    def warm_up(self) -> None:
        load_weights("phases", Phases)

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = PhasedChooser(TourEvaluator(assembly.router), self.phases or load_weights("phases", Phases))


class Classic(PlanningBot):
    """Learns which heuristic to search with, and which city to go to in each phase of the game."""

    parts = (SelectingAStar(), ByPhase())
