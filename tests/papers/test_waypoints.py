from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from agent.papers.waypoints.bot import PointsOfVisibility
from agent.papers.waypoints.regions import Landform, QualitativeRegions
from agent.papers.waypoints.visibility import VisibilityGraph, place_waypoints
from agent.routing.leg_router import NO_ARCS, arc_weights
from crayonrails import load_board
from crayonrails.graph.arrays import Graph
from crayonrails.hexgrid import hex_distance, within
from tests.agent.seats import Seated, only
from tests.staging import ROWS, line, staged, terrain, tiny_board

PASS_ROW = 4
RANGE = {(col, row): "A" for col in (9, 10) for row in range(ROWS) if row != PASS_ROW}
ISTHMUS = {(col, row): " " for col in (8, 9, 10) for row in range(ROWS) if row != PASS_ROW}


def regions_with(marks):
    return QualitativeRegions(Graph(tiny_board(terrain=terrain(marks))))


@pytest.mark.parametrize(
    ("marks", "at", "kind"),
    [
        (RANGE, (10, PASS_ROW), Landform.PASS),
        (RANGE, (9, 8), Landform.MOUNTAINS),
        (RANGE, (5, 5), Landform.PLAIN),
        (RANGE, (0, 5), Landform.PLAIN),
        (ISTHMUS, (9, PASS_ROW), Landform.CORRIDOR),
        (ISTHMUS, (7, 8), Landform.COAST),
        ({(col, row): "^" for col in range(4, 16) for row in (7, 9)}, (10, 8), Landform.CORRIDOR),
    ],
)
def test_each_landform_is_recognised(marks, at, kind):
    regions = regions_with(marks)
    assert regions.kind[regions.graph.node[at]] == kind


def test_a_range_separates_two_plains():
    regions = regions_with(RANGE)
    west, also_west, east = (regions.region[regions.graph.node[at]] for at in ((5, 5), (4, 7), (13, 6)))
    assert west == also_west != east


def test_waypoints_stand_at_stations_in_passes_and_at_corners():
    lake = within([(12, 7)], 1)
    for marks, wanted, least in ((RANGE, {(9, 4), (10, 4)}, 1), (dict.fromkeys(lake, " "), within(lake, 1), 4)):
        regions = regions_with(marks)
        placed = {regions.graph.mileposts[node] for node in np.flatnonzero(place_waypoints(regions, 2))}
        stations = regions.graph.board.stations
        assert placed >= stations
        assert len(placed & wanted) >= least
        assert min(hex_distance(*pair) for pair in combinations(placed - stations, 2)) >= 2


def test_no_link_crosses_water():
    graph = regions_with(ISTHMUS).graph
    links = VisibilityGraph(graph, 2, 7).links
    for link, (start, end) in enumerate(zip(links.start, links.end, strict=True)):
        arcs = links.arcs_of(link)
        assert [*graph.tail[arcs], end] == [start, *graph.arcs.head[arcs]]
        assert len(arcs) == hex_distance(graph.mileposts[start], graph.mileposts[end])


@pytest.mark.parametrize(("spacing", "sight"), [(2, 7), (20, 20), (6, 2)])
def test_the_graph_joins_whatever_the_land_joins(spacing, sight):
    visibility = VisibilityGraph(Graph(load_board("north-america")), spacing, sight)
    linked = nx.Graph(zip(visibility.links.start.tolist(), visibility.links.end.tolist(), strict=True))
    centres = visibility.graph.arcs.centre.tolist()
    assert set(centres) <= nx.node_connected_component(linked, centres[0])


def test_the_search_agrees_with_networkx_on_the_same_links():
    graph = Graph(load_board("north-america"))
    router = PointsOfVisibility().router(graph)
    costs, links = arc_weights(graph, router.network.costs), router.visibility.links
    router.adapt(costs)
    oracle = nx.DiGraph()
    oracle.add_weighted_edges_from(zip(links.start, links.end, links.weights(costs.weight).tolist(), strict=True))
    start = int(graph.arcs.centre[graph.majors[0]])
    least = nx.single_source_dijkstra_path_length(oracle, start)
    for city in set(range(len(graph.cities))) - set(graph.majors):
        assert costs.weight[router.propose(costs.weight, start, city, NO_ARCS)].sum() == least[graph.arcs.centre[city]]


def test_a_route_is_described_by_its_regions():
    regions = regions_with(ISTHMUS)
    graph, way = regions.graph, line((4, 4), (12, 4), (12, 3))
    arcs = np.array([graph.land_arc(*way[place : place + 2]) for place in range(len(way) - 1)])
    (text,) = regions.describe(arcs)
    assert text.startswith("to Beta: across the plain")
    assert "down the corridor near" in text


@pytest.mark.parametrize(("bot", "tells"), [("waypoints", True), ("swift", False)])
def test_explaining_names_the_pass(bot, tells):
    reasons = []
    game = staged(1, [only("Coal", "Beta", 40 + more) for more in range(12)], terrain=terrain(RANGE))
    Seated(game, bot, explain=reasons.append).play_turn()
    assert ("through the pass near" in str(reasons[0])) == tells
