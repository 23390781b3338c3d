"""The part and the bot `chaser`."""

from agent.bots.stock import Swift
from agent.papers.chaser.chooser import ChaseChooser, ChaseSettings
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot


class MovingTargetSearch(ChaseSettings, Part, frozen=True):
    """Spends spare money on track that reaches the end of a rival's line and cuts it off."""

    seam = "chooser"
    layer = True

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = ChaseChooser(assembly.chooser, self, assembly.rng)


class Chaser(PlanningBot):
    """Plays as `swift` does, and blocks its rivals by moving-target search."""

    parts = (*Swift.parts, MovingTargetSearch())
