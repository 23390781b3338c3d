"""Where waypoints go: at stations, in the middle of narrow places, at the corners of obstacles, and in between."""

import numpy as np

from agent.papers.waypoints.regions import Kind, Regions
from crayonrails.boardfile import ALPINE
from crayonrails.graph.arrays import Flags, Longs
from crayonrails.hexgrid import Milepost, within

_OPEN_SPACING = 2
"""How many times further apart waypoints stand where the land has no feature."""


def place_waypoints(regions: Regions, spacing: int) -> Flags:
    """By node. Only stations stand closer than `spacing` steps to one another."""
    graph, kind = regions.graph, regions.kind
    placed: Flags = graph.arcs.site >= 0

    def add(candidates: Longs, apart: int) -> None:
        crowded: set[Milepost] = within((graph.mileposts[node] for node in np.flatnonzero(placed)), apart - 1)
        for node in candidates.tolist():
            if graph.mileposts[node] not in crowded:
                placed[node] = True
                crowded |= within([graph.mileposts[node]], apart - 1)

    for narrow in (Kind.PASS, Kind.CORRIDOR):
        nodes = np.flatnonzero(kind == narrow)
        add(nodes[np.argsort(regions.off_centre[nodes], kind="stable")], spacing)
    # A straight wall fills two of a milepost's six sides, so a wall on just one side is a corner that juts out.
    add(np.flatnonzero((kind != Kind.MOUNTAINS) & (regions.walled.sum(axis=1) == 1)), spacing)
    add(np.flatnonzero(kind != Kind.MOUNTAINS), _OPEN_SPACING * spacing)
    alpine = np.array([graph.board.terrain[at] == ALPINE for at in graph.mileposts])
    add(np.flatnonzero((kind == Kind.MOUNTAINS) & ~alpine), spacing + 1)
    return placed
