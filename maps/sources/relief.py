"""Turns mountain ranges, given as lines, into terrain."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from crayonrails.boardfile import CLEAR
from crayonrails.hexgrid import Milepost, to_plane
from maps.plane import Point, distance_to_line


class MountainRange(NamedTuple):
    """`density` is the share of its mileposts that get `mark`. The others are passes."""

    spine: Sequence[Point]
    width: float
    density: float
    mark: str


def raise_ranges(land: Iterable[Milepost], ranges: Sequence[MountainRange], rng: Random) -> dict[Milepost, str]:
    """Each milepost's terrain mark. A later range lies on top of an earlier one."""
    terrain = dict.fromkeys(sorted(land), CLEAR)
    for spine, width, density, mark in ranges:
        for at in terrain:
            if rng.random() < density and distance_to_line(to_plane(at), spine) <= width / 2:
                terrain[at] = mark
    return terrain
