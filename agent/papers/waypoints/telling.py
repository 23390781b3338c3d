"""A route in words: the regions that it crosses from city to city."""

from collections.abc import Iterator
from itertools import groupby

from agent.papers.waypoints.regions import Kind, Regions
from crayonrails.graph.arrays import Ints
from crayonrails.hexgrid import hex_distance

_PHRASES = {
    Kind.PLAIN: "across the plain",
    Kind.COAST: "along the coast",
    Kind.PASS: "through the pass",
    Kind.CORRIDOR: "down the corridor",
    Kind.MOUNTAINS: "over the mountains",
}
_WORTH_TELLING = 2
"""Mileposts in a row. A pass is told however short it is."""


def tell_route(regions: Regions, arcs: Ints) -> tuple[str, ...]:
    """A line for each stretch that ends in a city."""
    graph = regions.graph
    lines, stretch = [], []
    for arc in arcs[~graph.inner[arcs]].tolist():
        stretch.append(arc)
        if city := graph.board.city_at.get(graph.ends(arc)[1]):
            # Two visits to one place, with a milepost of another kind between, read as one.
            phrases = [phrase for phrase, _ in groupby(_phrases(regions, stretch))]
            lines.append(f"to {city.name}: {', '.join(phrases) or 'a short way'}")
            stretch = []
    return tuple(lines)


def _phrases(regions: Regions, arcs: list[int]) -> Iterator[str]:
    graph = regions.graph
    for by_ferry, run in groupby(arcs, graph.is_ferry):
        if by_ferry:
            yield "by ferry"
            continue
        for _, visit in groupby(graph.arcs.head[list(run)].tolist(), lambda node: regions.region[node]):
            nodes = list(visit)
            kind = Kind(regions.kind[nodes[0]])
            if len(nodes) < _WORTH_TELLING and kind is not Kind.PASS:
                continue
            if kind in (Kind.PASS, Kind.CORRIDOR):
                middle = graph.mileposts[nodes[len(nodes) // 2]]
                nearest = min(graph.cities, key=lambda city: hex_distance(city.at, middle))
                yield f"{_PHRASES[kind]} near {nearest.name}"
            else:
                yield _PHRASES[kind]
