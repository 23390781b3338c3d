"""Places the cities, and gives them their names and goods."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product
from random import Random

from crayonrails.boardfile import City, Ferry, Size
from crayonrails.hexgrid import Milepost, hex_distance, within
from maps.areas import MIN_CITY_GAP, connected_parts, has_room, interior
from maps.generator.land import Land

_MEDIUM_SHARE = 23 / 53
_GOODS_PER_CITY = 32 / 60
_MIN_GOODS = 8
_SECOND_GOOD_SHARE = 0.2
_MAJOR_GAP = 4  # This leaves one milepost between two majors' rings.
_MAJOR_CANDIDATES = 12
_HEARTLAND_DEPTH = 2  # Land two steps deep each way is wide enough for six players' lines side by side.
# However large the board, each major has suburbs that the starting cash reaches.
_SUBURB_RADIUS, _SUBURB_SHARE, _MIN_SUBURBS = 10, 0.35, 2

_FIRST = """Al Ar Bel Bran Cal Cor Dal Dun El Esk Fal Fen Gal Glen Hal Hol Il Jor Kel Kin Lan Lor Mar Mor Nor Ol Os Pel
    Quen Ros Sal Sel Tam Tor Ul Val Ver Wen Yar Zel"""
_MIDDLE = "a e i o en ing"
_LAST = "bury by cott dale den field ford gate ham holm ley low mere mont ness stead ton vik wick worth"
_GOOD_NAMES = """Amber Apples Barley Beer Books Bricks Cattle Cement Cheese Clocks Cloth Coal Cocoa Copper Cotton Dyes
    Engines Fish Flax Furs Glass Gold Honey Horses Iron Leather Marble Oil Olives Paper Pottery Rice Salt Silk Spices
    Steel Tea Timber Wine Wool"""


class NoRoom(Exception):
    """This land cannot hold the cities asked for."""


def place_cities(
    land: Land, ferries: Sequence[Ferry], majors: int, total: int, names: Iterator[str], rng: Random
) -> tuple[City, ...]:
    """Majors go on the mainland. An island with a ferry gets a small city, which admits as many as a ferry does."""
    capitals = _major_sites(land, majors, rng)
    sites = _Sites(land, capitals, {end for ferry in ferries for end in ferry.ends}, rng)
    served = [island for island in land.islands if any(ferry.ends[1] in island for ferry in ferries)]
    island_towns = [at for island in served[: (total - majors) // 4] for at in sites.take(island, 1, MIN_CITY_GAP)]
    wanted = total - majors - len(island_towns)
    towns: list[Milepost] = []
    per_major = max(int(_SUBURB_SHARE * wanted / majors), _MIN_SUBURBS)
    for capital in capitals:
        suburbs = within([capital], _SUBURB_RADIUS) & land.mainland
        towns += sites.take(suburbs, min(per_major, wanted - len(towns)), MIN_CITY_GAP + 1)
    gap = max(round(math.sqrt(len(land.mainland) / total)), MIN_CITY_GAP)
    towns += sites.take(land.mainland, wanted - len(towns), gap)
    if len(towns) < wanted:
        raise NoRoom
    rng.shuffle(towns)
    medium = round(_MEDIUM_SHARE * (total - majors))
    sizes: dict[Size, list[Milepost]] = {
        "major": capitals,
        "medium": towns[:medium],
        "small": towns[medium:] + island_towns,
    }
    placed = [(at, size) for size, places in sizes.items() for at in places]
    return tuple(
        City(next(names), at, size, goods) for (at, size), goods in zip(placed, _goods(total, rng), strict=True)
    )


def _major_sites(land: Land, count: int, rng: Random) -> list[Milepost]:
    """Best-candidate sampling: of a few random sites, it takes the one farthest from the majors so far."""
    parts = connected_parts(interior(land.mainland, _HEARTLAND_DEPTH))
    free = sorted(parts[0]) if parts else []
    sites: list[Milepost] = []
    while len(sites) < count:
        if not free:
            raise NoRoom
        candidates = rng.choices(free, k=_MAJOR_CANDIDATES)
        sites.append(max(candidates, key=lambda at: min((hex_distance(at, site) for site in sites), default=0)))
        too_near = within(sites[-1:], _MAJOR_GAP - 1)
        free = [at for at in free if at not in too_near]
    return sites


class _Sites:
    """Hands out mileposts for towns, clear of the cities so far and of the ferries' ends."""

    def __init__(self, land: Land, capitals: Sequence[Milepost], quays: Iterable[Milepost], rng: Random) -> None:
        self._land = land.terrain.keys()
        self._taken = list(capitals)
        self._by_quay = within(quays, 1)
        self._rng = rng

    def take(self, area: set[Milepost], count: int, gap: int) -> list[Milepost]:
        """Up to `count` sites in `area`, `gap` steps from any city, or nearer if they must be."""
        candidates = self._rng.sample(sorted(area), len(area))
        found: list[Milepost] = []
        while len(found) < count and gap >= MIN_CITY_GAP:
            crowded = within(self._taken, gap - 1) | self._by_quay
            for at in candidates:
                if len(found) < count and at not in crowded and has_room(at, "medium", self._land):
                    found.append(at)
                    self._taken.append(at)
                    crowded |= within([at], gap - 1)
            gap = gap * 4 // 5
        return found


def _goods(cities: int, rng: Random) -> list[tuple[str, ...]]:
    """Each city's products: one for most, and two for some."""
    goods = _GOOD_NAMES.split()
    supply = cycle(rng.sample(goods, min(max(round(cities * _GOODS_PER_CITY), _MIN_GOODS), len(goods))))
    products = [tuple(next(supply) for _ in range(1 + (rng.random() < _SECOND_GOOD_SHARE))) for _ in range(cities)]
    return rng.sample(products, cities)


def place_names(rng: Random) -> Iterator[str]:
    """Yields over five thousand different names, the shorter ones first."""
    for parts in ((_FIRST, _LAST), (_FIRST, _MIDDLE, _LAST)):
        names = sorted({"".join(syllables) for syllables in product(*map(str.split, parts))})
        yield from rng.sample(names, len(names))
