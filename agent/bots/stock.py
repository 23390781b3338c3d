"""The stock planners, from the weakest to the strongest. `agent.papers` has the others."""

from agent.parts.choosers import LookingAhead, OneCardAtATime, Tours
from agent.parts.knowledge import LearnedValue, SparesByPayout, SparesByPlace
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar, WaryAStar


class Greedy(PlanningBot):
    """Serves one card at a time."""

    parts = (AStar(), OneCardAtATime())


class Plain(PlanningBot):
    """Plans tours of up to three cards by a formula, discards poor hands and builds just in time."""

    parts = (AStar(), SparesByPayout(), Tours())


class Swift(PlanningBot):
    """Scores its tours by a value learned in self-play."""

    parts = (WaryAStar(), LearnedValue(), SparesByPlace(), Tours())


class Champion(PlanningBot):
    """Plays as `swift` does, but settles close decisions by rollouts on sampled cards."""

    parts = (WaryAStar(), LearnedValue(), SparesByPlace(), LookingAhead())
