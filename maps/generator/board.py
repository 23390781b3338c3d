"""Assembles a generated board."""

import math
from contextlib import suppress
from random import Random

from crayonrails.boardfile import MAX_CARDS, MAX_CITIES, MAX_SIDE, BoardFile
from crayonrails.errors import BadInput
from crayonrails.rules import Rules
from maps.deck import usual_chips, with_cards
from maps.events import event_cards, event_sites
from maps.generator.cities import NoRoom, place_cities, place_names
from maps.generator.land import shape_land
from maps.generator.water import ferry_to, lay_rivers
from maps.serialize import terrain_rows

USUAL_SIDE = 60
MIN_SIDE = 24
MAX_AREA = 400_000
MIN_CITIES = 12
MIN_CARDS = 30

_USUAL_MAJORS = 7
_USUAL_CITIES = 60
_USUAL_RIVERS = 14
_USUAL_CARDS = 147
_AREA_PER_CITY = 30
_ATTEMPTS = 10


def generate_board(
    seed: int, cols: int = USUAL_SIDE, rows: int = USUAL_SIDE, *, cities: int | None = None, cards: int | None = None
) -> BoardFile:
    """The same arguments give the same board. `cities` and `cards` suit the size unless given.

    Raises `BadInput` for a size or a count beyond the limits.
    """
    _check_range("columns", cols, MIN_SIDE, MAX_SIDE)
    _check_range("rows", rows, MIN_SIDE, MAX_SIDE)
    _check_range("columns × rows", cols * rows, MIN_SIDE**2, MAX_AREA)
    scale = cols * rows / USUAL_SIDE**2
    if cities is None:
        # Bots keep a table of the whole board for each city, so on large boards cities thin out.
        cities = max(round(_USUAL_CITIES * min(scale, math.sqrt(scale))), MIN_CITIES)
    _check_range("cities at this size", cities, MIN_CITIES, min(cols * rows // _AREA_PER_CITY, MAX_CITIES))
    if cards is None:
        cards = round(_USUAL_CARDS * max(cities / _USUAL_CITIES, 1))
    _check_range("cards", cards, MIN_CARDS, MAX_CARDS)

    rng = Random(f"board {seed}")
    name = f"generated:{seed}" if cols == rows == USUAL_SIDE else f"generated:{seed}:{cols}x{rows}"
    for _ in range(_ATTEMPTS):
        with suppress(NoRoom):
            return with_cards(_board_without_cards(name, cols, rows, cities, rng), seed, cards)
    raise BadInput(f"{name} has no room for {cities} cities; ask for fewer, or for a larger board")


def _check_range(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"a generated board has {low:,} to {high:,} {what}, not {value:,}")


def _board_without_cards(name: str, cols: int, rows: int, city_count: int, rng: Random) -> BoardFile:
    stretch = math.sqrt(cols * rows) / USUAL_SIDE
    names = place_names(rng)
    land = shape_land(cols, rows, round(rng.uniform(1, 2.4) * stretch), rng)
    ferries = [ferry for island in land.islands if (ferry := ferry_to(island, land.mainland, next(names)))]
    majors = min(round(_USUAL_MAJORS * math.sqrt(stretch)), city_count // 3)
    cities = place_cities(land, ferries, majors, city_count, names, rng)
    crossings = lay_rivers(land, math.ceil(_USUAL_RIVERS * stretch), names, rng)
    # The way to the majors grows with the board's longer side, and so must the time allowed.
    turn_limit = round(Rules().turn_limit * max(cols, rows) / USUAL_SIDE)
    return BoardFile(
        format=1,
        name=name,
        rules={"turn_limit": turn_limit} if turn_limit > Rules().turn_limit else {},
        terrain=terrain_rows(land.terrain, cols, rows),
        cities=cities,
        chips=usual_chips(cities),
        crossings=crossings,
        ferries=tuple(ferries),
        cards=(),
        events=event_cards(event_sites(land.terrain, land.coast, cities, crossings, rng), land.coast),
    )
