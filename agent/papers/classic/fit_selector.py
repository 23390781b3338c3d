"""Fits the selector: the tree that expands fewest nodes while its paths weigh no more in total than the table's."""

from collections.abc import Sequence
from functools import cache
from math import sqrt

import numpy as np

from agent.papers.classic.search_samples import TABLE_COLUMN, Searches
from agent.routing.heuristics import PORTFOLIO
from agent.routing.selector import FEATURES, TreeNode
from crayonrails.graph.arrays import Floats, Longs

CHEAP_FEATURES = {"built_share": 10, "earlier_legs": 5, "steered": 2}
"""The most bins into which each is cut. The other features save less time than it takes to compute them."""
_LEAF_PENALTY = 0.004
"""A split must save this share of the loss, so that the tree does not fit chance."""
_PRICES = (100.0, 1e6)
_BISECTIONS = 10
_NAMES = list(PORTFOLIO)

Box = tuple[tuple[int, int], ...]
"""For each feature, a range of its bins."""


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
    """By search, the index of the heuristic that the selector picks."""
    if isinstance(selector, str):
        return np.full(len(searches.features), _NAMES.index(selector))
    at_most = searches.features[:, FEATURES.index(selector.feature)] <= selector.threshold
    return np.where(at_most, choices(selector.at_most, searches), choices(selector.above, searches))


def _best_tree(searches: Searches, features: Sequence[str], loss: Floats) -> TreeNode:
    """The tree of least loss over the binned features, by dynamic programming."""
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
    """A file of weights holds a branch, even where one heuristic serves for everything."""
    return TreeNode(FEATURES[0], 0.0, tree, tree) if isinstance(tree, str) else tree
