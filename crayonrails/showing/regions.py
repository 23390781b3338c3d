"""A board divided into regions, as the service `regions` gives it."""

from typing import TYPE_CHECKING

from msgspec import Struct

from crayonrails.hexgrid import Milepost
from crayonrails.plugins import plugins

if TYPE_CHECKING:
    from crayonrails.board import Board

MAX_REGIONS = 32


class Region(Struct, frozen=True):
    name: str
    mileposts: tuple[Milepost, ...]
    cities: tuple[str, ...]
    richness: float
    """Its trade for each million of track, where the whole board has 1."""
    shares: dict[str, float]
    """Of its mileposts, by what is observed at them."""


class Division(Struct, frozen=True):
    method: str
    entropy: float
    s_score: float
    regions: list[Region]
    """The largest first."""


def divide(board: "Board", method: str, count: int) -> Division:
    """Into at most `count` regions."""
    division: Division = plugins("service").load("regions")(board, method, count)
    return division
