"""Which goods are worth carrying in spare room, in case the next card asks for them."""

from collections import Counter
from collections.abc import Sequence

from agent.core.demand import demand_model_of
from crayonrails.board import Board
from crayonrails.graph.arrays import Graph

_DUPLICATE_SHARE = 0.3


class SpareLoads:
    """Ranks goods by their total payout in the board's own cards."""

    def __init__(self, board: Board) -> None:
        self._payouts: Counter[str] = Counter()
        for card in board.file.cards:
            for demand in card:
                self._payouts[demand.good] += demand.payout

    def worth(self, good: str, beside: Sequence[str], drawn_at: int) -> float:
        """The worth of a load of `good` beside the loads `beside`, if the next card is drawn in that city."""
        return self._worth_alone(good, drawn_at) * _DUPLICATE_SHARE ** beside.count(good)

    def _worth_alone(self, good: str, drawn_at: int) -> float:
        return self._payouts[good]


class SpareLoadsByPlace(SpareLoads):
    """Ranks goods by what having them aboard saves in the city where the next card will be drawn."""

    def __init__(self, graph: Graph) -> None:
        model = demand_model_of(graph)
        self._good_index = model.good_index
        self._worth: list[list[float]] = model.arrays.load_worth.tolist()

    def _worth_alone(self, good: str, drawn_at: int) -> float:
        return self._worth[drawn_at][self._good_index[good]]
