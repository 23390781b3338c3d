"""Where a city can stand, so that every player it admits has a way in (R29, R30)."""

from collections.abc import Set

from crayonrails.boardfile import Size
from crayonrails.hexgrid import Milepost
from maps.areas import ways_in

CITY_GAP = 3
"""The least number of steps between two cities' centres."""

LEAST_WAYS_IN: dict[Size, int] = {"small": 3, "medium": 4, "major": 6}


def has_room(at: Milepost, size: Size, land: Set[Milepost]) -> bool:
    return at in land and ways_in(at, land) >= LEAST_WAYS_IN[size]
