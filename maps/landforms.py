"""Turns lines in the plane into waterways and mountain ranges.

A corner is the point between three neighbouring mileposts. A river runs from corner to corner and crosses one edge at
each step, so track cannot slip through it.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, pairwise
from random import Random
from typing import Literal, NamedTuple

from crayonrails.boardfile import CLEAR, Crossing
from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours, to_plane
from maps.plane import Point, distance_to_line, nearest_place, points_along

Corner = frozenset[Milepost]
WaterKind = Literal["river", "lake", "inlet"]

CROSSING_COST: dict[WaterKind, int] = {"river": 2, "lake": 3, "inlet": 3}  # R26


def corners_of(edge: Edge) -> list[Corner]:
    """The corner on each side of an edge."""
    return [frozenset((*edge, third)) for third in neighbours(edge[0]) if third in neighbours(edge[1])]


def corner_point(corner: Corner) -> Point:
    xs, ys = zip(*map(to_plane, sorted(corner)), strict=True)
    return sum(xs) / 3, sum(ys) / 3


class Waterways:
    """A board's crossings, laid in order so that a later river can flow into an earlier one."""

    def __init__(self, land: Collection[Milepost]) -> None:
        self._land = land
        self._wet: set[Corner] = set()
        self.crossings: list[Crossing] = []

    def course(self, line: Sequence[Point]) -> list[Edge]:
        """The edges along `line`, from where it is first on dry land until it meets open water or another course."""
        edges: list[Edge] = []
        for upstream, downstream in pairwise(_corners_along(line)):
            edge = edge_between(*upstream & downstream)
            if all(at in self._land for at in edge):
                edges.append(edge)
                if downstream in self._wet:
                    break
            elif edges:
                break
        return edges

    def add(self, name: str, kind: WaterKind, edges: Sequence[Edge]) -> None:
        self._wet.update(corner for edge in edges for corner in corners_of(edge))
        self.crossings.append(Crossing(name, kind, CROSSING_COST[kind], tuple(edges)))


def _corners_along(line: Sequence[Point]) -> list[Corner]:
    first = nearest_place(line[0])
    path = [_nearest([corner for near in neighbours(first) for corner in corners_of((first, near))], line[0])]
    for point in points_along(line):
        while (step := _nearest([path[-1], *_next_corners(path[-1])], point)) != path[-1]:
            if step in path:
                del path[path.index(step) :]
            path.append(step)
    return path


def _next_corners(corner: Corner) -> list[Corner]:
    return [other for edge in combinations(sorted(corner), 2) for other in corners_of(edge) if other != corner]


def _nearest(corners: Sequence[Corner], point: Point) -> Corner:
    return min(corners, key=lambda corner: math.dist(corner_point(corner), point))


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
