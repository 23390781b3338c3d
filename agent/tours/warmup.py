"""Compiles the kernels, or loads them from the cache, by planning once on a toy board."""

from collections.abc import Callable
from functools import cache, partial

from agent.core.value import DenseLayer, ValueNetwork, ValueWeights
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from agent.tours.evaluator import TourEvaluator
from agent.tours.planner import TourPlanner
from agent.tours.settings import TourSettings
from agent.tours.value_scorer import ValueScorer
from crayonrails.board import Board
from crayonrails.boardfile import BoardFile, City, Demand
from crayonrails.graph.arrays import Graph
from crayonrails.graph.jit import announcing_compilation
from crayonrails.referee.game import Game, new_deck
from crayonrails.view import View

TOY_VALUE = ValueNetwork(ValueWeights(("cash",), [0], [1], [DenseLayer([[0]], [0])], [0]))


@cache
def load_kernels() -> None:
    load_router(lambda graph: Router(Network(graph, EdgeWeights())))


def load_router(make_router: Callable[[Graph], Router]) -> tuple[TourPlanner, View]:
    """Returns the planner and the view that it used."""
    demand = Demand("Coal", "East", 10)
    board = Board(
        BoardFile(
            format=1,
            name="toy",
            rules={"majors_to_win": 2},
            terrain=("." * 8,) * 3,
            cities=(City("West", (1, 1), "major", ("Coal",)), City("East", (6, 1), "major")),
            chips={"Coal": 1},
            cards=((demand, demand, demand),) * 3,
        )
    )
    game = Game(board, 1, new_deck(board, 0))
    view = View(board, game.position, game.track, 0)
    with announcing_compilation():
        evaluator = TourEvaluator(make_router(Graph(board)))
        planner = TourPlanner(evaluator, TourSettings(), partial(ValueScorer, TOY_VALUE))
        planner.choose_tour(view)
        evaluator.sections_to_join(view)
    return planner, view
