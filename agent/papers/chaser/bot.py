"""The part `chaser`, and the bot of that name."""

from agent.bots.stock import Swift
from agent.papers.chaser.chaser import Chaser, ChaseSettings
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot


class Chasing(ChaseSettings, Part, frozen=True):
    """Sends spare track after a rival's railhead, and cuts it off."""

    seam = "chooser"
    layer = True

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = Chaser(assembly.chooser, self, assembly.rng)


class ChaserBot(PlanningBot):
    """Plays as `swift` does, and hunts its rivals' railheads by moving-target search."""

    parts = (*Swift.parts, Chasing())
