"""Sets of places on the grid: land masses, shores and interiors."""

from collections.abc import Iterable, Set

from crayonrails.hexgrid import Milepost, neighbours, within


def grid(cols: int, rows: int) -> list[Milepost]:
    return [(col, row) for row in range(rows) for col in range(cols)]


def regions(places: Iterable[Milepost]) -> list[set[Milepost]]:
    """The connected parts of `places`, the largest first, and of equal ones the topmost."""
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


def ways_in(at: Milepost, land: Set[Milepost]) -> int:
    return sum(near in land for near in neighbours(at))


def shallows(land: Set[Milepost]) -> set[Milepost]:
    """The places without a milepost that are next to one."""
    return {near for at in land for near in neighbours(at) if near not in land}


def interior(land: Set[Milepost], depth: int) -> set[Milepost]:
    """The mileposts with nothing but land within `depth` steps."""
    return set(land) - within(shallows(land), depth)


def sea_coast(land: Set[Milepost], cols: int, rows: int) -> list[Milepost]:
    """The mileposts next to the sea, which is the water that reaches the rim of the grid."""
    waters = regions(at for at in grid(cols, rows) if at not in land)
    seas = [water for water in waters if any(col in (0, cols - 1) or row in (0, rows - 1) for col, row in water)]
    sea = set().union(*seas)
    return sorted(at for at in land if not sea.isdisjoint(neighbours(at)))
