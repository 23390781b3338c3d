"""The part and the bot `hpa`."""

from functools import cache
from typing import Annotated, Literal

from msgspec import Meta

from agent.papers.hpa.clusters import clusters_of
from agent.papers.hpa.router import HpaRouter
from agent.parts.choosers import Tours
from agent.parts.knowledge import LearnedValue, SparesByPlace
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.routing.network import EdgeWeights, Network
from agent.tours.warmup import load_router
from crayonrails.graph.arrays import Graph


class HpaStar(Part, frozen=True):
    """Routes by HPA*: searches between the entrances of clusters, then refines and smooths the path."""

    seam = "router"
    cluster_side: Annotated[int, Meta(ge=2, le=100)] = 10
    levels: Annotated[int, Meta(ge=1, le=6)] = 2
    entrance_width: Annotated[int, Meta(ge=1, le=100)] = 5
    """A wider opening in a border counts as several entrances."""
    smoothing: Annotated[int, Meta(ge=0, le=100)] = 12
    """The most steps that smoothing may replace with one straight line."""
    heuristic: Literal["table", "hex"] = "table"
    weights: EdgeWeights = EdgeWeights()

    def warm_up(self) -> None:
        _load_kernels()

    def router(self, graph: Graph) -> HpaRouter:
        clusters = clusters_of(graph, self.cluster_side, self.levels, self.entrance_width)
        return HpaRouter(Network(graph, self.weights), clusters, self.smoothing, self.heuristic == "table")

    def fit(self, assembly: Assembly) -> None:
        assembly.router = self.router(assembly.graph)


@cache
def _load_kernels() -> None:
    load_router(HpaStar(cluster_side=2).router)


class Hpa(PlanningBot):
    """Plans as `swift` does, and routes by HPA*."""

    parts = (HpaStar(), LearnedValue(), SparesByPlace(), Tours())
