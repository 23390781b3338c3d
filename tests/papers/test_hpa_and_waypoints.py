"""What holds for both approximate routers."""

import random

import numpy as np
import pytest
from numba.core import event

from agent.core.astar import OPEN
from agent.core.line_of_sight import directions_of, smooth, trace_lines
from agent.papers.hpa.bot import HpaStar
from agent.papers.waypoints.bot import PointsOfVisibility
from agent.routing.leg_router import NO_ARCS, arc_weights
from crayonrails import BadInput, load_board
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.bot import Budget, find_bot
from crayonrails.graph.arrays import Graph
from crayonrails.hexgrid import hex_distance
from tests.agent.oracle import late_view, router_for
from tests.agent.seats import view_of
from tests.staging import ALPHA, HAMLET, STRAIT, edges_east_of, lay, line, staged, terrain, tiny_board

PARTS = {"hpa": HpaStar(cluster_side=4), "waypoints": PointsOfVisibility()}
each_part = pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)


def synced(part, view):
    router = part.router(Graph(view.board))
    router.network.sync(view)
    return router


def laid(router, start, *cities, behind=-1):
    """The arcs and the sections of one tour."""
    graph = router.network.graph
    origins, stops = np.array([graph.node[start]], np.int32), np.array([[*map(graph.city_index.get, cities)]], np.int32)
    out = router.route_tours(router.network.costs, origins, behind, stops, False)
    return out.arcs[0, : out.stop_at[0, -1]].tolist(), out.sections[0, : out.stop_needs[0, -1]].tolist()


def records_of(board, names, games=1, **options):
    with Arena(0) as arena:
        records = arena.play(schedule(board, named_entrants(names, Budget(samples=10)), games, **options))
    for record in records:
        assert record.won_by_play
        assert {(player.refused_actions, player.failure) for player in record.players} == {(0, None)}
    return records


def test_a_line_is_a_shortest_walk_unless_something_blocks_it():
    graph = Graph(tiny_board(terrain=terrain({(8, 9): " "})))
    weight = np.ones(len(graph.tail), np.int32)
    pairs = [((7, 5), end) for end in graph.mileposts if end[1] < 9 and end != (7, 5) and 0 < end[0] < 15]
    starts, ends = (
        np.array([graph.node[at] for at in side], np.int32) for side in zip(*pairs, ((6, 9), (10, 9)), strict=True)
    )
    first, arcs = trace_lines(directions_of(graph), weight, starts, ends)
    assert np.diff(first).tolist() == [*(hex_distance(*pair) for pair in pairs), 0]
    assert graph.arcs.head[arcs[first[1:-1] - 1]].tolist() == ends[:-1].tolist()


@pytest.mark.parametrize(("between", "straightened"), [(".", True), ("A", False)])
def test_smoothing_cuts_a_corner_only_where_that_is_cheaper(between, straightened):
    graph = Graph(tiny_board(terrain=terrain({(9, 8): between})))
    bent = ((8, 8), (8, 9), (9, 9), (10, 8))
    path = np.array([graph.land_arc(*bent[place : place + 2]) for place in range(3)], np.int32)
    smoothed = smooth(directions_of(graph), graph.arcs.price, graph.node[8, 8], path, 5)
    assert [graph.ends(arc)[1] for arc in smoothed] == ([(9, 8), (10, 8)] if straightened else list(bent[1:]))


@each_part
@pytest.mark.parametrize(("name", "rounds"), [("north-america", 0), ("generated:1", 25)])
def test_paths_are_whole_and_nearly_the_lightest(part, name, rounds):
    view = late_view(name, rounds)
    router, exact = synced(part, view), router_for(view)
    graph, rng = router.network.graph, random.Random(0)
    costs = arc_weights(graph, router.network.costs)
    router.adapt(costs)
    weights = []
    for _ in range(100):
        start = rng.choice(np.flatnonzero(router.network.costs.anchor).tolist())
        city = rng.choice([city for city in range(len(graph.cities)) if city != graph.arcs.site[start]])
        best, rough = exact.route(start, city), router.propose(costs.weight, start, city, NO_ARCS)
        if best is None or rough is None:
            continue
        path = router.path(costs.weight, start, city)
        assert graph.tail[path].tolist() == [start, *graph.arcs.head[path[:-1]]]
        assert graph.arcs.site[graph.arcs.head[path[-1]]] == city
        assert costs.weight[path].min() > 0
        weights.append((best.weight, costs.weight[path].sum(), costs.weight[rough].sum()))
    assert len(weights) > 90
    assert all(least <= smoothed <= rough for least, smoothed, rough in weights)
    least, smoothed, rough = np.sum(weights, axis=0)
    assert least < smoothed < min(1.05 * least, rough)


