"""The learned selector: a small decision tree that picks the heuristic for each search."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import Network
from crayonrails.hexgrid import hex_distance

FEATURES = ("built_share", "earlier_legs", "steered", "distance", "network_size", "gap", "rivals_nearby")
"""The attributes of `LegFeatures` that a tree may test."""
_NEARBY = 4


@dataclass(slots=True)
class LegFeatures:
    """One leg of a tour. Some features cost more than the search, so they are computed only if a tree tests them."""

    network: Network
    stop: int
    """The index in the tour of the stop that the leg leads to."""
    start: int
    city: int
    built_share: float
    """The share of all mileposts that have anyone's track."""
    earlier_legs: int
    """The number of legs before this one. Their track is free to it, which the distance tables do not know."""
    steered: bool

    @property
    def distance(self) -> int:
        graph = self.network.graph
        return hex_distance(graph.mileposts[self.start], graph.cities[self.city].at)

    @property
    def network_size(self) -> int:
        return int(np.count_nonzero(self.network.own_nodes))

    @property
    def gap(self) -> int:
        """The hex distance from the player's own track to the goal."""
        return int(self.network.graph.hex_distances(self.city)[self.network.own_nodes].min(initial=self.distance))

    @property
    def rivals_nearby(self) -> int:
        """The number of mileposts near the goal that have rivals' track."""
        return int(np.count_nonzero(self.network.graph.hex_distances(self.city)[self.network.rival_nodes] <= _NEARBY))


def legs_of_tour(network: Network, origin: int, cities: list[int], steer: bool) -> Iterator[LegFeatures]:
    """Yields each leg that needs a search, on a tour from the node `origin`. A city of -1 is padding."""
    arcs, own = network.graph.arcs, network.own_nodes
    built_share = int(np.count_nonzero(own) + np.count_nonzero(network.rival_nodes)) / len(own)
    stops = [stop for stop, city in enumerate(cities) if city >= 0]
    start, here, legs = origin, arcs.site.item(origin), 0
    for stop in stops:
        if (city := cities[stop]) != here:
            yield LegFeatures(network, stop, start, city, built_share, legs, steer and stop != stops[-1])
            legs += 1
        start, here = arcs.centre.item(city), city


class TreeNode(Struct, frozen=True, forbid_unknown_fields=True):
    """A test of one feature. Each side is another node, or the name of a heuristic."""

    feature: str
    threshold: float
    at_most: "TreeNode | str"
    above: "TreeNode | str"

    def __post_init__(self) -> None:
        if self.feature not in FEATURES:
            raise ValueError(f"unknown feature {self.feature!r}")
        for side in (self.at_most, self.above):
            if isinstance(side, str) and side not in PORTFOLIO:
                raise ValueError(f"unknown heuristic {side!r}")

    def pick(self, leg: LegFeatures) -> str:
        side = self.at_most if getattr(leg, self.feature) <= self.threshold else self.above
        return side if isinstance(side, str) else side.pick(leg)
