"""How far a player has come: what the network reaches, and what is still to be earned."""

import numpy as np

from agent.core.landmarks import landmarks_of
from agent.routing.network import Network
from crayonrails.graph.arrays import Ints
from crayonrails.view import View


class GoalProgress:
    """The prices here are estimates, made as if no rival had track."""

    def __init__(self, network: Network, view: View) -> None:
        self._graph = graph = network.graph
        self.landmarks = landmarks_of(graph)
        root = self.landmarks.from_nodes(graph.arcs.centre[graph.majors[:1]])
        own = np.flatnonzero(network.own_nodes)
        self.has_track = bool(len(own))
        self.cost_to = self.landmarks.from_nodes(own) if len(own) else root
        """The price of track to each landmark, from the first major if there is no track yet. Majors come first."""
        self.joining = self.landmarks.joining(self.cost_to)
        rules = view.board.rules
        self.to_earn = view.position.cash_to_win - view.me.cash + view.me.debt
        self._at_start = max(rules.cash_to_win - rules.start_cash + self.landmarks.joining(root), 1)

    @property
    def fraction_done(self) -> float:
        """The share of the goal, in cash and track, that the player has reached."""
        return 1 - self.share_of_goal(self.to_earn + self.joining)

    def share_of_goal(self, millions: int) -> float:
        return min(max(millions / self._at_start, 0.0), 1.0)

    def cost_to_after(self, sections: Ints) -> Ints:
        """What `cost_to` will be once these sections are built."""
        if not len(sections):
            return self.cost_to
        added = self.landmarks.from_nodes(np.concatenate((self._graph.tail[sections], self._graph.arcs.head[sections])))
        return np.minimum(self.cost_to, added) if self.has_track else added
