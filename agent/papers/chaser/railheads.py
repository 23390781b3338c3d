"""The target and the ground of a chase on the board."""

from typing import NamedTuple

import numpy as np

from agent.core.astar import OPEN, OWN
from agent.routing.network import Network
from crayonrails.events import Built
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.view import View


class Railhead(NamedTuple):
    """The end of the line that a rival built last."""

    at: Milepost
    behind: Milepost

    @classmethod
    def of(cls, built: Built) -> "Railhead":
        return cls(built.path[-1], built.path[-2])

    def is_advancing(self, view: View, seat: int) -> bool:
        """A line that ends in a city, at a ferry or on the rival's other track has arrived."""
        is_loose_end = view.track.sections_at[seat].get(self.at) == 1 and self.at not in view.board.stations
        return is_loose_end and not view.position.players[seat].resigned


class OpenCountry:
    """A `Space` of nodes. It keeps out of cities and off ferries' ends, and so takes none of their room (R29, R30)."""

    def __init__(self, network: Network, dearest: int) -> None:
        self._network, self._graph, self._dearest = network, network.graph, dearest
        self.barred = np.zeros(len(self._graph.tail), bool)
        """By arc: an event forbids building it, or the player's own plan needs it."""

    def neighbours(self, place: int) -> list[int]:
        board, way = self._graph.arcs, self._network.costs.owner
        return [
            int(board.head[arc])
            for arc in range(board.first[place], board.first[place + 1])
            if board.site[board.head[arc]] < 0 and (way[arc] == OWN or self._may_build(arc))
        ]

    def distance(self, a: int, b: int) -> int:
        return hex_distance(self._graph.mileposts[a], self._graph.mileposts[b])

    def price(self, a: int, b: int) -> int:
        """Of a step between neighbours: nothing on own track."""
        arc = self._graph.land_arc(self._graph.mileposts[a], self._graph.mileposts[b])
        return 0 if self._network.costs.owner[arc] == OWN else int(self._graph.arcs.price[arc])

    def _may_build(self, arc: int) -> bool:
        is_free = self._network.costs.owner[arc] == OPEN and not self.barred[arc]
        return bool(is_free and self._graph.arcs.price[arc] <= self._dearest)
