"""The shared search, and which processes pay for numba."""

import subprocess
import sys
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from crayonrails.graph import dijkstra
from crayonrails.graph.arrays import Graph
from tests.staging import STRAIT, tiny_board


@pytest.fixture(scope="module")
def graph():
    return Graph(tiny_board(ferries=(STRAIT,)))


def random_weights(graph, seed, choices):
    """Equal in both directions. A ferry's arcs to rent are closed."""
    weight = np.random.default_rng(seed).choice(choices, len(graph.tail))
    return np.where(graph.rental, np.inf, weight[np.minimum(graph.arcs.twin, np.arange(len(weight)))])


def open_arcs(graph, weight):
    return {graph.ends(arc): weight[arc] for arc in np.flatnonzero(weight < np.inf)}


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_agrees_with_networkx_and_with_the_interpreter(graph, seed):
    weight, sources = random_weights(graph, seed, [0, 1, 1, 2.5, np.inf, np.inf]), [3, 90]
    dijkstra.warm_up()
    tree = dijkstra.dijkstra(graph.arcs.first, graph.arcs.head, weight, sources)

    oracle = nx.DiGraph([(*ends, {"weight": each}) for ends, each in open_arcs(graph, weight).items()])
    distances = nx.multi_source_dijkstra_path_length(oracle, [graph.mileposts[node] for node in sources])
    assert tree.distance.tolist() == [distances.get(at, np.inf) for at in graph.mileposts]

    interpreted = [np.full_like(each, fill) for each, fill in zip(tree, (np.inf, -1, -1), strict=True)]
    dijkstra._search(*map(memoryview, (graph.arcs.first, graph.arcs.head, weight, np.array(sources), *interpreted)))
    assert all(map(np.array_equal, tree, interpreted))


@pytest.mark.parametrize("seed", range(4))
def test_a_run_is_the_lightest_that_reverses_only_at_stations(graph, seed):
    weight = random_weights(graph, seed, [1, 2, np.inf, np.inf, np.inf])
    arcs, stations = open_arcs(graph, weight), graph.board.stations
    oracle = nx.line_graph(nx.DiGraph(list(arcs)))
    oracle.remove_edges_from([(a, b) for a, b in oracle.edges if a[0] == b[1] and a[1] not in stations])
    came_from, at = max(oracle, key=oracle.out_degree)
    lengths = nx.single_source_dijkstra_path_length(oracle, (came_from, at), weight=lambda _, arc, __: arcs[arc])
    for goal in set(graph.mileposts) - {at}:
        path = dijkstra.lightest_run(graph, weight, came_from, at, [goal])
        lightest = min((length for (_, end), length in lengths.items() if end == goal), default=None)
        assert (path and sum(map(arcs.get, pairwise(path)))) == lightest
        assert not path or nx.is_path(oracle, list(pairwise((came_from, *path))))


def assert_runs(script, folder):
    result = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_commands_that_search_little_or_not_at_all_do_not_import_numba(tmp_path):
    script = """
import sys, run_agent
for command in (
    "rules",
    "match --bots random,random --rule turn_limit=4 --log game.jsonl",  # It hosts a server too.
    "replay game.jsonl --verify",
    "replay game.jsonl --html game.html",
    "arena --bots random,random --games 2 --workers 0 --rule turn_limit=4",
    "map --list",
    "map simple --check",
    "map generated:1:24x24 --svg board.svg",
):
    run_agent.root.main(command.split(), standalone_mode=False)
    assert "numba" not in sys.modules, command
"""
    assert_runs(script, tmp_path)


def test_a_process_that_keeps_routing_switches_to_the_kernel_and_gets_the_same_routes(tmp_path):
    script = """
import sys
from crayonrails import View, load_board
from crayonrails.referee.game import Game, new_deck
board = load_board()
game = Game(board, 1, new_deck(board, 0))
route = lambda: View(board, game.position, game.track, 0).route("Tampa", "Seattle")
first = route()
assert "numba" not in sys.modules
assert {route() for _ in range(200)} == {first}
assert "numba" in sys.modules
"""
    assert_runs(script, tmp_path)
