"""Path data for shores, waterways and barriers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours
from maps.drawing.canvas import pixel, plane_pixel, xy
from maps.landforms import Corner, corner_point, corners_of
from maps.plane import Point, between

# How far the shore lies from a milepost towards the empty place next to it.
_SHORE_REACH = 0.6


def shores(land: Set[Milepost]) -> str:
    """A smooth loop round each land mass and each lake."""
    paths = []
    for loop in _shore_loops(land):
        curves = (f"Q{xy(a)} {xy(between(a, b))}" for a, b in pairwise([*loop, loop[0]]))
        paths.append(f"M{xy(between(loop[-1], loop[0]))}{''.join(curves)}Z")
    return "".join(paths)


def waterway(edges: Iterable[Edge], land: Set[Milepost]) -> str:
    """A line that crosses each edge at its middle, in whatever order the edges come."""
    midpoints: defaultdict[Corner, list[Point]] = defaultdict(list)
    for edge in sorted({edge_between(ends[0], ends[1]) for ends in edges}):
        for corner in corners_of(edge):
            midpoints[corner].append(middle(edge))
    paths = []
    for corner, points in midpoints.items():
        bend = plane_pixel(corner_point(corner))
        ends = points + [between(bend, pixel(at), 0.6) for at in sorted(corner) if at not in land]
        if len(ends) == 2:
            paths.append(f"M{xy(ends[0])}Q{xy(between(bend, between(ends[0], ends[1])))} {xy(ends[1])}")
        else:
            paths.extend(f"M{xy(end)}L{xy(bend)}" for end in ends)
    return "".join(paths)


def walls(edges: Iterable[Edge]) -> str:
    return "".join("M" + "L".join(xy(plane_pixel(corner_point(end))) for end in corners_of(edge)) for edge in edges)


def middle(edge: Edge) -> Point:
    return between(pixel(edge[0]), pixel(edge[1]))


def _shore_loops(land: Set[Milepost]) -> Iterator[list[Point]]:
    sides = [(at, side) for at in sorted(land) for side, near in enumerate(neighbours(at)) if near not in land]
    untraced = set(sides)
    for at, side in sides:
        loop = []
        while (at, side) in untraced:
            untraced.remove((at, side))
            loop.append(between(pixel(at), pixel(neighbours(at)[side]), _SHORE_REACH))
            ahead = neighbours(at)[(side + 1) % 6]
            at, side = (ahead, (side - 1) % 6) if ahead in land else (at, (side + 1) % 6)
        if loop:
            yield loop
