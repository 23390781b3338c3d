"""The portfolio of heuristics for the modified A*."""

from typing import NamedTuple

from agent.routing import search
from agent.routing.network import WEIGHT_OF_A_MILLION, Network


class Heuristic(NamedTuple):
    formula: int
    factor: float = 1.0

    @property
    def reads_table(self) -> bool:
        return self.formula in (search.TABLE, search.JUNCTION)

    def scale(self, network: Network) -> float:
        """The weight of one unit of the formula."""
        if self.reads_table:
            return self.factor
        if self.formula == search.HEX:
            # Own track is free, so a step is all that is sure to be paid.
            return self.factor * network.weights.step * network.graph.steps_per_hex
        return self.factor * (network.weights.step + WEIGHT_OF_A_MILLION)


PORTFOLIO = {
    "none": Heuristic(search.NO_HEURISTIC),
    "hex": Heuristic(search.HEX),
    "straight-line": Heuristic(search.STRAIGHT_LINE),
    "manhattan": Heuristic(search.MANHATTAN),
    "half-manhattan": Heuristic(search.HALF_MANHATTAN),
    "table×0.9": Heuristic(search.TABLE, 0.9),
    "table": Heuristic(search.TABLE),
    "table×1.1": Heuristic(search.TABLE, 1.1),
    "table×1.25": Heuristic(search.TABLE, 1.25),
    "table×1.5": Heuristic(search.TABLE, 1.5),
    "table×2": Heuristic(search.TABLE, 2.0),
    "junction×0.5": Heuristic(search.JUNCTION, 0.5),
    "junction×0.75": Heuristic(search.JUNCTION, 0.75),
    "junction": Heuristic(search.JUNCTION),
}
"""With nothing rented or planned, `none`, `hex`, `table×0.9` and `table` find a lightest path.

The tables do not know the track that a tour's earlier legs would build. `table×0.9` searches widely enough to find most
of it. The others trade accuracy for speed.
"""
