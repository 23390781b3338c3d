"""What every shipped and generated board promises."""

from itertools import pairwise

import networkx as nx
import pytest

from crayonrails import load_board
from crayonrails.hexgrid import edge_between, hex_distance
from crayonrails.rules import MAX_PLAYERS, SPENDING_LIMIT
from maps.landforms import corners_of
from maps.summary import summarise

GENERATED = ["1", "2", "3", "4:24x24", "5:24x24", "6:24x120", "7:120x24", "8:40x33", "9:90x80"]


@pytest.fixture(scope="module", params=["north-america", "simple", *(f"generated:{name}" for name in GENERATED)])
def board(request):
    return load_board(request.param)


def test_every_city_has_ways_in_for_all_it_admits(board):
    for city in board.file.cities:
        if city.size == "major":
            assert len(board.mileposts_of[city.name]) == 7
        else:
            assert len(board.links[city.at]) >= 3
            assert all(hex_distance(city.at, major.at) >= 3 for major in board.majors)


def test_six_players_can_each_join_the_majors_by_land(board):
    graph = nx.Graph()
    for at, links in board.links.items():
        for near, link in links.items():
            # A town admits too few to count on.
            if all(end in board.major_mileposts or end not in board.city_at for end in link.edge):
                graph.add_edge(at, near, capacity=MAX_PLAYERS if link.inner else 1)
    for a, b in pairwise(board.majors):
        flow = nx.maximum_flow_value(graph, a.at, b.at, flow_func=nx.flow.edmonds_karp, cutoff=MAX_PLAYERS)
        assert flow >= MAX_PLAYERS, (a.name, b.name)


def test_most_cards_can_open_a_game(board):
    deck = summarise(board).deck
    assert deck.opening_cards > deck.cards / 2


def test_a_ferry_can_be_paid_for_and_reached_by_both_owners(board):
    for ferry in board.file.ferries:
        assert ferry.cost <= SPENDING_LIMIT
        assert all(len(board.links[end]) >= 3 and end not in board.city_at for end in ferry.ends)


def test_each_waterway_is_one_chain_that_ends_in_open_water(board):
    def chain(crossing):
        return nx.Graph(corners_of(edge) for edge in crossing.edges)

    system = nx.compose_all(map(chain, board.file.crossings))
    for crossing in board.file.crossings:
        assert len({edge_between(*edge) for edge in crossing.edges}) == len(crossing.edges) > 0
        assert nx.is_connected(chain(crossing)), crossing.name
        basin = nx.node_connected_component(system, corners_of(crossing.edges[0])[0])
        assert any(at not in board.terrain for corner in basin for at in corner), crossing.name


def test_no_track_slips_between_the_lakes_or_down_the_st_lawrence(north_america):
    wet = {edge_between(*edge) for crossing in north_america.file.crossings for edge in crossing.edges}
    west = north_america.cities["Duluth"].at[0] + 2
    toronto = north_america.cities["Toronto"].at
    reached = north_america.reachable_from([toronto], lambda link, _: link.edge not in wet and link.edge[0][0] > west)
    assert north_america.cities["Québec"].at in reached
    assert reached.isdisjoint(north_america.cities[name].at for name in ("Detroit", "Syracuse", "Green Bay", "Halifax"))
