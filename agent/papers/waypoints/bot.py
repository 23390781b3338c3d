"""The part and the bot `waypoints`."""

from functools import cache
from typing import Annotated

from msgspec import Meta

from agent.papers.waypoints.router import WaypointRouter
from agent.papers.waypoints.visibility import visibility_graph_of
from agent.parts.choosers import Tours
from agent.parts.knowledge import LearnedValue, SparesByPlace
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.routing.network import EdgeWeights, Network
from agent.tours.warmup import load_router
from crayonrails.graph.arrays import Graph


class PointsOfVisibility(Part, frozen=True):
    """Routes along straight lines between waypoints, and explains a route by the regions that it crosses."""

    seam = "router"
    spacing: Annotated[int, Meta(ge=1, le=20)] = 2
    """The minimum number of steps between waypoints."""
    sight: Annotated[int, Meta(ge=1, le=20)] = 7
    """The length of the longest link."""
    smoothing: Annotated[int, Meta(ge=0, le=100)] = 12
    """The most steps that smoothing may replace with one straight line."""
    weights: EdgeWeights = EdgeWeights()

    def warm_up(self) -> None:
        _load_kernels()

    def router(self, graph: Graph) -> WaypointRouter:
        visibility = visibility_graph_of(graph, self.spacing, self.sight)
        return WaypointRouter(Network(graph, self.weights), visibility, self.smoothing)

    def fit(self, assembly: Assembly) -> None:
        assembly.router = self.router(assembly.graph)


@cache
def _load_kernels() -> None:
    load_router(PointsOfVisibility().router)


class Waypoints(PlanningBot):
    """Plans as `swift` does, and routes by points of visibility."""

    parts = (PointsOfVisibility(), LearnedValue(), SparesByPlace(), Tours())
