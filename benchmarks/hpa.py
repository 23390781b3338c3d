"""HPA* beside the compiled A*.

python -m benchmarks.hpa paths | games | paired
"""

import time
from statistics import fmean

import click

from agent.papers.hpa.bot import Hpa, HpaStar
from agent.routing.leg_router import NO_ARCS, ArcWeights, arc_weights
from benchmarks.methods import Exact, Query, against_swift, generated, print_fallbacks, queries_on, timed
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.system.console import print_table

_SECTIONS_PER_TURN = 12
_REPAIRS = 20


def measure(graph: Graph, part: HpaStar, queries: list[Query], exact: Exact) -> list[object]:
    started = time.process_time()
    router = part.router(graph)
    costs = arc_weights(graph, router.network.costs)
    router.adapt(costs)
    building = time.process_time() - started
    abstract, weight = router.graphs[-1], costs.weight

    def whole(start: int, city: int) -> Ints | None:
        abstract.refined.clear()  # No query may reuse an earlier one's work.
        return router.path(weight, start, city)

    def first_arc(start: int, city: int) -> int | None:
        abstract.refined.clear()
        return next(abstract.refine(abstract.search(weight, start, city) or ()), None)

    before = abstract.expanded
    micros, paths = timed(whole, queries)
    expanded = (abstract.expanded - before) / len(queries)
    lazily, _ = timed(first_arc, queries)
    rough = [router.propose(weight, *query, NO_ARCS) for query in queries]

    repairs = []
    for path in [path for path in paths if path is not None][:_REPAIRS]:
        middle = path[len(path) // 2 :][:_SECTIONS_PER_TURN]
        laid = [*middle, *graph.arcs.twin[middle]]
        costs = ArcWeights(costs.weight.copy(), costs.own.copy())
        costs.weight[laid], costs.own[laid] = part.weights.step * graph.arcs.length[laid], True
        started = time.process_time()
        abstract.repair(costs)
        repairs.append(time.process_time() - started)
    return [
        *(f"{micros:.0f}", f"{exact.by_hex / micros:.1f}×", f"{lazily:.0f}", f"{expanded:.0f}"),
        *(exact.excess(weight, rough), exact.excess(weight, paths)),
        *(f"{1e3 * building:.0f}", f"{1e3 * fmean(repairs):.1f}"),
    ]


@click.group(help=__doc__)
def main() -> None:
    Hpa.warm_up()


@main.command()
@click.option("--side", "sides", multiple=True, type=int, default=(60, 120, 190, 300, 600))
@click.option("--levels", "depths", multiple=True, type=int, default=(1, 2, 3))
@click.option("--entrance-width", default=HpaStar().entrance_width)
@click.option("--queries", "count", default=100)
def paths(sides: tuple[int, ...], depths: tuple[int, ...], entrance_width: int, count: int) -> None:
    """Time and excess weight by board size, with hex distance as the heuristic of both."""
    plain, rows = [], []
    for side in sides:
        graph = Graph(generated(side))
        queries = queries_on(graph, count)
        exact = Exact(graph, queries)
        figures = exact.by_hex, exact.expanded, exact.filling_tables, exact.by_table
        plain.append([side, len(graph.mileposts), *(f"{each:.0f}" for each in figures)])
        for levels in depths:
            part = HpaStar(levels=levels, entrance_width=entrance_width, heuristic="hex")
            rows.append([side, levels, *measure(graph, part, queries, exact)])
    print_table(["A*: side", "mileposts", "µs, hex", "nodes", "µs, filling tables", "µs, tables full"], plain)
    speed = ["µs", "against hex", "µs to the first arc", "nodes"]
    print_table(["HPA*: side", "levels", *speed, "excess", "smoothed", "ms to build", "ms to repair"], rows)


@main.command()
@click.option("--games", "count", default=100)
def games(count: int) -> None:
    """Whole games, solo and of four."""
    print_fallbacks("hpa", Hpa, count)


@main.command()
@click.option("--side", "sides", multiple=True, type=int, default=(60, 120, 190))
@click.option("--deals", default=30)
def paired(sides: tuple[int, ...], deals: int) -> None:
    """swift with and without HPA*, on the same deals."""
    against_swift("hpa", Hpa, sides, deals)


if __name__ == "__main__":
    main()
