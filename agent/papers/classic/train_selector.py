"""Trains the selector: the tree that expands the fewest nodes while its paths weigh no more than those of `table`.

The data are searches from real games of `classic`, each repeated with every heuristic of the portfolio.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from agent.core import astar
from agent.core.astar import EdgeCosts, TourPaths
from agent.models.store import load_weights
from agent.papers.classic.bot import ByPhase
from agent.papers.classic.chooser import Phases
from agent.parts.part import Assembly, Part
from agent.routing.heuristics import PORTFOLIO
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from agent.routing.selector import FEATURES, TreeNode, legs_of_tour
from agent.training.boards import TrainingConfig
from agent.training.self_play import SelfPlayRunner, play_table
from crayonrails import BadInput, Board
from crayonrails.graph.arrays import Floats, Ints, Longs
from crayonrails.referee.deck import random_stream
from crayonrails.rules import MAX_PLAYERS

_NAMES = list(PORTFOLIO)
TABLE_COLUMN = _NAMES.index("table")
_SAMPLE_EVERY = 3
CHEAP_FEATURES = {"built_share": 10, "earlier_legs": 5, "steered": 2}
"""The maximum number of bins for each. The other features take longer to compute than they save."""
_LEAF_PENALTY = 0.004
"""A split must save this share of the loss, so that the tree does not fit chance."""
_PRICES = (100.0, 1e6)
_BISECTIONS = 10

Box = tuple[tuple[int, int], ...]
"""For each feature, a range of its bins."""
Sample = tuple[list[float], list[int], list[int]]


class Searches(NamedTuple):
    """One row for each search. The columns are the selector's `FEATURES`, or the heuristics of the portfolio."""

    features: Floats
    expanded: Floats
    weight: Floats

    @property
    def excess(self) -> Floats:
        """How much heavier each path is than the lightest found, as a share of the average lightest path."""
        lightest = self.weight.min(axis=1, keepdims=True)
        excess: Floats = (self.weight - lightest) / lightest.mean()
        return excess


class _Sampler(Router):
    """Routes tours with `table`. For some of them it also searches each leg with every heuristic."""

    def __init__(self, network: Network, samples: list[Sample]) -> None:
        super().__init__(network)
        self._samples = samples
        self._calls = 0

    def route_tours(self, costs: EdgeCosts, origins: Ints, behind: int, cities: Ints, steer: bool) -> TourPaths:
        self._calls += 1
        # The thrifty style, a last resort, has weights on another scale.
        if self._calls % _SAMPLE_EVERY == 0 and costs.weight is self.network.costs.weight:
            self._sample(costs, int(origins[0]), behind, cities[0].tolist(), steer)
        return super().route_tours(costs, origins, behind, cities, steer)

    def _sample(self, costs: EdgeCosts, node: int, behind: int, cities: list[int], steer: bool) -> None:
        network, arcs = self.network, self.network.graph.arcs
        network.distances.rows_for(set(cities) - {-1})
        astar.reset_planned(costs, self.workspace)
        needs, sections = np.empty_like(self._path), np.empty_like(self._path)
        for leg in legs_of_tour(network, node, cities, steer):
            then = next((city for city in cities[leg.stop :] if steer and city not in (-1, leg.city)), -1)
            search_by = partial(self._search, costs, np.array([node], np.int32), [leg.city], then=then, behind=behind)
            routes = [found for each in PORTFOLIO.values() if (found := search_by(each.formula, each.scale(network)))]
            if len(routes) < len(PORTFOLIO):
                return
            features = [getattr(leg, name) for name in FEATURES]
            self._samples.append((features, [each.expanded for each in routes], [each.weight for each in routes]))
            path = routes[TABLE_COLUMN].arcs
            astar.add_planned(arcs, costs, self.workspace, path, needs, sections, 0)
            node, behind = int(arcs.head[path[-1]]), -1


class _GivenRouter(Part, frozen=True):
    seam = "router"
    make: Callable[[Network], Router]

    def fit(self, assembly: Assembly) -> None:
        assembly.router = self.make(Network(assembly.graph, EdgeWeights()))


def train_selector(config: TrainingConfig, runner: SelfPlayRunner) -> TreeNode:
    phases = load_weights("phases", Phases)  # A cluster's workers may have other weights.
    jobs = [partial(_searches_on, config, phases, index) for index in range(ceil(config.games / MAX_PLAYERS))]
    sampled = runner.run("boards", jobs, Searches, phases)
    return fit_selector(Searches(*map(np.concatenate, zip(*sampled, strict=True))))


