"""How far a player has come: what the network reaches, and what is still to be earned."""

import numpy as np

from agent.compiling import Ints
from agent.knowledge.reach import reach_of
from agent.routing.network import Network
from crayonrails.view import View


class Footing:
    """Prices are estimates, made on an empty board."""

    def __init__(self, network: Network, view: View) -> None:
        self._graph = graph = network.graph
        self.reach = reach_of(graph)
        root = self.reach.from_nodes(graph.arcs.centre[graph.majors[:1]])
        own = np.flatnonzero(network.own_nodes)
        self.has_track = bool(len(own))
        self.near = self.reach.from_nodes(own) if len(own) else root
        """The price of track to each landmark, from the first major until there is track. The majors come first."""
        self.joining = self.reach.joining(self.near)
        rules = view.board.rules
        self.to_earn = view.position.cash_to_win - view.me.cash + view.me.debt
        self._at_start = max(rules.cash_to_win - rules.start_cash + self.reach.joining(root), 1)

    @property
    def progress(self) -> float:
        """The share of the goal's cash and line that has been gained."""
        return 1 - self.share_of_goal(self.to_earn + self.joining)

    def share_of_goal(self, millions: int) -> float:
        return min(max(millions / self._at_start, 0.0), 1.0)

    def near_after(self, sections: Ints) -> Ints:
        """`near`, once these stand too."""
        if not len(sections):
            return self.near
        added = self.reach.from_nodes(np.concatenate((self._graph.tail[sections], self._graph.arcs.head[sections])))
        return np.minimum(self.near, added) if self.has_track else added
