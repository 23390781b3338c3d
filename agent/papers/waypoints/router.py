"""Lays each leg from waypoint to waypoint."""

import numpy as np

from agent.papers.waypoints.regions import regions_of
from agent.papers.waypoints.search import Ways, cheapest_way
from agent.papers.waypoints.telling import tell_route
from agent.papers.waypoints.visibility import Visibility
from agent.routing.leg_router import NO_ARCS, ArcWeights, LegRouter
from agent.routing.network import Network
from crayonrails.graph.arrays import Ints


class WaypointRouter(LegRouter):
    def __init__(self, network: Network, visibility: Visibility, smoothing: int) -> None:
        super().__init__(network, smoothing)
        self.visibility = visibility

    def adapt(self, costs: ArcWeights) -> None:
        board, links = self.network.graph.arcs, self.visibility.links
        self._ways = Ways(
            *(board.first, board.head, board.site, self.visibility.first_link, links.end),
            link_weight=links.weights(costs.weight),
            followed=costs.own | (board.length > 1),
        )

    def propose(self, weight: Ints, start: int, city: int, drafted: Ints) -> Ints | None:
        visibility, followed = self.visibility, self._ways.followed
        sources, costs, views = np.array([start], np.int32), np.zeros(1, np.int32), None
        if not visibility.is_waypoint[start]:
            views = visibility.seen_from(sources)
            sources, costs = np.concatenate((sources, views.end)), np.concatenate((costs, views.weights(weight)))

        planned = np.concatenate((drafted, self.network.graph.arcs.twin[drafted]))
        before = followed[planned]
        followed[planned] = True
        source, steps = cheapest_way(self._ways, weight, sources, costs, city)
        followed[planned] = before
        if source < 0:
            return None
        arcs: list[int] = (views.arcs_of(source - 1) if views and source else NO_ARCS).tolist()
        for step in reversed(steps.tolist()):
            arcs += [step] if step >= 0 else visibility.links.arcs_of(~step).tolist()
        return np.array(arcs, np.int32)

    def describe(self, arcs: Ints) -> tuple[str, ...]:
        return tell_route(regions_of(self.network.graph), arcs)
