"""The paper's two clustering methods, its two k-means baselines, and its measures of a clustering."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from scipy.cluster.vq import kmeans, vq
from scipy.sparse import coo_array
from scipy.spatial import KDTree
from scipy.special import entr

from agent.papers.biome.observations import Observations
from agent.papers.biome.ward import constrained_ward
from crayonrails.graph.arrays import Floats, Longs
from crayonrails.graph.components import components
from maps.regions import MAX_REGIONS

_RESTARTS = 4
_MAX_SAMPLE = 5000
"""K-means fits its centres to a sample of this many points."""
_ROUNDING = 1e-6
_S_SCORE_NEIGHBOURS = 6


class ClusteringSettings(Struct, frozen=True, forbid_unknown_fields=True):
    method: Literal["gcc", "gac", "places", "attributes"] = "gcc"
    regions: Annotated[int, Meta(ge=1, le=MAX_REGIONS)] = 8
    neighbours: Annotated[int, Meta(ge=1, le=18)] = 6
    """The number of nearest neighbours to which GCC links each milepost."""
    radius: Annotated[float, Meta(ge=0, le=5)] = 2.0
    """The radius over which GAC averages, in steps."""


def cluster(observed: Observations, settings: ClusteringSettings) -> Longs:
    """Returns each milepost's region, numbered from the largest down. The result is deterministic."""
    if settings.method == "gcc":
        labels = _gcc(observed, settings)
    elif settings.method == "gac":
        labels = _gac(observed, settings)
    else:
        labels = _k_means(observed.places if settings.method == "places" else observed.attributes, settings.regions)
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    ranks: Longs = np.argsort(np.argsort(-sizes, kind="stable"))
    return ranks[labels]


def nearest_neighbours(places: Floats, count: int) -> Longs:
    """Returns the `count` nearest other places to each place, or all of them if there are fewer."""
    found: Longs = KDTree(places).query(places, range(1, min(count + 1, len(places)) + 1))[1][:, 1:]
    return found


def frequencies(attributes: Floats, labels: Longs) -> Floats:
    """Returns the share of each region's mileposts that has each attribute."""
    totals = np.array([np.bincount(labels, column) for column in attributes.T]).T
    found: Floats = totals / np.bincount(labels)[:, None]
    return found


def entropy(attributes: Floats, labels: Longs) -> float:
    """The paper's E, in bits, summed over attributes and regions whatever their sizes. Lower is better."""
    return float(_binary_entropy(frequencies(attributes, labels)).sum())


def conditional_entropy(attributes: Floats, labels: Longs) -> float:
    """The entropy of the attributes given the region. Unlike E, it is not lowered by a few tiny pure regions."""
    return float(_binary_entropy(frequencies(attributes, labels))[labels].sum(axis=1).mean())


def s_score(places: Floats, labels: Longs) -> float:
    """The paper's S: the mean share of a milepost's six nearest neighbours in its own region. Higher is better."""
    same = labels[nearest_neighbours(places, _S_SCORE_NEIGHBOURS)] == labels[:, None]
    return float(same.mean()) if same.size else 1.0


def _binary_entropy(probabilities: Floats) -> Floats:
    bits: Floats = (entr(probabilities) + entr(1 - probabilities)) / np.log(2)
    return bits


def _gcc(observed: Observations, settings: ClusteringSettings) -> Longs:
    """Geospatially constrained clustering: clusters may merge only through a pair of nearest neighbours."""
    near = nearest_neighbours(observed.places, settings.neighbours)
    links = np.column_stack((np.arange(len(near)).repeat(near.shape[1]), near.ravel()))
    links = np.vstack((links, _island_links(observed.places, links)))
    return constrained_ward(observed.attributes, links, settings.regions)


def _gac(observed: Observations, settings: ClusteringSettings) -> Longs:
    """Geospatially aggregated clustering: k-means on the attributes, averaged over a radius."""
    pairs = KDTree(observed.places).query_pairs(settings.radius + _ROUNDING, output_type="ndarray")
    near = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(observed.places),) * 2)
    totals = observed.attributes + near @ observed.attributes + near.T @ observed.attributes
    counts = 1 + np.bincount(pairs.ravel(), minlength=len(observed.places))
    return _k_means(totals / counts[:, None], settings.regions)


def _island_links(places: Floats, links: Longs) -> Longs:
    """Returns the shortest link from each island to the mainland, so that no island uses up a region."""
    component = components(len(places), *links.T)
    on_mainland = component == np.bincount(component).argmax()
    mainland, islands = np.flatnonzero(on_mainland), np.flatnonzero(~on_mainland)
    gaps, shores = KDTree(places[mainland]).query(places[islands])
    order = np.argsort(gaps, kind="stable")
    closest = order[np.unique(component[islands[order]], return_index=True)[1]]
    return np.column_stack((islands[closest], mainland[shores[closest]]))


def _k_means(points: Floats, count: int) -> Longs:
    rng = np.random.default_rng(0)
    sample = points[rng.permutation(len(points))[:_MAX_SAMPLE]]
    # Two equal starting centres would lose a cluster, so they are drawn from the distinct points.
    distinct = np.unique(sample, axis=0)
    fits = [kmeans(sample, distinct[rng.permutation(len(distinct))[:count]]) for _ in range(_RESTARTS)]
    labels: Longs = vq(points, min(fits, key=lambda fit: fit[1])[0])[0]
    return labels
