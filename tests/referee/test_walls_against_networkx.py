"""R56 in random games on small, broken boards, against flows that networkx finds from nothing."""

import random
from collections import Counter
from itertools import combinations

import networkx as nx
import pytest

from crayonrails.boardfile import City, Crossing, Demand, Ferry
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Built, FerryBuilt, WashedOut
from crayonrails.hexgrid import edge_between, neighbours
from crayonrails.referee.access.city_limits import check_access
from crayonrails.referee.access.walls import first_reserved
from crayonrails.referee.access.ways import losses, ways_of
from tests.staging import STRAIT, staged


def random_game(rng):
    places = [(column, row) for column in range(7) for row in range(5)]
    while True:
        land = rng.sample(places, rng.randint(24, 35))
        sizes = ["major"] * 3 + ["small", "medium"]
        cities = tuple(
            City(f"C{n}", at, size, ("Coal",)) for n, (at, size) in enumerate(zip(land, sizes, strict=False))
        )
        edges = sorted({edge_between(a, b) for a in land for b in neighbours(a) if b in land})
        try:
            return staged(
                rng.randint(2, 4),
                terrain=tuple("".join(" ."[(column, row) in land] for column in range(7)) for row in range(5)),
                cities=cities,
                cards=((Demand("Coal", "C0", 1),) * 3,) * 12,
                crossings=(Crossing("Gulf", "inlet", 20, tuple(rng.sample(edges, 2))),),
                ferries=tuple(Ferry(f"F{n}", tuple(rng.sample(land, 2)), 4) for n in range(rng.randint(0, 2))),
                rules={"major_city_radius": 0, "city_limits": rng.random() < 0.8},
            )
        except BadInput:
            continue


def ways(board, track, seats):
    """By pair of majors, how many of the seats could join them at once."""
    graph = nx.DiGraph()
    barred = set()
    for at in board.terrain:
        room, city = 9, board.city_at.get(at)
        if city and city.size != "major" and board.rules.city_limits:
            free = {"small": 2, "medium": 3}[city.size] - sum(at in touched for touched in track.sections_at)
            held = [track.sections_at[seat].get(at, 0) for seat in seats]
            room = 9 if any(held) else free
            barred |= set() if any(0 < count < 3 or (not count and free) for count in held) else {at}
        graph.add_edge((at, "in"), (at, "out"), capacity=room)
    for places, links in ((1, board.links), (2, board.ferry_links)):
        for a, b in [(start, end) for start in links for end in links[start]]:
            edge = edge_between(a, b)
            owners = (
                track.ferry_owners.get(edge, ()) if places == 2 else [track.owner[edge]] if edge in track.owner else []
            )
            is_open = min(links[a][b].price, links[b][a].price) <= 20 and barred.isdisjoint(edge)
            room = 9 if set(owners) & set(seats) else (places - len(owners)) * is_open
            arc = (a, "out"), (b, "in")
            graph.add_edge(*arc, capacity=room + graph.edges.get(arc, {}).get("capacity", 0))
    pairs = combinations([(city.at, "out") for city in board.majors], 2)
    flow = nx.algorithms.flow.edmonds_karp
    return [min(nx.maximum_flow_value(graph, *pair, flow_func=flow, cutoff=len(seats)), len(seats)) for pair in pairs]


def loses(board, before, after, seats):
    return ways(board, after, seats) != ways(board, before, seats)


@pytest.mark.parametrize("seed", [0, 1, 3, 35])
def test_r56_agrees_with_maximum_flows(seed):
    rng, seen = random.Random(seed), Counter()
    for _ in range(2):
        game = random_game(rng)
        board, seats = game.board, range(len(game.position.players))
        edges = sorted({link.edge for links in board.links.values() for link in links.values() if link.price <= 20})
        pieces = [([edge], []) for edge in edges] + [([], [ends]) for ends in board.ferries] * 2
        for sections, ferries in rng.sample(pieces, len(pieces) * 2 // 3):
            seat, track = rng.choice(seats), game.track
            if ferries and seat in track.ferry_owners.get(ferries[0], ()):
                continue
            try:
                check_access(game, seat, sections, ferries)
            except Refusal:
                continue
            after, rivals = track.with_built(seat, sections, ferries), [other for other in seats if other != seat]
            groups = [group for size in seats[1:] for group in combinations(rivals, size)]
            hurt = {group for group in groups if loses(board, track, after, group)}
            assert {group.seats for group, _ in losses(board, track, seat, sections, ferries)} == hurt
            reserved = first_reserved(game, seat, sections, ferries)
            if hurt and loses(board, track, track.with_closed(sections, ferries), [seat]):
                assert not reserved
            elif any(len(group) == 1 for group in hurt) and sections and board.stations.isdisjoint(sections[0]):
                assert reserved
            seen["refused" if reserved else "allowed"] += 1
            if not reserved:
                game.track = after
            if game.track.owner and rng.random() < 0.05:
                game.track.record(WashedOut((rng.choice(sorted(game.track.owner)),)))
    assert seen["refused"] and seen["allowed"]


@pytest.mark.parametrize("seed", range(6))
def test_r56_the_lines_stay_whole_however_many_changes_they_catch_up_with(seed):
    rng, game = random.Random(seed), staged(3, ferries=(STRAIT,))
    board, track = game.board, game.track
    edges = sorted({link.edge for links in board.links.values() for link in links.values() if not link.inner})
    checked = 0
    on_lines = {at for room in ways_of(board, track) for at in room[:2]}
    for count, edge in enumerate(rng.sample([edge for edge in edges if on_lines.intersection(edge)], 90)):
        track.record(FerryBuilt(count, STRAIT.ends, 0) if count < 2 else Built(rng.randrange(3), edge, 0))
        if rng.random() < 0.1 and track.owner:
            track.record(WashedOut((rng.choice(sorted(track.owner)),)))
        if count % 15 == 14 and isinstance(lines := ways_of(board, track), dict):
            checked += 1
            for seat in range(3):
                rooms = [room for room, (holder, _) in lines.items() if holder == seat]
                assert all(track.owner.get(room, seat) == seat for room in rooms)
                graph = nx.Graph([room[:2] for room in rooms])
                graph.add_edges_from((city.at, at) for city in board.majors for at in board.mileposts_of[city.name])
                assert all(nx.has_path(graph, board.majors[0].at, city.at) for city in board.majors)
    assert checked
