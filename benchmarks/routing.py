"""The modified A* beside networkx's A* and scipy's Dijkstra, on the same queries, with equal costs checked.

    python -m benchmarks.routing [--queries 300]

Each side starts from its own ready graph and returns the path. networkx gets the same admissible hex heuristic.
"""

import random
import time
from collections.abc import Callable
from functools import partial

import click
import networkx as nx
import numpy as np
from scipy.sparse.csgraph import dijkstra

from agent.routing.network import EdgeWeights, Network, WaryEdgeWeights
from agent.routing.router import Router
from crayonrails import View
from crayonrails.hexgrid import hex_distance
from crayonrails.system.console import print_table, say
from tests.agent.oracle import NO_RENT, late_view, router_for, weighted_graph

Query = tuple[int, int]
Search = Callable[[int, int], float]


def ours(router: Router, heuristic: str) -> Search:
    def search(start: int, city: int) -> float:
        route = router.route(start, city, heuristic=heuristic)
        return route.weight if route else np.inf

    return search


def peers(view: View, network: Network) -> tuple[Search, Search]:
    graph = network.graph
    oracle = weighted_graph(view, NO_RENT)
    matrix = nx.to_scipy_sparse_array(oracle, graph.mileposts, float)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    scale = NO_RENT.step * graph.steps_per_hex

    def by_networkx(start: int, city: int) -> float:
        ends = graph.mileposts[start], graph.cities[city].at
        try:
            path = nx.astar_path(oracle, *ends, lambda a, b: scale * hex_distance(a, b))
        except nx.NetworkXNoPath:
            return np.inf
        return nx.path_weight(oracle, path, "weight")

    def by_scipy(start: int, city: int) -> float:
        distances, _ = dijkstra(matrix, indices=start, return_predecessors=True)
        return distances[graph.arcs.centre[city]]

    return by_networkx, by_scipy


def timed(make_search: Callable[[], Search], queries: list[Query]) -> tuple[float, list[float]]:
    """The best of three rounds, in microseconds a query, and the costs."""
    rounds = []
    for _ in range(3):
        search = make_search()
        started = time.process_time()
        costs = [search(*query) for query in queries]
        rounds.append(1e6 * (time.process_time() - started) / len(queries))
    return min(rounds), costs


def compare(name: str, rounds: int, count: int) -> list[object]:
    view = late_view(name, rounds)
    network = router_for(view).network
    rng = random.Random(0)
    # A major is several mileposts, which the peers cannot take as one goal.
    towns = [index for index in range(len(network.graph.cities)) if index not in network.graph.majors]
    starts = np.flatnonzero(network.costs.anchor).tolist()
    queries = [(rng.choice(starts), rng.choice(towns)) for _ in range(count)]

    def fresh(heuristic: str) -> Search:
        """A new router each round, so that the time includes filling the distance tables."""
        return ours(router_for(view), heuristic)

    by_networkx, by_scipy = peers(view, network)
    searches = [partial(fresh, "table"), partial(fresh, "hex"), lambda: by_networkx, lambda: by_scipy]
    times, costs = zip(*(timed(search, queries) for search in searches), strict=True)
    if any(found != costs[0] for found in costs):
        raise click.ClickException(f"the costs differ on {name}")
    label = f"{name}, " + (f"{len(view.track.owner)} sections" if rounds else "empty")
    return [label, *(f"{each:.0f}" for each in times), *(f"{peer / times[0]:.1f}×" for peer in times[2:])]


def excess_with_rent(weights: EdgeWeights, count: int) -> float:
    """How much more the routes weigh with the tables than with no heuristic, if rivals' track can be rented."""
    router, rng = router_for(late_view("north-america", 45), weights), random.Random(0)
    starts, cities = np.flatnonzero(router.network.own_nodes).tolist(), len(router.network.graph.cities)
    queries = [(rng.choice(starts), rng.randrange(cities)) for _ in range(count)]
    by_table, by_none = (sum(ours(router, name)(*query) for query in queries) for name in ("table", "none"))
    return by_table / by_none - 1


@click.command(help=__doc__)
@click.option("--queries", default=300)
def main(queries: int) -> None:
    rows = [compare(name, rounds, queries) for name in ("north-america", "generated:41:190x190") for rounds in (0, 45)]
    print_table(["µs a query", "table", "hex", "networkx", "scipy", "networkx ÷ table", "scipy ÷ table"], rows)
    for part, weights in (("a-star", EdgeWeights()), ("wary-a-star", WaryEdgeWeights())):
        say(f"With rent, routes of {part} weigh {excess_with_rent(weights, 10 * queries):.1%} more than the lightest.")


if __name__ == "__main__":
    main()
