"""A board's regions, with their names and their richness. `find_regions` is the service `regions`."""

from functools import lru_cache

import msgspec
import numpy as np

from agent.papers.biome import measures
from agent.papers.biome.clustering import Recipe, cluster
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
_MOST_WORDS = 2


class Atlas:
    def __init__(self, board: Board, recipe: Recipe) -> None:
        self.seen = seen = observe(board)
        self.labels = labels = cluster(seen, recipe)
        """By milepost, in the order of `Board.terrain`."""
        self.shares = measures.shares(seen.attributes, labels)
        self.names = numbered(_name(dict(zip(ATTRIBUTES, row, strict=True))) for row in self.shares.tolist())
        usual = seen.trade.sum() / seen.price.sum()
        by_price = np.bincount(labels, seen.trade) / np.bincount(labels, seen.price)
        self.richness: Floats = by_price / usual if usual else np.ones(len(by_price))
        """By region: its trade for each million that its terrain costs to build on, where the whole board has 1."""


atlas_of = lru_cache(maxsize=8)(Atlas)


def find_regions(board: Board, method: str, count: int) -> Division:
    with located("regions"):
        atlas = atlas_of(board, msgspec.convert({"method": method, "regions": count}, Recipe))
    label_at = dict(zip(board.terrain, atlas.labels.tolist(), strict=True))
    regions = [
        Region(
            name,
            tuple(at for at, label in label_at.items() if label == index),
            tuple(city.name for city in board.file.cities if label_at[city.at] == index),
            round(float(atlas.richness[index]), 2),
            dict(zip(ATTRIBUTES, atlas.shares[index].round(3).tolist(), strict=True)),
        )
        for index, name in enumerate(atlas.names)
    ]
    entropy = measures.entropy(atlas.seen.attributes, atlas.labels)
    s_score = measures.s_score(atlas.seen.places, atlas.labels)
    return Division(method, round(entropy, 2), round(s_score, 3), regions)


def _name(shares: dict[str, float]) -> str:
    land = "plains" if 1 - shares["clear"] < _UPLAND_SHARE else "mountains"
    words = [word for attribute, word in _WORDS.items() if shares[attribute] >= _NOTABLE_SHARE]
    if {"major cities", "producers", "markets"} & set(words):
        words = [word for word in words if word != "towns"]
    return f"{land} with {' and '.join(words[:_MOST_WORDS])}" if words else f"open {land}"
