"""The ways to serve the demands in hand, as the arrays of `agent.core.hand`."""

import numpy as np

from agent.core.enumeration import MAX_STOPS
from agent.core.hand import LOADED, HandArrays, goods_of, hand_arrays, list_hauls
from agent.routing.network import Network
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.view import View


class Hauls:
    def __init__(self, graph: Graph, view: View) -> None:
        goods, chips = goods_of(graph), view.position.chips
        self.hand, self.goods = view.hand, goods.names
        self.stock = np.array([(chips[good], 0) for good in goods.names], np.int32)
        for good in view.me.loads:
            self.stock[goods.index[good], LOADED] += 1
        self._node = graph.node[view.me.at] if view.me.at else -1
        listed = list_hauls(graph.arcs, goods.sources, goods.encode(view.hand), self.stock, self._node)
        self.rows, self.stop_city, self.stop_payout = listed

    def one_at_a_time(self) -> Ints:
        """Returns a tour for each haul by itself."""
        tours = np.full((len(self.rows), MAX_STOPS), -1, np.int32)
        tours[:, :2] = np.arange(2 * len(self.rows)).reshape(-1, 2)
        return tours

    def with_distances(self, network: Network, origins: list[int]) -> HandArrays:
        table = network.distances.rows_for(set(self.stop_city.tolist()) - {-1})
        listed, starts = (self.rows, self.stop_city, self.stop_payout), np.array(origins, np.int32)
        return hand_arrays(network.graph.arcs.centre, table, listed, self.stock, starts, self._node >= 0)
