import random
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from agent.core.astar import OPEN
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import EdgeWeights, Network
from crayonrails.events import WashedOut
from crayonrails.graph import distances
from crayonrails.graph.arrays import Graph
from crayonrails.graph.distances import WEIGHT_SHIFT
from tests.agent.oracle import NO_RENT, late_view, router_for, weighted_graph
from tests.agent.seats import view_of
from tests.staging import ALPHA, BETA, GAMMA, HAMLET, lay, staged

BOARDS = ["north-america", "generated:1"]


def mileposts(router, route):
    graph = router.network.graph
    return [graph.ends(route.arcs[0])[0], *(graph.ends(arc)[1] for arc in route.arcs)]


def queries(router, count):
    """Starts from which track may be built, each with two cities."""
    graph, rng = router.network.graph, random.Random(0)
    starts = router.network.costs.anchor.nonzero()[0].tolist()
    return [(rng.choice(starts), *rng.sample(range(len(graph.cities)), 2)) for _ in range(count)]


def distances_to(oracle, view, city):
    return nx.multi_source_dijkstra_path_length(oracle.reverse(copy=False), set(view.board.mileposts_of[city.name]))


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.parametrize("rounds", [0, 30])
def test_admissible_heuristics_match_networkx_and_the_others_give_real_paths(name, rounds):
    view = late_view(name, rounds)
    router, oracle = router_for(view), weighted_graph(view, NO_RENT)
    graph = router.network.graph
    for start, city, _ in queries(router, 20):
        least = distances_to(oracle, view, graph.cities[city]).get(graph.mileposts[start])
        for heuristic in PORTFOLIO:
            route = router.route(start, city, heuristic=heuristic)
            if least is None or not least:
                assert route is None if least is None else not len(route.arcs)
                continue
            path = mileposts(router, route)
            assert (path[0], view.board.city_at[path[-1]]) == (graph.mileposts[start], graph.cities[city])
            assert route.weight == nx.path_weight(oracle, path, "weight")
            assert route.weight == least if heuristic in ("none", "hex", "table") else route.weight >= least


@pytest.mark.parametrize("name", BOARDS)
def test_a_search_from_the_whole_network_matches_networkx(name):
    view = late_view(name, 12)
    router, oracle = router_for(view), weighted_graph(view, NO_RENT)
    least = nx.multi_source_dijkstra_path_length(oracle, set(view.track.sections_at[0]))
    for index, city in enumerate(router.network.graph.cities):
        route = router.route(None, index)
        reached = [least[at] for at in view.board.mileposts_of[city.name] if at in least]
        assert (route and route.weight) == min(reached, default=None)


@pytest.mark.parametrize("name", BOARDS)
def test_a_steered_search_finds_the_best_junction(name):
    view = late_view(name, 0)
    router, oracle = router_for(view), weighted_graph(view, NO_RENT)
    graph = router.network.graph
    there_and_back = oracle.copy()
    for *_, arc in there_and_back.edges(data=True):
        arc["weight"] += arc["travel"]
    for start, city, then in queries(router, 8):
        from_start = nx.single_source_dijkstra_path_length(oracle, graph.mileposts[start])
        spur = distances_to(there_and_back, view, graph.cities[city])
        onward = distances_to(oracle, view, graph.cities[then])
        least = min(from_start[at] + spur[at] + onward[at] for at in from_start)
        assert router.route(start, city, then, "none").weight == least


def test_steering_bends_the_path_towards_the_next_stop():
    router = router_for(view_of(staged(1), 0))
    graph = router.network.graph
    start, beta, gamma = graph.node[ALPHA], graph.city_index["Beta"], graph.city_index["Hamlet"]
    assert max(row for _, row in mileposts(router, router.route(start, beta))) == 2
    assert max(row for _, row in mileposts(router, router.route(start, beta, gamma))) > 2


def test_tables_lowered_turn_by_turn_equal_tables_made_afresh():
    game = staged(1)
    network = Network(Graph(game.board), NO_RENT)
    cities = range(len(game.board.cities))
    changes = [
        lambda: lay(game, 0, (3, 2), (11, 2)),
        lambda: lay(game, 0, (5, 2), HAMLET, (3, 8)),
        lambda: game.track.record(WashedOut((((9, 2), (10, 2)),))),
    ]
    for change in changes:
        network.distances.rows_for(cities)
        change()
        view = view_of(game, 0)
        network.sync(view)
        oracle = weighted_graph(view, NO_RENT)
        for index, city in enumerate(network.graph.cities):
            least = distances_to(oracle, view, city)
            row = network.distances.rows_for([index]).to(index) >> WEIGHT_SHIFT
            assert row.tolist() == [least[at] for at in network.graph.mileposts]


def test_a_table_with_few_rows_gives_the_same_distances():
    graph, rng = Graph(staged(1).board), random.Random(1)
    weight, cities = 5 + 10 * graph.best_price, range(len(graph.cities))
    whole, small = (distances.DistanceTable(graph, weight, graph.best_price, 5, rows) for rows in (len(cities), 3))
    for turn in range(40):
        arc = rng.randrange(len(weight))
        for each in (whole, small):
            each.add_own(np.array([arc, graph.arcs.twin[arc]], np.int32))
        wanted = np.array(rng.choices(cities, k=3))
        table = (small if turn < 30 else small.fork()).rows_for(wanted.tolist())
        assert len(table.rows) == (3 if turn < 30 else len(cities))
        assert (table.to(wanted) == whole.rows_for(cities).to(wanted)).all()


def test_a_table_keeps_steps_and_price_apart():
    game = staged(1)
    lay(game, 0, (3, 2), (9, 2))
    network = router_for(view_of(game, 0)).network
    beta = network.graph.city_index["Beta"]
    entry = network.distances.rows_for([beta]).to(beta, [network.graph.node[ALPHA]])
    assert (distances.steps(entry).item(), distances.prices(entry).item()) == (9, 2)


def test_no_section_is_offered_inside_a_major():
    router = router_for(view_of(staged(1), 0))
    graph = router.network.graph
    route = router.route(graph.node[1, 2], graph.city_index["Beta"])
    inside = [
        arc
        for arc, ends in zip(route.arcs, pairwise(mileposts(router, route)), strict=True)
        if graph.board.major_mileposts.issuperset(ends)
    ]
    assert inside
    assert OPEN not in router.network.costs.owner[inside]


def test_a_full_city_is_closed_unless_a_line_to_it_is_rented():
    game = staged(3)
    lay(game, 1, (4, 6), HAMLET)
    lay(game, 2, HAMLET, (10, 6))
    view = view_of(game, 0)
    blocked, renting = router_for(view), router_for(view, EdgeWeights())
    start, hamlet = blocked.network.graph.node[GAMMA], blocked.network.graph.city_index["Hamlet"]
    assert blocked.route(start, hamlet) is None
    assert renting.network.costs.owner[renting.route(start, hamlet).arcs[-1]] == 1


def test_no_track_is_planned_from_the_far_end_of_a_rented_line():
    game = staged(2)
    lay(game, 1, (11, 2), (11, 6), (8, 6))
    router = router_for(view_of(game, 0), EdgeWeights(rent=0, rented_step=0))
    graph = router.network.graph
    route = router.route(graph.node[BETA], graph.city_index["Hamlet"], heuristic="none")
    assert 1 not in router.network.costs.owner[route.arcs]
