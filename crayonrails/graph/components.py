"""Which nodes a set of edges joins."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from crayonrails.graph.arrays import Ints, Longs


def components(nodes: int, tails: Ints | Longs, heads: Ints | Longs) -> Ints:
    """By node, a number that is shared by all that these edges join."""
    edges = csr_array((np.ones(len(tails)), (tails, heads)), shape=(nodes, nodes))
    labels: Ints = connected_components(edges, directed=False)[1]
    return labels
