"""Cheapest routes for bot authors. The referee's own checks decide which cities admit them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from crayonrails.board import Board
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.queries.route import Leg, Route, missing_legs
from crayonrails.referee.access.paths import first_reserved
from crayonrails.referee.access.places import Allowance, allowances, check_allowances
from crayonrails.referee.state import GameState
from crayonrails.rules import FERRY_OWNERS, FERRY_STEPS, SPENDING_LIMIT

Step = tuple[Milepost, Milepost]
Path = tuple[Milepost, ...]


class _Way(NamedTuple):
    path: Path
    price: int
    legs: tuple[Leg, ...]
    """Those to build."""
    at_stations: tuple[Leg, ...]
    """The legs to build that touch a city or a ferry's end."""


class _Graph:
    """Both ways along each edge and ferry of a board, in the order of a sparse matrix."""

    def __init__(self, board: Board) -> None:
        self.mileposts = list(board.terrain)
        self.stations = tuple(sorted(board.stations))
        self.number = {at: number for number, at in enumerate(self.mileposts)}
        self.slot: dict[Step, int] = {}
        self.row_starts = [0]
        for at in self.mileposts:
            for to in board.ferry_links.get(at, {}) | board.links[at]:
                self.slot[at, to] = len(self.slot)
            self.row_starts.append(len(self.slot))
        self.ends = np.array([self.number[to] for _, to in self.slot], dtype=np.int32)
        ways = [Leg.between(board, *step) for step in self.slot]
        self.steps = np.array([FERRY_STEPS if leg.is_ferry else 1 for leg in ways])
        self.prices = np.array([leg.price if leg.price <= SPENDING_LIMIT else np.inf for leg in ways], dtype=float)


_graph_of = lru_cache(maxsize=16)(_Graph)


class _Tree:
    """The lightest paths from some starts. Paths share their beginnings, so each step is looked at once."""

    def __init__(self, state: GameState, seat: int, weights: NDArray[np.float64], starts: Path) -> None:
        self._state, self._seat = state, seat
        self._graph = graph = _graph_of(state.board)
        matrix = csr_array((weights, graph.ends, graph.row_starts), shape=(len(graph.mileposts),) * 2)
        sources = [graph.number[at] for at in starts]
        self._weights, previous, _ = dijkstra(matrix, indices=sources, min_only=True, return_predecessors=True)
        self._previous: list[int] = previous.tolist()
        self._ways: dict[int, _Way] = {number: _Way((graph.mileposts[number],), 0, (), ()) for number in sources}

    def way_to(self, goals: Path) -> _Way | None:
        graph, stations = self._graph, self._state.board.stations
        number = min((graph.number[goal] for goal in goals), key=self._weights.__getitem__)
        if np.isinf(self._weights[number]):
            return None
        unvisited = []
        while number not in self._ways:
            unvisited.append(number)
            number = self._previous[number]
        way = self._ways[number]
        for number in reversed(unvisited):
            path, (_, price, legs, at_stations) = (*way.path, graph.mileposts[number]), way
            for leg in missing_legs(self._state, self._seat, path[-2:]):
                price, legs = price + leg.price, (*legs, leg)
                at_stations += () if stations.isdisjoint(leg.edge) else (leg,)
            way = self._ways[number] = _Way(path, price, legs, at_stations)
        return way


class RouteFinder:
    """Answers for one seat in one state, and keeps its searches: goals from one start share a search."""

    def __init__(self, state: GameState, seat: int, step_cost: float) -> None:
        self._state, self._seat = state, seat
        self._graph = graph = _graph_of(state.board)
        self._trees: dict[tuple[Path, frozenset[Step]], _Tree] = {}
        self._routes: dict[tuple[Path, Path, frozenset[Step]], Route | None] = {}
        self._barred: dict[tuple[Leg, ...], Step | None] = {(): None}
        self._allowances: dict[Milepost, list[Allowance]] = {}
        prices = graph.prices.copy()
        for (a, b), price in self._prices_of_built_edges():
            prices[graph.slot[a, b]] = prices[graph.slot[b, a]] = price
        self._weights = prices + step_cost * graph.steps
        self._network: Path | None = None

    def from_network(self, goals: Path) -> Route | None:
        if self._network is None:
            board, track = self._state.board, self._state.track
            self._network = tuple(sorted(track.main_line(board, self._seat) or board.major_mileposts))
        return self.between(self._network, goals)

    def between(self, starts: Path, goals: Path, closed: frozenset[Step] = frozenset()) -> Route | None:
        """The lightest route that the right of access allows."""
        if (key := (starts, goals, closed)) not in self._routes:
            self._routes[key] = self._search(starts, goals, closed)
        return self._routes[key]

    def from_train(self, at: Milepost, goals: Path) -> Route | None:
        board, behind = self._state.board, self._state.position.players[self._seat].came_from
        route = self.between((at,), goals)
        if not route or route.path[1:2] != (behind,) or board.rules.reverse_anywhere or at in board.stations:
            return route
        # R13: the train runs on to the nearest place where it may turn.
        onward = self.between((at,), self._graph.stations, frozenset([(at, route.path[1])]))
        back = onward and self.between(onward.path[-1:], goals)
        if not onward or not back:
            return None
        path = onward.path + back.path[1:]
        return Route(path, sum(leg.price for leg in missing_legs(self._state, self._seat, path)))

    def _search(self, starts: Path, goals: Path, closed: frozenset[Step]) -> Route | None:
        """Steps that are forbidden are closed one by one."""
        while way := self._tree(starts, closed).way_to(goals):
            if (barred := self._first_barred(way.at_stations) or self._first_reserved(way.legs)) is None:
                return Route(way.path, way.price)
            closed |= {barred}
        return None

    def _tree(self, starts: Path, closed: frozenset[Step]) -> _Tree:
        if (starts, closed) not in self._trees:
            weights = self._weights.copy()
            weights[[self._graph.slot[step] for step in closed]] = np.inf
            self._trees[starts, closed] = _Tree(self._state, self._seat, weights, starts)
        return self._trees[starts, closed]

    def _first_barred(self, legs: tuple[Leg, ...]) -> Step | None:
        if legs not in self._barred:
            try:
                check_allowances(self._state.board, self._allowed_at, *_by_kind(legs))
                self._barred[legs] = None
            except Refusal:
                self._barred[legs] = self._first_barred(legs[:-1]) or (legs[-1].start, legs[-1].end)
        return self._barred[legs]

    def _first_reserved(self, legs: tuple[Leg, ...]) -> Step | None:
        reserved = first_reserved(self._state, self._seat, *_by_kind(legs))
        return next((leg.start, leg.end) for leg in legs if leg.edge == reserved.edge) if reserved else None

    def _allowed_at(self, at: Milepost) -> list[Allowance]:
        if at not in self._allowances:
            self._allowances[at] = allowances(self._state, self._seat, at)
        return self._allowances[at]

    def _prices_of_built_edges(self) -> Iterator[tuple[Edge, float]]:
        board, track = self._state.board, self._state.track
        for edge, owner in track.owner.items():
            yield edge, 0 if owner == self._seat else np.inf
        for (a, b), owners in track.ferry_owners.items():
            if b not in board.links[a] and (self._seat in owners or len(owners) >= FERRY_OWNERS):
                yield (a, b), 0 if self._seat in owners else np.inf


def _by_kind(legs: tuple[Leg, ...]) -> tuple[list[Edge], list[Edge]]:
    """The sections and the ferries."""
    return [leg.edge for leg in legs if not leg.is_ferry], [leg.edge for leg in legs if leg.is_ferry]
