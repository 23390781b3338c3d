"""Points of visibility beside the exact search.

python -m benchmarks.waypoints paths | games | paired
"""

import time
from functools import partial

import click

from agent.papers.waypoints.bot import PointsOfVisibility, Waypoints
from agent.routing.leg_router import NO_ARCS, arc_weights
from benchmarks.methods import Exact, against_swift, print_fallbacks, queries_on, timed
from crayonrails import load_board
from crayonrails.graph.arrays import Graph
from crayonrails.system.console import print_table

BOARDS = ("north-america", "simple", "generated:41", "generated:41:190x190")


@click.group(help=__doc__)
def main() -> None:
    Waypoints.warm_up()


@main.command()
@click.option("--map", "names", multiple=True, default=BOARDS)
@click.option("--spacing", "spacings", multiple=True, type=int, default=(2, 3))
@click.option("--queries", "count", default=300)
def paths(names: tuple[str, ...], spacings: tuple[int, ...], count: int) -> None:
    """Time and excess weight on empty boards."""
    rows = []
    for name in names:
        graph = Graph(load_board(name))
        queries = queries_on(graph, count)
        exact = Exact(graph, queries)
        for spacing in spacings:
            started = time.process_time()
            router = PointsOfVisibility(spacing=spacing).router(graph)
            costs = arc_weights(graph, router.network.costs)
            router.adapt(costs)
            building = time.process_time() - started
            micros, smoothed = timed(partial(router.path, costs.weight), queries)
            rough = [router.propose(costs.weight, *query, NO_ARCS) for query in queries]
            times = micros, exact.dijkstra, exact.by_hex, exact.by_table
            rows.append(
                [
                    *(name, spacing, f"{len(router.visibility.waypoints)} of {len(graph.mileposts)}"),
                    *(len(router.visibility.links.end), f"{1e3 * building:.0f}", *(f"{each:.0f}" for each in times)),
                    *(exact.excess(costs.weight, rough), exact.excess(costs.weight, smoothed)),
                ]
            )
    speed = ["µs", "exact: Dijkstra", "A*, hex", "A*, tables full"]
    print_table(["board", "spacing", "waypoints", "links", "ms to build", *speed, "excess", "smoothed"], rows)


@main.command()
@click.option("--games", "count", default=100)
def games(count: int) -> None:
    """Whole games, solo and of four."""
    print_fallbacks("waypoints", Waypoints, count)


@main.command()
@click.option("--side", "sides", multiple=True, type=int, default=(60,))
@click.option("--deals", default=60)
def paired(sides: tuple[int, ...], deals: int) -> None:
    """swift with and without waypoints, on the same deals."""
    against_swift("waypoints", Waypoints, sides, deals)


if __name__ == "__main__":
    main()
