"""The two methods that divide a board, and the two baselines that they are measured against."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from scipy.cluster.vq import kmeans, vq
from scipy.sparse import coo_array
from scipy.spatial import KDTree

from agent.papers.biome.observations import Observations
from agent.papers.biome.ward import constrained_ward
from crayonrails.graph.arrays import Floats, Longs
from crayonrails.graph.components import components
from maps.regions import MAX_REGIONS

_RESTARTS = 4
_MOST_FITTED = 5000
"""K-means finds its centres from a sample of this many points."""
_ROUNDING = 1e-6


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    method: Literal["gcc", "gac", "places", "attributes"] = "gcc"
    regions: Annotated[int, Meta(ge=1, le=MAX_REGIONS)] = 8
    neighbours: Annotated[int, Meta(ge=1, le=18)] = 6
    """For gcc."""
    radius: Annotated[float, Meta(ge=0, le=5)] = 2.0
    """For gac, in steps."""


def cluster(seen: Observations, recipe: Recipe) -> Longs:
    """A region for each milepost, numbered from 0 by falling size. The same board always gives the same."""
    _, labels, sizes = np.unique(_METHODS[recipe.method](seen, recipe), return_inverse=True, return_counts=True)
    ranks: Longs = np.argsort(np.argsort(-sizes, kind="stable"))
    return ranks[labels]


def nearest(places: Floats, count: int) -> Longs:
    """By place: the `count` others that are nearest, or all the others if there are fewer."""
    found: Longs = KDTree(places).query(places, range(1, min(count + 1, len(places)) + 1))[1][:, 1:]
    return found


def _gcc(seen: Observations, recipe: Recipe) -> Longs:
    """Geospatially constrained: clusters the attributes, but a cluster grows only by a nearest neighbour."""
    near = nearest(seen.places, recipe.neighbours)
    links = np.column_stack((np.arange(len(near)).repeat(near.shape[1]), near.ravel()))
    return constrained_ward(seen.attributes, np.vstack((links, _bridges(seen.places, links))), recipe.regions)


def _gac(seen: Observations, recipe: Recipe) -> Longs:
    """Geospatially aggregated: k-means on the attributes, each averaged over the mileposts within the radius."""
    pairs = KDTree(seen.places).query_pairs(recipe.radius + _ROUNDING, output_type="ndarray")
    near = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(seen.places),) * 2)
    totals = seen.attributes + near @ seen.attributes + near.T @ seen.attributes
    counts = 1 + np.bincount(pairs.ravel(), minlength=len(seen.places))
    return _k_means(totals / counts[:, None], recipe.regions)


def _bridges(places: Floats, links: Longs) -> Longs:
    """The shortest link from each island to the mainland, or every island would be a region by itself."""
    part = components(len(places), *links.T)
    on_mainland = part == np.bincount(part).argmax()
    mainland, islands = np.flatnonzero(on_mainland), np.flatnonzero(~on_mainland)
    gaps, shores = KDTree(places[mainland]).query(places[islands])
    order = np.argsort(gaps, kind="stable")
    closest = order[np.unique(part[islands[order]], return_index=True)[1]]
    return np.column_stack((islands[closest], mainland[shores[closest]]))


def _k_means(points: Floats, count: int) -> Longs:
    rng = np.random.default_rng(0)
    sample = points[rng.permutation(len(points))[:_MOST_FITTED]]
    # Starts that are drawn from the distinct points cannot coincide, which would lose a cluster.
    distinct = np.unique(sample, axis=0)
    fits = [kmeans(sample, distinct[rng.permutation(len(distinct))[:count]]) for _ in range(_RESTARTS)]
    labels: Longs = vq(points, min(fits, key=lambda fit: fit[1])[0])[0]
    return labels


_METHODS: dict[str, Callable[[Observations, Recipe], Longs]] = {
    "gcc": _gcc,
    "gac": _gac,
    "places": lambda seen, recipe: _k_means(seen.places, recipe.regions),
    "attributes": lambda seen, recipe: _k_means(seen.attributes, recipe.regions),
}