def _searches_on(config: TrainingConfig, phases: Phases, index: int) -> Searches:
    return sample_searches([config.board(index)] * MAX_PLAYERS, config.deal("selector", index), phases)


def sample_searches(boards: Sequence[Board], seed: int, phases: Phases | None = None) -> Searches:
    samples: list[Sample] = []
    play_classic(boards, seed, partial(_Sampler, samples=samples), phases)
    if not samples:
        raise BadInput("the games were too short to learn from; play more of them")
    return Searches(*(np.array(column, float) for column in zip(*samples, strict=True)))


def play_classic(
    boards: Sequence[Board], seed: int, make_router: Callable[[Network], Router], phases: Phases | None = None
) -> None:
    """Plays one game on each board, with one to six players in turn. All are `classic` with the given router."""
    for game, board in enumerate(boards):
        deal = random_stream(seed, "searches", game).getrandbits(64)
        play_table(board, game % MAX_PLAYERS + 1, deal, lambda _: (_GivenRouter(make_router), ByPhase(phases)))


def fit_selector(searches: Searches, features: Sequence[str] = tuple(CHEAP_FEATURES)) -> TreeNode:
    """A search's loss is its nodes plus a price times its excess. The price is the lowest that is accurate enough."""
    excess, every = searches.excess, np.arange(len(searches.features))
    allowed = excess[:, TABLE_COLUMN].mean()
    selector = _as_branch(_NAMES[TABLE_COLUMN])
    low, high = _PRICES
    for _ in range(_BISECTIONS):
        price = sqrt(low * high)
        tree = _best_tree(searches, features, searches.expanded + price * excess)
        if excess[every, choices(tree, searches)].mean() <= allowed:
            selector, high = tree, price
        else:
            low = price
    return selector


def choices(selector: TreeNode | str, searches: Searches) -> Longs:
    """Returns the index of the heuristic that the selector picks for each search."""
    if isinstance(selector, str):
        return np.full(len(searches.features), _NAMES.index(selector))
    at_most = searches.features[:, FEATURES.index(selector.feature)] <= selector.threshold
    return np.where(at_most, choices(selector.at_most, searches), choices(selector.above, searches))


def _best_tree(searches: Searches, features: Sequence[str], loss: Floats) -> TreeNode:
    """Finds the tree of least loss over the binned features, by dynamic programming."""
    columns = [searches.features[:, FEATURES.index(name)] for name in features]
    thresholds = [_thresholds(column, CHEAP_FEATURES[name]) for name, column in zip(features, columns, strict=True)]
    totals = np.zeros((*(len(cuts) + 1 for cuts in thresholds), len(_NAMES)))
    np.add.at(totals, tuple(map(np.searchsorted, thresholds, columns)), loss)
    penalty = _LEAF_PENALTY * loss.sum(axis=0).min()

    @cache
    def best(box: Box) -> tuple[float, TreeNode | str]:
        by_heuristic = totals[tuple(slice(*bins) for bins in box)].reshape(-1, len(_NAMES)).sum(axis=0)
        found: tuple[float, TreeNode | str] = by_heuristic.min() + penalty, _NAMES[by_heuristic.argmin()]
        for axis, (first, last) in enumerate(box):
            for cut in range(first + 1, last):
                below, above = (best((*box[:axis], bins, *box[axis + 1 :])) for bins in ((first, cut), (cut, last)))
                # The margin keeps rounding from deciding between two trees that choose alike.
                if below[0] + above[0] < found[0] * (1 - 1e-9):
                    found = below[0] + above[0], TreeNode(features[axis], thresholds[axis][cut - 1], below[1], above[1])
        return found

    return _as_branch(best(tuple((0, bins) for bins in totals.shape[:-1]))[1])


def _thresholds(column: Floats, bins: int) -> list[float]:
    values = np.unique(column)
    cuts = values[:-1] if len(values) <= bins else np.quantile(column, np.arange(1, bins) / bins)
    return sorted(set(cuts.round(3).tolist()))


def _as_branch(tree: TreeNode | str) -> TreeNode:
    """A weights file must hold a branch, even if one heuristic is best everywhere."""
    return TreeNode(FEATURES[0], 0.0, tree, tree) if isinstance(tree, str) else tree
