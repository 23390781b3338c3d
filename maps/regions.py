"""A board divided into regions, for `map --regions`. The `biome` planner finds them."""

from msgspec import Struct

from crayonrails.hexgrid import Milepost
from crayonrails.system.console import print_table, say

MAX_REGIONS = 32


class Region(Struct, frozen=True):
    name: str
    mileposts: tuple[Milepost, ...]
    cities: tuple[str, ...]
    richness: float
    """The trade for each million spent on track, relative to the whole board."""
    shares: dict[str, float]
    """The share of the mileposts at which each attribute is observed."""


class Division(Struct, frozen=True):
    method: str
    entropy: float
    s_score: float
    regions: list[Region]
    """The largest comes first."""


def print_regions(division: Division) -> None:
    say(f"Regions by {division.method}: entropy {division.entropy:.1f} bits, S score {division.s_score:.2f}")
    rows = [
        (each.name, f"{len(each.mileposts):,}", f"{each.richness:.2f}", len(each.cities), ", ".join(each.cities[:3]))
        for each in division.regions
    ]
    print_table(["region", "mileposts", "richness", "cities", "among them"], rows)
