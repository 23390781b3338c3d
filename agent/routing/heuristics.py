"""The portfolio of heuristics for the modified A*."""

from typing import NamedTuple

from agent.core import astar
from agent.routing.network import WEIGHT_OF_A_MILLION, Network


class Heuristic(NamedTuple):
    formula: int
    factor: float = 1.0

    @property
    def reads_table(self) -> bool:
        return self.formula in (astar.TABLE, astar.JUNCTION)

    def scale(self, network: Network) -> float:
        """The factor that turns the formula's result into a weight."""
        if self.reads_table:
            return self.factor
        if self.formula == astar.HEX:
            # Own track is free, so a step is all that is sure to be paid.
            return self.factor * network.weights.step * network.graph.steps_per_hex
        return self.factor * (network.weights.step + WEIGHT_OF_A_MILLION)


PORTFOLIO = {
    "none": Heuristic(astar.NO_HEURISTIC),
    "hex": Heuristic(astar.HEX),
    "straight-line": Heuristic(astar.STRAIGHT_LINE),
    "manhattan": Heuristic(astar.MANHATTAN),
    "half-manhattan": Heuristic(astar.HALF_MANHATTAN),
    "table×0.9": Heuristic(astar.TABLE, 0.9),
    "table": Heuristic(astar.TABLE),
    "table×1.1": Heuristic(astar.TABLE, 1.1),
    "table×1.25": Heuristic(astar.TABLE, 1.25),
    "table×1.5": Heuristic(astar.TABLE, 1.5),
    "table×2": Heuristic(astar.TABLE, 2.0),
    "junction×0.5": Heuristic(astar.JUNCTION, 0.5),
    "junction×0.75": Heuristic(astar.JUNCTION, 0.75),
    "junction": Heuristic(astar.JUNCTION),
}
"""If nothing is rented or planned, `none`, `hex`, `table×0.9` and `table` find a lightest path.

The others trade accuracy for speed. The tables do not know the track that a tour's earlier legs would build, and
`table×0.9` searches widely enough to find most of it.
"""
