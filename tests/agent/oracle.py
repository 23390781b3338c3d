"""The router's problem stated afresh for networkx, from the board and the track alone."""

from functools import cache

import networkx as nx

from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from crayonrails import load_board
from crayonrails.bot import find_bot
from crayonrails.graph.arrays import Graph
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.rules import FERRY_STEPS
from tests.agent.seats import view_of

NO_RENT = EdgeWeights(rent=-1)


@cache
def late_view(name, rounds):
    """Seat 0's view after four bots have played this many rounds. City limits are off: the oracle has none."""
    board = load_board(name, {"turn_limit": max(rounds, 1), "city_limits": False, "events": False})
    match = Match.begin(board, [Seat(str(seat), "swift") for seat in range(4)], seed=1)
    if rounds:
        play_out(match, [find_bot("swift").create(1, seat) for seat in range(4)])
    return view_of(match.game, 0)


def router_for(view, weights=NO_RENT):
    network = Network(Graph(view.board), weights)
    network.sync(view)
    return Router(network)


def weighted_graph(view, weights):
    """Own track is free to build, and a rival's is blocked."""
    board, track = view.board, view.track
    graph = nx.DiGraph()
    graph.add_nodes_from(board.terrain)
    for links, steps in ((board.links, 1), (board.ferry_links, FERRY_STEPS)):
        for a, ways in links.items():
            for b, link in ways.items():
                owners = track.ferry_owners.get(link.edge, ()) if steps > 1 else ()
                if steps == 1 and link.edge in track.owner:
                    owners = (track.owner[link.edge],) * 2
                weight = weights.step * steps
                if not link.inner and view.seat not in owners:
                    if len(owners) == 2:
                        continue
                    price = min(link.price, links[b][a].price) if b in board.major_mileposts else link.price
                    weight += max(10 * price - weights.city_bonus * (b in board.city_at), 0)
                if not graph.has_edge(a, b) or weight < graph[a][b]["weight"]:
                    graph.add_edge(a, b, weight=weight, travel=weights.step * steps)
    return graph
