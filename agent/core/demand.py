"""What the cards still to come are likely to ask, judged by the board's own cards."""

from functools import lru_cache

import numpy as np

from agent.core.features import BONUS, STEP_WORTH, DemandArrays
from agent.core.landmarks import landmarks_of
from crayonrails.graph.arrays import Graph, Ints

_MOST_CARDS = 150
_MOST_SOURCES = 3
_LASTING_SHARE = 0.3
"""A spare load may stay aboard for later cards too, which are drawn who knows where."""


class DemandModel:
    def __init__(self, graph: Graph) -> None:
        board, reach = graph.board, landmarks_of(graph)
        self.good_index = {good: index for index, good in enumerate(board.file.chips)}
        landmark = {city.name: int(reach.landmark_of[index]) for index, city in enumerate(graph.cities)}
        cards = board.file.cards[:: len(board.file.cards) // (_MOST_CARDS + 1) + 1]
        hauls: list[tuple[int, int, int, int]] = []
        ends, nearest = [], []
        for card in cards:
            for demand in card:
                end = landmark[demand.city]
                starts = sorted({landmark[city.name] for city in board.sources[demand.good]})
                starts.sort(key=reach.steps[:, end].__getitem__)
                nearest.append(len(hauls))
                hauls += [(start, end, self.good_index[demand.good], demand.payout) for start in starts[:_MOST_SOURCES]]
            ends.append(len(hauls))
        source, destination, good, payout = np.array(hauls, np.int32).T.copy()
        length, to_demands = reach.steps[source, destination], reach.steps[:, destination[nearest]]
        centrality = to_demands.mean(axis=1)
        self.mean_payout = float(payout[nearest].mean())
        self.mean_steps = max(float(centrality[destination[nearest]].mean()), 1.0)
        self.pay_per_step = self.mean_payout / max(float(length[nearest].mean()), 1.0)

        # By landmark and demand: its worth if the load has to be fetched, and what having it aboard adds.
        fetched = np.maximum(payout + BONUS - STEP_WORTH * (reach.steps[:, source] + length), 0)
        fetched = np.maximum.reduceat(fetched, nearest, axis=1)
        self.usual_prospect = float(fetched.reshape(len(fetched), len(cards), -1).max(axis=2).mean())
        added = np.maximum(payout[nearest] + BONUS - STEP_WORTH * to_demands - fetched, 0)
        by_good = added @ (good[nearest, None] == np.arange(len(self.good_index))) / len(cards)
        self.arrays = DemandArrays(
            ends=np.array(ends, np.int32),
            source=source,
            destination=destination,
            good=good,
            payout=payout.astype(float),
            steps=np.vstack((reach.steps, np.zeros(len(reach.steps)))),
            landmark_of=reach.landmark_of,
            centrality=np.append(centrality, self.mean_steps),
            load_worth=by_good[reach.landmark_of] + _LASTING_SHARE * by_good.mean(axis=0),
            goods_ahead=self._goods_ahead(graph),
        )

    def _goods_ahead(self, graph: Graph) -> Ints:
        """The last row serves the mileposts that are no site."""
        by_site = np.full((len(graph.sites) + 1, max(len(city.goods) for city in graph.cities)), -1, np.int32)
        for index, city in enumerate(graph.cities):
            by_site[index, : len(city.goods)] = [self.good_index[good] for good in city.goods]
        return by_site[graph.arcs.site[graph.arcs.head]]


demand_model_of = lru_cache(maxsize=8)(DemandModel)
