"""Geometry of the hexagonal grid (R1). Odd rows are shifted half a step to the right."""

import math
from collections.abc import Iterable

Milepost = tuple[int, int]
"""(column, row)"""

Edge = tuple[Milepost, Milepost]
"""Two mileposts, the lesser first."""


def edge_between(a: Milepost, b: Milepost) -> Edge:
    return (a, b) if a < b else (b, a)


def neighbours(at: Milepost) -> tuple[Milepost, ...]:
    """The six grid points round `at`, clockwise from the east, whether or not the board has mileposts there."""
    col, row = at
    right = col + row % 2
    return (
        (col + 1, row),
        (right, row + 1),
        (right - 1, row + 1),
        (col - 1, row),
        (right - 1, row - 1),
        (right, row - 1),
    )


def hex_distance(a: Milepost, b: Milepost) -> int:
    rows = abs(a[1] - b[1])
    half_columns = abs(2 * (a[0] - b[0]) + a[1] % 2 - b[1] % 2)
    return max(rows, (rows + half_columns) // 2)


def within(centres: Iterable[Milepost], radius: int) -> set[Milepost]:
    """Every grid point at most `radius` steps from one of `centres`."""
    area = set(centres)
    frontier = area
    for _ in range(radius):
        frontier = {near for at in frontier for near in neighbours(at)} - area
        area = area | frontier
    return area


def to_plane(at: Milepost) -> tuple[float, float]:
    """(x, y) with neighbours one unit apart and y growing downwards."""
    return at[0] + at[1] % 2 / 2, at[1] * math.sqrt(3) / 2


def show(at: Milepost) -> str:
    return f"[{at[0]}, {at[1]}]"
