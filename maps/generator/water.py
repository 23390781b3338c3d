"""Runs rivers from the high ground to the shore, and ferries to the islands."""

import math
from collections.abc import Iterator, Set
from itertools import product
from random import Random

from scipy.spatial import KDTree

from crayonrails.boardfile import CLEAR, Crossing, Ferry
from crayonrails.hexgrid import Milepost, hex_distance, to_plane, within
from maps.areas import has_room, interior, shallows
from maps.generator.land import Land
from maps.landforms import Waterways
from maps.plane import Point, between

_MIN_RIVER = 7  # edges
_WIDE_STRETCH = 3  # edges
_TRIES_PER_RIVER = 8
_BEND_LENGTH = 4  # steps
_MAX_FERRY = 8  # steps
_FERRY_COSTS = 4, 12


def lay_rivers(land: Land, count: int, names: Iterator[str], rng: Random) -> tuple[Crossing, ...]:
    """At most `count` rivers. Every third one ends in an inlet, and the one after it rises in a narrow lake."""
    inland = sorted(interior(land.mainland, 3))
    springs = [at for at in inland if land.terrain[at] != CLEAR] or inland
    shore = [to_plane(at) for at in sorted(shallows(land.mainland))]
    shore_finder = KDTree(shore)
    waterways = Waterways(land.mainland)
    drained: set[Milepost] = set()
    coast = set(land.coast)
    laid = 0
    for spring in rng.sample(springs, min(len(springs), _TRIES_PER_RIVER * count)):
        if laid == count or spring in drained:
            continue
        mouth = shore[shore_finder.query(to_plane(spring))[1]]
        edges = waterways.course(_meander(to_plane(spring), mouth, rng))
        if len(edges) < _MIN_RIVER:
            continue
        name = next(names)
        drained |= within((a for a, _ in edges), 3)
        if len(edges) >= _MIN_RIVER + _WIDE_STRETCH:
            if laid % 3 == 0 and coast.issuperset(edges[-1]):
                waterways.add(f"{name} Firth", "inlet", edges[-_WIDE_STRETCH:])
                edges = edges[:-_WIDE_STRETCH]
            elif laid % 3 == 1:
                waterways.add(f"Lake {name}", "lake", edges[:_WIDE_STRETCH])
                edges = edges[_WIDE_STRETCH:]
        waterways.add(name, "river", edges)
        laid += 1
    return tuple(waterways.crossings)


def ferry_to(island: Set[Milepost], mainland: Set[Milepost], name: str) -> Ferry | None:
    """The shortest crossing whose ends have as many ways in as a small city, unless it is too long."""
    quays = [at for at in within(island, _MAX_FERRY) if has_room(at, "small", mainland)]
    landings = [at for at in island if has_room(at, "small", island)]
    crossings = [(hex_distance(*ends), ends) for ends in product(quays, landings)]
    if not crossings:
        return None
    steps, ends = min(crossings)
    return Ferry(f"{name} Ferry", ends, min(max(2 * (steps - 1), _FERRY_COSTS[0]), _FERRY_COSTS[1]))


def _meander(spring: Point, mouth: Point, rng: Random) -> list[Point]:
    length = math.dist(spring, mouth)
    bends = math.ceil(length / _BEND_LENGTH)
    across = (spring[1] - mouth[1]) / length, (mouth[0] - spring[0]) / length
    sweep = rng.uniform(-0.3, 0.3) * length
    line = [spring]
    for bend in range(1, bends):
        x, y = between(spring, mouth, bend / bends)
        offset = sweep * math.sin(math.pi * bend / bends) + rng.uniform(-1.2, 1.2)
        line.append((x + offset * across[0], y + offset * across[1]))
    return [*line, mouth]
