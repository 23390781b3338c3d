"""How good a division is: whether its regions predict what is in them, and whether they keep apart."""

import numpy as np
from scipy.special import entr

from agent.papers.biome.clustering import nearest
from crayonrails.graph.arrays import Floats, Longs

_NEIGHBOURS = 6


def shares(attributes: Floats, labels: Longs) -> Floats:
    """By region and attribute: the share of its mileposts that have it."""
    totals = np.array([np.bincount(labels, column) for column in attributes.T]).T
    found: Floats = totals / np.bincount(labels)[:, None]
    return found


def entropy(attributes: Floats, labels: Longs) -> float:
    """E, in bits: summed over the attributes and the regions, whatever their sizes. Lower is better."""
    return float(_bits(shares(attributes, labels)).sum())


def replan_reason(attributes: Floats, labels: Longs) -> float:
    """The same for the average milepost, which a few tiny pure regions cannot flatter."""
    return float(_bits(shares(attributes, labels))[labels].sum(axis=1).mean())


def s_score(places: Floats, labels: Longs) -> float:
    """S: the mean share of a milepost's six nearest that lie in its own region. Higher is better."""
    same = labels[nearest(places, _NEIGHBOURS)] == labels[:, None]
    return float(same.mean()) if same.size else 1.0


def _bits(chances: Floats) -> Floats:
    bits: Floats = (entr(chances) + entr(1 - chances)) / np.log(2)
    return bits
