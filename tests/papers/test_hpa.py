import random

import numpy as np
import pytest

from agent.papers.hpa.abstract_graph import LEVEL, TAIL, AbstractGraph
from agent.papers.hpa.clusters import Clusters
from agent.routing.leg_router import arc_weights
from agent.routing.network import EdgeWeights, Network
from crayonrails import load_board
from crayonrails.graph.arrays import Graph
from tests.agent.oracle import late_view
from tests.agent.seats import view_of
from tests.staging import edges_east_of, lay, staged, terrain, tiny_board


def costs_in(graph, view=None):
    network = Network(graph, EdgeWeights())
    if view:
        network.sync(view)
    return arc_weights(graph, network.costs)


def built(clusters, costs):
    abstract = AbstractGraph(clusters, EdgeWeights().step)
    abstract.repair(costs)
    return abstract


def weights_found(abstract, graph):
    rng, weight, found = random.Random(0), abstract.arrays.weight, []
    for _ in range(60):
        steps = abstract.search(weight, rng.randrange(len(graph.mileposts)), rng.choice(graph.majors))
        found.append(None if steps is None else weight[list(abstract.refine(steps))].sum())
    return found


def intra_edges(abstract):
    arrays = abstract.arrays
    return {
        tuple(row)
        for level in range(1, len(arrays.edge_range))
        for begin, end in arrays.edge_range[level, arrays.node_level >= level]
        for row in arrays.intra_edges[begin:end].tolist()
    }


def test_each_level_joins_four_clusters_of_the_one_below():
    clusters = Clusters(Graph(tiny_board()), 4, 3, 4)
    assert [len(set(level)) for level in clusters.of.tolist()] == [16 * 11, 4 * 3, 2 * 2, 1]


@pytest.mark.parametrize(("walled_rows", "width", "entrances"), [((), 11, 1), ((), 4, 3), ((4, 5), 11, 2)])
def test_an_entrance_is_an_unbroken_stretch_of_a_border_up_to_a_width(walled_rows, width, entrances):
    sea = {(col, row): " " for col in (10, 11) for row in walled_rows}
    assert len(Clusters(Graph(tiny_board(terrain=terrain(sea))), 11, 1, width).entrances) == entrances


def test_a_barrier_leaves_no_entrance_but_its_gap():
    gap, *wall = edges_east_of(10)
    graph = Graph(tiny_board(barriers=tuple(wall)))
    transitions = Clusters(graph, 11, 1, 5).transitions(costs_in(graph))
    assert {graph.ends(arc) for arc in np.flatnonzero(transitions)} == {gap, gap[::-1]}


def test_own_track_is_a_transition_and_a_rivals_is_not():
    game = staged()
    graph = Graph(game.board)
    clusters = Clusters(graph, 11, 1, 11)
    (usual, _) = np.flatnonzero(clusters.transitions(costs_in(graph)))
    lay(game, 0, (9, 9), (12, 9))
    lay(game, 0, (9, 7), (12, 7))
    lay(game, 1, *graph.ends(usual))
    chosen = clusters.transitions(costs_in(graph, view_of(game, 0)))
    assert not chosen[usual]
    assert chosen[[graph.land_arc((10, row), (11, row)) for row in (7, 9)]].all()


def test_more_levels_find_the_same_weights_with_fewer_steps():
    view = late_view("generated:1", 25)
    graph = Graph(view.board)
    flat, deep = (built(Clusters(graph, 5, levels, 3), costs_in(graph, view)) for levels in (1, 3))
    assert weights_found(deep, graph) == weights_found(flat, graph)
    far = int(graph.hex_distances(graph.majors[-1]).argmax()), graph.majors[-1]
    assert len(deep.search(deep.arrays.weight, *far)) < len(flat.search(flat.arrays.weight, *far))


def test_a_path_is_refined_only_as_far_as_it_is_read():
    graph = Graph(load_board("north-america"))
    abstract = built(Clusters(graph, 6, 2, 3), costs_in(graph))
    steps = abstract.search(
        abstract.arrays.weight, graph.node[graph.board.cities["Seattle"].at], graph.city_index["Miami"]
    )
    assert not abstract.refined
    arcs = abstract.refine(steps)
    start = [next(arcs) for _ in range(15)]
    early = len(abstract.refined)
    whole = [*start, *arcs]
    assert 0 < 2 * early < len(abstract.refined)
    searched = abstract.expanded
    assert list(abstract.refine(steps)) == whole
    assert abstract.expanded == searched


def test_only_the_touched_clusters_are_repaired():
    game = staged()
    graph = Graph(game.board)
    clusters = Clusters(graph, 4, 2, 4)
    abstract = built(clusters, costs_in(graph))
    before = intra_edges(abstract)
    assert abstract.repair(costs_in(graph)) == 0
    lay(game, 0, (8, 5), (11, 5))
    assert abstract.repair(costs_in(graph, view_of(game, 0))) == 2
    changed = before ^ intra_edges(abstract)
    assert changed
    assert all(clusters.of[row[LEVEL], row[TAIL]] == clusters.of[row[LEVEL], graph.node[8, 5]] for row in changed)


def test_repairs_come_to_the_same_graph_as_building_afresh():
    graph = Graph(late_view("generated:1", 25).board)
    clusters = Clusters(graph, 6, 3, 3)
    abstract = built(clusters, costs_in(graph))
    for rounds in (5, 25, 5):  # Going back removes track, as a flood does.
        costs = costs_in(graph, late_view("generated:1", rounds))
        abstract.repair(costs)
        fresh = built(clusters, costs)
        assert intra_edges(abstract) == intra_edges(fresh)
        assert weights_found(abstract, graph) == weights_found(fresh, graph)


def test_a_board_of_one_cluster_is_searched_directly():
    graph = Graph(tiny_board())
    abstract = built(Clusters(graph, 100, 2, 5), costs_in(graph))
    assert len(abstract.search(abstract.arrays.weight, graph.node[3, 2], graph.city_index["Midway"])) == 4
