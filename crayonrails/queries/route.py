"""A route, and the next legal action along it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from crayonrails.actions import Action, Build, BuildFerry, Cross, Move
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.referee.movement import walk
from crayonrails.referee.state import GameState
from crayonrails.rules import SPENDING_LIMIT


class Route(NamedTuple):
    """A path of mileposts, and the `price` of all the track that the player lacks along it."""

    path: tuple[Milepost, ...]
    price: int

    @property
    def steps(self) -> int:
        return len(self.path) - 1


class Leg(NamedTuple):
    """One step of a route. It is `outwards` if it enters a major and is cheaper to build from there."""

    start: Milepost
    end: Milepost
    edge: Edge
    price: int
    is_ferry: bool
    outwards: bool


def missing_legs(state: GameState, seat: int, path: tuple[Milepost, ...], limit: int | None = None) -> list[Leg]:
    """The distinct legs of `path` that `seat` has yet to build, up to `limit` of them."""
    board = state.board
    missing: dict[Edge, Leg] = {}
    for start, end in pairwise(path):
        if len(missing) == limit:
            break
        is_ferry = end not in board.links[start]
        links = board.ferry_links if is_ferry else board.links
        edge, price, inner = links[start][end]
        if not (seat in state.track.ferry_owners.get(edge, ()) if is_ferry else inner or edge in state.track.owner):
            back = links[end][start].price
            outwards = end in board.major_mileposts and back < price
            missing.setdefault(edge, Leg(start, end, edge, back if outwards else price, is_ferry, outwards))
    return list(missing.values())


def next_build(
    state: GameState, seat: int, route: Route, is_legal: Callable[[Action], bool]
) -> Build | BuildFerry | None:
    """The longest legal build in the route's first gap."""
    budget = SPENDING_LIMIT - state.position.turn.spent
    return next(filter(is_legal, builds(missing_legs(state, seat, route.path, SPENDING_LIMIT), budget)), None)


def next_move(state: GameState, route: Route, is_legal: Callable[[Action], bool]) -> Move | Cross | None:
    """The longest legal run along the route from the train's place on it."""
    at = state.player.at
    if at is None or at not in route.path[:-1]:
        return None
    path = route.path[route.path.index(at) :]
    if path[1] not in state.board.links[at]:
        return Cross(path[1]) if is_legal(Cross(path[1])) else None
    steps = 0
    with suppress(Refusal):
        for _ in walk(state, path):
            steps += 1
    return next(filter(is_legal, (Move(path[: count + 1]) for count in range(steps, 0, -1))), None)


def builds(missing: list[Leg], budget: int = SPENDING_LIMIT) -> Iterator[Build | BuildFerry]:
    """Candidate builds for the first gap, the longest first."""
    if not missing:
        return
    first = missing[0]
    if first.is_ferry or first.outwards:
        ends = (first.end, first.start) if first.outwards else (first.start, first.end)
        yield BuildFerry(*ends) if first.is_ferry else Build(ends)
        return
    path = [first.start]
    for leg in missing:
        budget -= leg.price
        if leg.start != path[-1] or leg.is_ferry or leg.outwards or (budget < 0 and len(path) > 1):
            break
        path.append(leg.end)
    for length in range(len(path), 1, -1):
        yield Build(tuple(path[:length]))
