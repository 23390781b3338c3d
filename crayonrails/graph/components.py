"""Connected components."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from crayonrails.graph.arrays import Ints, Longs


def components(nodes: int, tails: Ints | Longs, heads: Ints | Longs) -> Ints:
    """Labels each of `nodes` nodes with its component. Edge i joins `tails[i]` and `heads[i]`, in both directions."""
    edges = csr_array((np.ones(len(tails)), (tails, heads)), shape=(nodes, nodes))
    labels: Ints = connected_components(edges, directed=False)[1]
    return labels
