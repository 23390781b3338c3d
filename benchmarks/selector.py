"""The learned selector beside each fixed heuristic, in games of `classic` on boards that it was not trained on.

python -m benchmarks.selector [--games 36]
"""

import time
from collections import Counter
from functools import partial
from itertools import pairwise
from random import Random

import click
import numpy as np

from agent.core.astar import EdgeCosts, TourPaths
from agent.models.store import load_weights
from agent.papers.classic.bot import Classic
from agent.papers.classic.train_selector import (
    CHEAP_FEATURES,
    Searches,
    choices,
    fit_selector,
    play_classic,
    sample_searches,
)
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import Network
from agent.routing.router import Router
from agent.routing.selector import FEATURES, TreeNode, legs_of_tour
from crayonrails import load_board
from crayonrails.graph.arrays import Ints
from crayonrails.rules import MAX_PLAYERS
from crayonrails.system.console import print_table, say

BOARDS = ("north-america", "generated:61", "north-america", "generated:62", "generated:63", "generated:64")
SEED = 7
_BANDS = (0, 0.05, 0.1, 0.2, 1)


class Stopwatch(Router):
    """Routes each tour once with every heuristic, in a random order. The time includes choosing the heuristic."""

    def __init__(self, network: Network, heuristics: dict[str, TreeNode | str], totals: Counter[str]) -> None:
        super().__init__(network)
        self._routers = [(name, Router(network, heuristic)) for name, heuristic in heuristics.items()]
        self._totals, self._rng = totals, Random(0)
        for _, router in self._routers:
            router.workspace = self.workspace  # A bot has one working memory, which stays in the CPU's cache.

    def route_tours(self, costs: EdgeCosts, origins: Ints, behind: int, cities: Ints, steer: bool) -> TourPaths:
        # This also brings the shared tables up to date.
        paths = super().route_tours(costs, origins, behind, cities, steer)
        if costs.weight is self.network.costs.weight:
            self._totals["legs"] += len(list(legs_of_tour(self.network, int(origins[0]), cities[0].tolist(), steer)))
            self._rng.shuffle(self._routers)
            for name, router in self._routers:
                started = time.thread_time_ns()
                router.route_tours(costs, origins, behind, cities, steer)
                self._totals[name] += time.thread_time_ns() - started
        return paths


def nodes_and_excess(heuristic: TreeNode | str, searches: Searches) -> list[str]:
    picks = np.arange(len(searches.features)), choices(heuristic, searches)
    return [f"{searches.expanded[picks].mean():.0f}", f"{searches.excess[picks].mean():.2%}"]


@click.command(help=__doc__)
@click.option("--games", default=36)
def main(games: int) -> None:
    Classic.warm_up()
    loaded = [load_board(name, {"events": False}) for name in BOARDS]
    boards = [loaded[game // MAX_PLAYERS % len(loaded)] for game in range(games)]
    searches, selector = sample_searches(boards, SEED), load_weights("selector", TreeNode)
    # Fitting it on these very searches favours it over the shipped one.
    blind = fit_selector(searches, [name for name in CHEAP_FEATURES if name != "built_share"])
    heuristics: dict[str, TreeNode | str] = {name: name for name in PORTFOLIO}
    heuristics |= {"selector": selector, "selector without built_share": blind}
    totals: Counter[str] = Counter()
    play_classic(boards, SEED, partial(Stopwatch, heuristics=heuristics, totals=totals))
    rows = [
        [name, *nodes_and_excess(heuristic, searches), f"{totals[name] / totals['legs'] / 1000:.1f}"]
        for name, heuristic in heuristics.items()
    ]
    print_table(["heuristic", "nodes", "over the lightest", "CPU µs"], rows)
    say(f"Nodes and weights are from {len(searches.features)} searches, and times from {totals['legs']}.")

    built, rows = searches.features[:, FEATURES.index("built_share")], []
    last_legs = searches.features[:, FEATURES.index("steered")] == 0
    for low, high in pairwise(_BANDS):
        inside = last_legs & (low <= built) & (built < high)
        if inside.any():
            band = Searches(*(array[inside] for array in searches))
            figures = [", ".join(nodes_and_excess(each, band)) for each in ("straight-line", "table", selector)]
            rows.append([f"{low:.0%} to {high:.0%}", str(inside.sum()), *figures])
    print_table(["built", "last legs", "straight-line", "table", "selector"], rows)


if __name__ == "__main__":
    main()
