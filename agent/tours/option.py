"""One of the things among which a tour planner chooses."""

from typing import NamedTuple

from agent.compiling import Floats
from agent.tours.plan import Plan


class Option(NamedTuple):
    """A tour, or with a poor plan the discard."""

    score: float
    plan: Plan
    gain: int = 0
    features: Floats | None = None
