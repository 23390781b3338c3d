"""A model of what the next card will ask for, which takes the board's own cards as a sample."""

from functools import lru_cache

import numpy as np

from agent.core.features import BONUS, STEP_WORTH, DemandArrays
from agent.core.hand import goods_of
from agent.core.landmarks import landmarks_of
from crayonrails.graph.arrays import Graph, Ints

_MAX_CARDS = 150
_MAX_SOURCES = 3
_LASTING_SHARE = 0.3
"""The weight of a spare load's worth for later cards, which may be drawn anywhere."""


class DemandModel:
    def __init__(self, graph: Graph) -> None:
        board, landmarks = graph.board, landmarks_of(graph)
        self.good_index = goods_of(graph).index
        landmark = {city.name: int(landmarks.landmark_of[index]) for index, city in enumerate(graph.cities)}
        cards = board.file.cards[:: len(board.file.cards) // (_MAX_CARDS + 1) + 1]
        hauls: list[tuple[int, int, int, int]] = []
        ends, nearest = [], []
        for card in cards:
            for demand in card:
                end = landmark[demand.city]
                starts = sorted({landmark[city.name] for city in board.sources[demand.good]})
                starts.sort(key=landmarks.steps[:, end].__getitem__)
                nearest.append(len(hauls))
                hauls += [(start, end, self.good_index[demand.good], demand.payout) for start in starts[:_MAX_SOURCES]]
            ends.append(len(hauls))
        source, destination, good, payout = np.array(hauls, np.int32).T.copy()
        length, to_demands = landmarks.steps[source, destination], landmarks.steps[:, destination[nearest]]
        centrality = to_demands.mean(axis=1)
        self.mean_payout = float(payout[nearest].mean())
        self.mean_steps = max(float(centrality[destination[nearest]].mean()), 1.0)
        self.pay_per_step = self.mean_payout / max(float(length[nearest].mean()), 1.0)

        # Each demand's worth from each landmark if its load must be fetched, and what having the load aboard adds.
        fetched = np.maximum(payout + BONUS - STEP_WORTH * (landmarks.steps[:, source] + length), 0)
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
            steps=np.vstack((landmarks.steps, np.zeros(len(landmarks.steps)))),
            landmark_of=landmarks.landmark_of,
            centrality=np.append(centrality, self.mean_steps),
            load_worth=by_good[landmarks.landmark_of] + _LASTING_SHARE * by_good.mean(axis=0),
            goods_ahead=self._goods_ahead(graph),
            in_city=(graph.arcs.site >= 0) & (graph.arcs.site < len(graph.cities)),
        )

    def _goods_ahead(self, graph: Graph) -> Ints:
        # The extra row serves the site -1, which is any other milepost.
        by_site = np.full((len(graph.sites) + 1, max(len(city.goods) for city in graph.cities)), -1, np.int32)
        for index, city in enumerate(graph.cities):
            by_site[index, : len(city.goods)] = [self.good_index[good] for good in city.goods]
        return by_site[graph.arcs.site[graph.arcs.head]]


demand_model_of = lru_cache(maxsize=8)(DemandModel)
