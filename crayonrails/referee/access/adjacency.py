"""The board's buildable edges, and the search that `lines` and `flows` share.

These are dicts and sets, not a `Graph`, because the searches are short and the referee does not import numpy.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import TypeVar

from crayonrails.board import Board
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.rules import SPENDING_LIMIT

Point = TypeVar("Point", bound=tuple[int, ...])
"""A tuple that begins with a column and a row."""


class Adjacency:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.near = {at: (*links, *board.ferry_links.get(at, ())) for at, links in board.links.items()}
        self.towns = frozenset(board.city_at.keys() - board.major_mileposts if board.rules.city_limits else ())
        """The small and medium cities, where they limit who enters (R29)."""
        reachable = board.reachable_from(board.major_mileposts, lambda link, _: link.price <= SPENDING_LIMIT)
        # These hold what one turn's spending can build (R23), from an end that track can reach.
        self.sections, self.ferries = (
            frozenset(
                link.edge
                for at in reachable
                for link in links.get(at, {}).values()
                if link.price <= SPENDING_LIMIT and not link.inner
            )
            for links in (board.links, board.ferry_links)
        )
        centres = sorted(city.at for city in board.majors)
        self.majors = [(at, _nearest_first(at, centres[:index])) for index, at in enumerate(centres) if index]
        """The centre of each major but the first, with the earlier majors' centres, the nearest first."""


adjacency_of = lru_cache(maxsize=8)(Adjacency)


def _nearest_first(at: Milepost, others: list[Milepost]) -> list[Milepost]:
    return sorted(others, key=lambda other: hex_distance(at, other))


def best_first(
    near: Mapping[Point, tuple[Point, ...]],
    is_open: Callable[[Point, Point], object],
    source: Point,
    target: Point,
    limit: int,
) -> dict[Point, Point] | None:
    """Searches greedily towards `target`. Returns the parent of each point reached, or None past `limit` points."""
    column, row = 2 * target[0] + target[1] % 2, target[1]
    reached, point = {source: source}, source
    pending: list[tuple[int, Point, Point]] = []
    while point != target:
        if len(reached) > limit:
            return None
        if target in near[point] and is_open(point, target):
            reached[target] = point
            break
        for to in near[point]:
            if to not in reached and to != target:
                across, down = 2 * to[0] + to[1] % 2 - column, to[1] - row
                heappush(pending, (across * across + 3 * down * down, to, point))
        while point in reached:
            if not pending:
                return reached
            _, to, parent = heappop(pending)
            if to not in reached and is_open(parent, to):
                point = to
        reached[point] = parent
    return reached
