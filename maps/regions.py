"""A board divided into regions, as the service `regions` gives it."""

from msgspec import Struct

from crayonrails.hexgrid import Milepost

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