@each_part
def test_a_later_leg_runs_on_the_track_of_an_earlier_one(part):
    router = synced(part, view_of(staged(), 0))
    _, out = laid(router, ALPHA, "Hamlet")
    _, there_and_back = laid(router, ALPHA, "Hamlet", "Alpha")
    assert there_and_back == out
    assert (router.tally.legs, router.tally.unlawful, router.tally.not_found) == (3, 0, 0)


@each_part
def test_a_ferry_is_taken_where_there_is_no_other_way(part):
    router = synced(part, view_of(staged(barriers=edges_east_of(5), ferries=(STRAIT,)), 0))
    arcs, _ = laid(router, ALPHA, "Beta")
    assert sum(map(router.network.graph.is_ferry, arcs)) == 1
    assert router.tally.not_found == 0


@each_part
def test_a_leg_that_would_turn_back_is_laid_exactly_and_counted(part):
    game = staged()
    lay(game, 0, (3, 2), (7, 2))
    router = synced(part, view_of(game, 0))
    graph = router.network.graph
    behind = graph.land_arc((4, 2), (5, 2))
    arcs, _ = laid(router, (5, 2), "Alpha", behind=behind)
    assert arcs[0] != graph.arcs.twin[behind]
    assert router.tally.unlawful == 1


@each_part
def test_a_full_city_is_reached_by_renting_and_counted(part):
    game = staged(3)
    lay(game, 1, (3, 8), (7, 8), HAMLET)
    lay(game, 2, (9, 6), HAMLET)
    router = synced(part, view_of(game, 0))
    arcs, _ = laid(router, ALPHA, "Hamlet")
    assert router.network.costs.owner[arcs[-1]] in (1, 2)
    assert router.tally.not_found == 1


@each_part
def test_a_fork_follows_its_own_track_and_leaves_the_original_alone(part):
    game = staged()
    router = synced(part, view_of(game, 0))
    before = laid(router, ALPHA, "Beta")
    twin = router.fork()
    lay(game, 0, (3, 2), (5, 0), (10, 0), (11, 1))
    twin.network.sync(view_of(game, 0))
    arcs, _ = laid(twin, ALPHA, "Beta")
    assert type(twin) is type(router)
    assert set(line((5, 0), (10, 0))) <= {twin.network.graph.ends(arc)[1] for arc in arcs}
    assert laid(router, ALPHA, "Beta") == before
    assert (router.network.costs.owner[before[1]] == OPEN).all()


@pytest.mark.parametrize("name", PARTS)
def test_the_bot_plays_other_games_than_swift_and_compiles_nothing_in_play(name):
    find_bot(name).cls.warm_up()
    with event.install_recorder("numba:compile") as compiled:
        records = records_of(load_board("generated:2"), [name, "swift"], 4, seats=1)
    outcomes = [(record.turns, record.players[0].cash) for record in records]
    assert outcomes[::2] != outcomes[1::2]
    assert not compiled.buffer


@pytest.mark.parametrize("board", ["simple", "generated:3:36x36"])
def test_both_finish_a_crowded_game_ahead_of_random(board):
    (record,) = records_of(load_board(board), ["hpa", "waypoints", "chaser", "random"])
    assert record.winner != "random"


@pytest.mark.parametrize("router", PARTS)
@pytest.mark.parametrize("chooser", ['["look-ahead", "chaser"]', '"one-card"'])
def test_a_profile_combines_the_router_with_other_choosers(tmp_path, router, chooser):
    profile = tmp_path / "mixed.toml"
    profile.write_text(f'router = "{router}"\nchooser = {chooser}\n[{router}]\nsmoothing = 6\n')
    assert len(records_of(load_board("north-america", {"cash_to_win": 100}), [str(profile), "greedy"])) == 1


@pytest.mark.parametrize(("router", "setting"), [("hpa", "levels"), ("waypoints", "sight")])
def test_a_setting_out_of_range_is_named(tmp_path, router, setting):
    profile = tmp_path / "bad.toml"
    profile.write_text(f'router = "{router}"\n[{router}]\n{setting} = 0\n')
    with pytest.raises(BadInput, match=rf"bad.toml.*\[{router}\].*{setting}"):
        find_bot(str(profile))
