import statistics
from collections import Counter

import networkx as nx
import pytest

from crayonrails import BadInput, load_board
from maps.deck import generate_cards
from maps.hauls import Haul, measure_hauls


@pytest.fixture(params=["shipped", 2, 3])
def cards(request, north_america):
    return north_america.file.cards if request.param == "shipped" else generate_cards(north_america, request.param)


def test_cities_and_goods_meet_their_quotas(north_america, cards):
    demands = [demand for card in cards for demand in card]
    quota = {"major": 12, "medium": 9, "small": 5}
    assert Counter(demand.city for demand in demands) == {
        city.name: quota[city.size] for city in north_america.file.cities
    }
    assert set(Counter(demand.good for demand in demands).values()) == {13, 14}


def test_nothing_repeats_and_no_demand_is_trivial(north_america, cards):
    assert all(len({demand.good for demand in card}) == len({demand.city for demand in card}) == 3 for card in cards)
    pairs = [(demand.good, demand.city) for card in cards for demand in card]
    assert len(set(pairs)) == len(pairs)
    hauls = measure_hauls(north_america)
    assert min(hauls[pair].steps for pair in pairs) >= 4


def test_every_deck_pays_about_the_same(cards):
    assert statistics.fmean(demand.payout for card in cards for demand in card) == pytest.approx(24.6, rel=0.02)


def test_the_seed_decides_the_deck(north_america):
    assert generate_cards(north_america, 5, 40) == generate_cards(north_america, 5, 40)
    assert generate_cards(north_america, 5, 40) != generate_cards(north_america, -5, 40)


@pytest.mark.parametrize("count", [-1, 2, 20_001])
def test_a_deck_has_a_sensible_size(north_america, count):
    with pytest.raises(BadInput, match="a deck has 3 to 20,000 cards"):
        generate_cards(north_america, 1, count)


def test_a_board_too_small_for_the_quotas_still_gets_a_deck(document, save):
    document["chips"]["Unmade"] = 3
    board = load_board(save(document))
    cards = generate_cards(board, 1, 10)
    assert len(board.checked_deck(cards)) == 10
    assert not any(demand.good in board.cities[demand.city].goods for card in cards for demand in card)


def test_a_haul_pays_for_the_mileposts_built_to(document, save):
    # One clear milepost lies between Port Royal and the major's ring.
    hauls = measure_hauls(load_board(save(document)))
    assert hauls["Fish", "Capital"] == Haul(price=6, steps=2, opening_price=6)
    assert hauls["Fish", "Port Royal"] == Haul(price=0, steps=0, opening_price=4)


def test_a_ferry_beside_an_edge_is_not_added_to_it(document, save):
    before = measure_hauls(load_board(save(document)))
    document["ferries"] = [{"name": "Punt", "ends": [[3, 2], [4, 2]], "cost": 9}]
    assert measure_hauls(load_board(save(document))) == before


def test_hauls_agree_with_networkx():
    board = load_board("generated:2:36x36")
    assert board.ferries
    graph = nx.DiGraph()
    for table in (board.links, board.ferry_links):
        graph.add_weighted_edges_from((at, near, link.price) for at in table for near, link in table[at].items())
    hauls = measure_hauls(board)
    for good, sources in board.sources.items():
        starts = {at for city in sources for at in board.mileposts_of[city.name]}
        price = nx.multi_source_dijkstra_path_length(graph, starts)
        steps = nx.multi_source_dijkstra_path_length(graph, starts, weight=lambda *_: 1)
        for name, mileposts in board.mileposts_of.items():
            assert hauls[good, name][:2] == (min(map(price.get, mileposts)), min(map(steps.get, mileposts)))
