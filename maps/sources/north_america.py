"""Builds `north-america` by laying a grid over the geography in north_america.toml."""

import math
from collections.abc import Sequence, Set
from importlib.resources import files
from random import Random

import msgspec
from msgspec import Struct

from crayonrails.boardfile import ALPINE, MOUNTAIN, BoardFile, City, Size
from crayonrails.hexgrid import Milepost, hex_distance, to_plane, within
from maps.areas import MIN_CITY_GAP, connected_parts, grid, has_room, sea_coast
from maps.deck import usual_chips, with_cards
from maps.events import EventSites, event_cards
from maps.landforms import MountainRange, WaterKind, Waterways, raise_ranges
from maps.plane import Point, is_inside, nearest_place
from maps.serialize import terrain_rows

COLS, ROWS = 64, 58
MILES_PER_STEP = 51.3
SEED = 1
CARDS = 147

_EARTH_RADIUS_MILES = 3959
_STANDARD_PARALLELS = 20, 44
_CENTRAL_MERIDIAN = 96
# Where the central meridian meets the top row.
_TOP_LATITUDE, _TOP_COLUMN = 53.0, 29.5

_LatLong = tuple[float, float]
"""(degrees north, degrees west)"""


class _Range(Struct):
    spine: list[_LatLong]
    width: float
    density: float


class _City(Struct):
    at: _LatLong
    goods: tuple[str, ...]


class _Events(Struct):
    derailments: list[tuple[str, str]]
    snows: list[str]
    fogs: list[str]
    storms: list[str]
    floods: list[str]


class _Geography(Struct):
    outline: list[_LatLong]
    lakes: dict[str, list[_LatLong]]
    waterways: dict[WaterKind, dict[str, list[_LatLong]]]
    mountains: dict[str, _Range]
    alps: dict[str, _Range]
    events: _Events
    cities: dict[Size, dict[str, _City]]


def build_north_america() -> BoardFile:
    geography = msgspec.toml.decode((files("maps.sources") / "north_america.toml").read_bytes(), type=_Geography)
    land = _land(geography)
    ranges = [
        MountainRange(_project_line(chain.spine), chain.width / MILES_PER_STEP, chain.density, mark)
        for mark, chains in ((MOUNTAIN, geography.mountains), (ALPINE, geography.alps))
        for chain in chains.values()
    ]
    waterways = Waterways(land)
    for kind, lines in geography.waterways.items():
        for name, line in lines.items():
            waterways.add(name, kind, waterways.course(_project_line(line)))
    cities, events = _cities(geography, land), geography.events
    snows, fogs, storms = ([cities[name] for name in names] for names in (events.snows, events.fogs, events.storms))
    sites = EventSites([(cities[a], cities[b]) for a, b in events.derailments], snows, fogs, storms, events.floods)
    file = BoardFile(
        format=1,
        name="north-america",
        terrain=terrain_rows(raise_ranges(land, ranges, Random(SEED)), COLS, ROWS),
        cities=tuple(cities.values()),
        chips=usual_chips(cities.values()),
        crossings=tuple(waterways.crossings),
        cards=(),
        events=event_cards(sites, sea_coast(land, COLS, ROWS)),
    )
    return with_cards(file, SEED, CARDS)


def project(position: _LatLong) -> Point:
    """Albers' equal-area conic projection, so that every milepost stands for as much land."""
    south, north = (math.sin(math.radians(parallel)) for parallel in _STANDARD_PARALLELS)
    cone = (south + north) / 2

    def radius(latitude: float) -> float:
        on_unit_globe = math.sqrt(1 + south * north - 2 * cone * math.sin(math.radians(latitude))) / cone
        return on_unit_globe * _EARTH_RADIUS_MILES / MILES_PER_STEP

    angle = cone * math.radians(_CENTRAL_MERIDIAN - position[1])
    reach = radius(position[0])
    return _TOP_COLUMN + reach * math.sin(angle), reach * math.cos(angle) - radius(_TOP_LATITUDE)


def _project_line(line: Sequence[_LatLong]) -> list[Point]:
    return [project(position) for position in line]


def _land(geography: _Geography) -> set[Milepost]:
    outline = _project_line(geography.outline)
    lakes = [_project_line(shore) for shore in geography.lakes.values()]
    return connected_parts(
        at
        for at in grid(COLS, ROWS)
        if is_inside(to_plane(at), outline) and not any(is_inside(to_plane(at), lake) for lake in lakes)
    )[0]


def _cities(geography: _Geography, land: Set[Milepost]) -> dict[str, City]:
    """Each city takes the milepost nearest its true position that has room for it, the larger cities first."""
    cities: dict[str, City] = {}
    for size, places in geography.cities.items():
        for name, place in places.items():
            point = project(place.at)
            # Real towns lie closer together than generated ones.
            gaps = {city.at: MIN_CITY_GAP - (city.size != "major") for city in cities.values()}
            sites = [
                (math.dist(to_plane(at), point), at)
                for at in within([nearest_place(point)], MIN_CITY_GAP)
                if has_room(at, size, land) and all(hex_distance(at, other) >= gap for other, gap in gaps.items())
            ]
            cities[name] = City(name, min(sites)[1], size, place.goods)
    return cities
