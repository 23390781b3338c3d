"""The routers built on the modified A*."""

from agent.models.store import load_weights
from agent.parts.part import Assembly, Part
from agent.routing.network import EdgeWeights, Network, WaryEdgeWeights
from agent.routing.router import Router
from agent.routing.selector import TreeNode


class AStar(Part, frozen=True):
    """Searches with the distance tables as its heuristic. The route is the lightest unless it rents track."""

    seam = "router"
    weights: EdgeWeights = EdgeWeights()

    def fit(self, assembly: Assembly) -> None:
        assembly.router = Router(Network(assembly.graph, self.weights))


class WaryAStar(AStar, frozen=True):
    """Counts rent at more than its face value."""

    weights: WaryEdgeWeights = WaryEdgeWeights()


class SelectingAStar(AStar, frozen=True):
    """Picks each search's heuristic by the learned selector."""

    def warm_up(self) -> None:
        load_weights("selector", TreeNode)

    def fit(self, assembly: Assembly) -> None:
        assembly.router = Router(Network(assembly.graph, self.weights), load_weights("selector", TreeNode))
