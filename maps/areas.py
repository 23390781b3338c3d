"""Sets of places on the grid: land masses, shores, interiors and sites for cities."""

from collections.abc import Iterable, Set

from crayonrails.boardfile import Size
from crayonrails.hexgrid import Milepost, neighbours, within

MIN_CITY_GAP = 3  # steps between centres
MIN_WAYS_IN: dict[Size, int] = {"small": 3, "medium": 4, "major": 6}


def grid(cols: int, rows: int) -> list[Milepost]:
    return [(col, row) for row in range(rows) for col in range(cols)]


def connected_parts(places: Iterable[Milepost]) -> list[set[Milepost]]:
    """The connected components of `places`, from the largest down. The topmost comes first in a tie."""
    left = set(places)
    parts = []
    for first in sorted(left, key=lambda at: (at[1], at[0])):
        if first in left:
            left.remove(first)
            part = [first]
            for at in part:
                found = left.intersection(neighbours(at))
                left -= found
                part += found
            parts.append(set(part))
    return sorted(parts, key=len, reverse=True)


def has_room(at: Milepost, size: Size, land: Set[Milepost]) -> bool:
    """Whether a city here would have a way in for every player that it admits (R29, R30)."""
    return at in land and sum(near in land for near in neighbours(at)) >= MIN_WAYS_IN[size]


def shallows(land: Set[Milepost]) -> set[Milepost]:
    """The places without a milepost that are next to one."""
    return {near for at in land for near in neighbours(at) if near not in land}


def interior(land: Set[Milepost], depth: int) -> set[Milepost]:
    """The mileposts with nothing but land within `depth` steps."""
    return set(land) - within(shallows(land), depth)


def sea_coast(land: Set[Milepost], cols: int, rows: int) -> list[Milepost]:
    """The mileposts next to the sea, which is the water that reaches the rim of the grid."""
    waters = connected_parts(at for at in grid(cols, rows) if at not in land)
    seas = [water for water in waters if any(col in (0, cols - 1) or row in (0, rows - 1) for col, row in water)]
    sea = set().union(*seas)
    return sorted(at for at in land if not sea.isdisjoint(neighbours(at)))
