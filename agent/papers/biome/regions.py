"""A board's regions, with their names and their richness."""

from functools import lru_cache

import msgspec
import numpy as np

from agent.papers.biome.clustering import ClusteringSettings, cluster, entropy, frequencies, s_score
from agent.papers.biome.observations import ATTRIBUTES, observe
from crayonrails.board import Board
from crayonrails.graph.arrays import Floats
from crayonrails.names import numbered
from crayonrails.system.files import located
from maps.regions import Division, Region

_WORDS = {
    "major": "major cities",
    "supply": "producers",
    "demand": "markets",
    "town": "towns",
    "water": "rivers",
    "coast": "coast",
}
_UPLAND_SHARE = 0.4
_NOTABLE_SHARE = 0.45


class BoardRegions:
    def __init__(self, board: Board, settings: ClusteringSettings) -> None:
        self.observed = observed = observe(board)
        self.labels = labels = cluster(observed, settings)
        """The region of each milepost, in the order of `Board.terrain`."""
        self.shares = frequencies(observed.attributes, labels)
        self.names = numbered(_name(dict(zip(ATTRIBUTES, row, strict=True))) for row in self.shares.tolist())
        board_mean = observed.trade.sum() / observed.price.sum()
        by_price = np.bincount(labels, observed.trade) / np.bincount(labels, observed.price)
        self.richness: Floats = by_price / board_mean if board_mean else np.ones(len(by_price))
        """Each region's trade divided by the price of its terrain, scaled so that the whole board has 1."""


board_regions = lru_cache(maxsize=8)(BoardRegions)


def find_regions(board: Board, method: str, count: int) -> Division:
    """Divides a board for `map --regions`."""
    with located("regions"):
        found = board_regions(board, msgspec.convert({"method": method, "regions": count}, ClusteringSettings))
    label_at = dict(zip(board.terrain, found.labels.tolist(), strict=True))
    regions = [
        Region(
            name,
            tuple(at for at, label in label_at.items() if label == index),
            tuple(city.name for city in board.file.cities if label_at[city.at] == index),
            round(float(found.richness[index]), 2),
            dict(zip(ATTRIBUTES, found.shares[index].round(3).tolist(), strict=True)),
        )
        for index, name in enumerate(found.names)
    ]
    places, attributes, *_ = found.observed
    scores = round(entropy(attributes, found.labels), 2), round(s_score(places, found.labels), 3)
    return Division(method, *scores, regions)


def _name(shares: dict[str, float]) -> str:
    land = "plains" if 1 - shares["clear"] < _UPLAND_SHARE else "mountains"
    words = [word for attribute, word in _WORDS.items() if shares[attribute] >= _NOTABLE_SHARE]
    if {"major cities", "producers", "markets"} & set(words):
        words = [word for word in words if word != "towns"]
    return f"{land} with {' and '.join(words[:2])}" if words else f"open {land}"
