"""Finds the routes of `View.route`. The referee's own checks decide which of them the player may build."""

from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from crayonrails.errors import Refusal
from crayonrails.graph.arrays import Floats, Graph, graph_of
from crayonrails.graph.dijkstra import dijkstra
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.queries.route import Leg, Route, missing_legs
from crayonrails.referee.access.city_limits import allowances, check_allowances
from crayonrails.referee.access.walls import first_reserved
from crayonrails.referee.state import GameState
from crayonrails.rules import FERRY_OWNERS

_Step = tuple[Milepost, Milepost]
_Path = tuple[Milepost, ...]


class _Candidate(NamedTuple):
    """A route that has yet to be checked against the right of access."""

    path: _Path
    price: int
    to_build: tuple[Leg, ...]
    at_stations: tuple[Leg, ...]
    """The legs to build that touch a city or a ferry's end."""


class _Tree:
    """The lightest paths from `starts`. They share their beginnings, so each step is priced only once."""

    def __init__(self, state: GameState, seat: int, graph: Graph, weights: Floats, starts: _Path) -> None:
        self._state, self._seat, self._graph = state, seat, graph
        self._priced = {graph.node[at]: _Candidate((at,), 0, (), ()) for at in starts}
        tree = dijkstra(graph.arcs.first, graph.arcs.head, weights, list(self._priced))
        self._distance, self._parent = tree.distance.item, tree.parent.item

    def to_nearest(self, goals: _Path) -> _Candidate | None:
        graph, stations = self._graph, self._state.board.stations
        node = min((graph.node[goal] for goal in goals), key=self._distance)
        if self._distance(node) == np.inf:
            return None
        unpriced = []
        while node not in self._priced:
            unpriced.append(node)
            node = self._parent(node)
        candidate = self._priced[node]
        for node in reversed(unpriced):
            path, price, to_build, at_stations = candidate
            path += (graph.mileposts[node],)
            for leg in missing_legs(self._state, self._seat, path[-2:]):
                price, to_build = price + leg.price, (*to_build, leg)
                at_stations += () if stations.isdisjoint(leg.edge) else (leg,)
            candidate = self._priced[node] = _Candidate(path, price, to_build, at_stations)
        return candidate


class RouteFinder:
    """Finds routes for one seat in one state. Goals with the same start share one search."""

    def __init__(self, state: GameState, seat: int, step_cost: float) -> None:
        self._state, self._seat = state, seat
        self._graph = graph_of(state.board)
        self._trees: dict[tuple[_Path, frozenset[_Step]], _Tree] = {}
        self._routes: dict[tuple[_Path, _Path, frozenset[_Step]], Route | None] = {}
        self._barred: dict[tuple[Leg, ...], _Step | None] = {(): None}
        self._allowed_at = cache(partial(allowances, state, seat))
        self._weights = self._prices() + step_cost * self._graph.arcs.length

    @cached_property
    def _network(self) -> _Path:
        board = self._state.board
        return tuple(sorted(self._state.track.main_line(board, self._seat) or board.major_mileposts))

    @cached_property
    def _stations(self) -> _Path:
        return tuple(sorted(self._state.board.stations))

    def from_network(self, goals: _Path) -> Route | None:
        return self.between(self._network, goals)

    def between(self, starts: _Path, goals: _Path, closed: frozenset[_Step] = frozenset()) -> Route | None:
        """The lightest route that the right of access allows."""
        if (key := (starts, goals, closed)) not in self._routes:
            self._routes[key] = self._search(starts, goals, closed)
        return self._routes[key]

    def from_train(self, at: Milepost, goals: _Path) -> Route | None:
        board, behind = self._state.board, self._state.position.players[self._seat].came_from
        route = self.between((at,), goals)
        if not route or route.path[1:2] != (behind,) or board.rules.reverse_anywhere or at in board.stations:
            return route
        # R13: the train runs on to the nearest place where it may turn.
        onward = self.between((at,), self._stations, frozenset([(at, route.path[1])]))
        back = onward and self.between(onward.path[-1:], goals)
        if not onward or not back:
            return None
        path = onward.path + back.path[1:]
        return Route(path, sum(leg.price for leg in missing_legs(self._state, self._seat, path)))

    def _search(self, starts: _Path, goals: _Path, closed: frozenset[_Step]) -> Route | None:
        """Closes the first forbidden step of the lightest route and searches again, until a route is allowed."""
        while found := self._tree(starts, closed).to_nearest(goals):
            if (barred := self._first_barred(found.at_stations) or self._first_reserved(found.to_build)) is None:
                return Route(found.path, found.price)
            closed |= {barred}
        return None

    def _tree(self, starts: _Path, closed: frozenset[_Step]) -> _Tree:
        if (starts, closed) not in self._trees:
            weights = self._weights.copy()
            weights[[self._arc(*step) for step in closed]] = np.inf
            self._trees[starts, closed] = _Tree(self._state, self._seat, self._graph, weights, starts)
        return self._trees[starts, closed]

    def _first_barred(self, legs: tuple[Leg, ...]) -> _Step | None:
        if legs not in self._barred:
            try:
                check_allowances(self._state.board, self._allowed_at, *_sections_and_ferries(legs))
                self._barred[legs] = None
            except Refusal:
                self._barred[legs] = self._first_barred(legs[:-1]) or (legs[-1].start, legs[-1].end)
        return self._barred[legs]

    def _first_reserved(self, legs: tuple[Leg, ...]) -> _Step | None:
        reserved = first_reserved(self._state, self._seat, *_sections_and_ferries(legs))
        return next((leg.start, leg.end) for leg in legs if leg.edge == reserved.edge) if reserved else None

    def _arc(self, a: Milepost, b: Milepost) -> int:
        return self._graph.land_arc(a, b) if b in self._state.board.links[a] else self._graph.ferry_arc(a, b)

    def _prices(self) -> Floats:
        """Each arc's price, which is 0 on the player's own track and infinite where rivals have left no room."""
        graph, track = self._graph, self._state.track
        built = {graph.land_arc(*edge): 0 if owner == self._seat else np.inf for edge, owner in track.owner.items()}
        for (a, b), owners in track.ferry_owners.items():
            if b not in graph.board.links[a] and (self._seat in owners or len(owners) >= FERRY_OWNERS):
                built[graph.ferry_arc(a, b)] = 0 if self._seat in owners else np.inf
        prices, arcs = graph.route_price.copy(), np.fromiter(built, int)
        prices[arcs] = prices[graph.arcs.twin[arcs]] = np.fromiter(built.values(), float)
        return prices


def _sections_and_ferries(legs: tuple[Leg, ...]) -> tuple[list[Edge], list[Edge]]:
    return [leg.edge for leg in legs if not leg.is_ferry], [leg.edge for leg in legs if leg.is_ferry]
