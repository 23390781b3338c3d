"""Rivals that play as `swift` does and spend their spare cash on walls.

crayonrails arena --bots benchmarks/blockers.py:Ringer,swift --games 100
"""

from functools import lru_cache

import networkx as nx

from agent.bots.stock import Swift
from crayonrails import Action, Board, Build, EndTurn, View
from crayonrails.hexgrid import Edge, Milepost, edge_between

_Wall = tuple[Edge, ...]


@lru_cache(maxsize=256)
def cheapest_wall(board: Board, inside: tuple[str, ...]) -> tuple[int, _Wall]:
    """The price and the edges of the cheapest cut between these majors and the others. It keeps clear of cities."""
    graph = nx.Graph()
    for a, links in board.links.items():
        for b, link in links.items():
            at_city = a in board.city_at or b in board.city_at
            graph.add_edge(a, b, capacity=1000 if at_city else link.price + board.links[b][a].price)
    graph.add_edges_from((city.at, "in" if city.name in inside else "out") for city in board.majors)
    price, (within, _) = nx.minimum_cut(graph, "in", "out")
    mileposts = within - {"in"}
    return price, tuple(sorted(edge_between(a, b) for a in mileposts for b in board.links[a] if b not in within))


class Blocker(Swift):
    """Builds all of its walls that the rules allow. It leaves the dearest edges for last, so those stay as the gaps."""

    walls_at_once = 1
    kept_cash = 25
    _turn_is_over = False

    def sides(self, board: Board) -> list[tuple[str, ...]]:
        """The sets of majors that it may wall in."""
        raise NotImplementedError

    def act(self, view: View) -> Action:
        if not self._turn_is_over:
            action = super().act(view)
            if action != EndTurn() or view.position.turn.lost:
                return action
        build = self._next_build(view) if view.position.round > 6 and view.me.cash > self.kept_cash else None
        self._turn_is_over = build is not None
        return build or EndTurn()

    def _next_build(self, view: View) -> Action | None:
        owner = view.track.owner
        walls = (wall for _, wall in sorted(cheapest_wall(view.board, side) for side in self.sides(view.board)))
        unbroken = [wall for wall in walls if all(owner.get(edge, view.seat) == view.seat for edge in wall)]
        for wall in unbroken[: self.walls_at_once]:
            if build := self._extend(view, [edge for edge in wall if edge not in owner]):
                return build
        return None

    def _extend(self, view: View, missing: list[Edge]) -> Action | None:
        own: dict[Milepost, int] = view.track.sections_at[view.seat]
        steps = [(a, b) for edge in missing for a, b in (edge, edge[::-1]) if a in own]
        if steps:
            builds = map(Build, sorted(steps, key=lambda step: view.board.links[step[0]][step[1]].price))
            return next(filter(view.is_legal, builds), None)
        routes = [route for edge in missing for city in view.board.majors if (route := view.route(edge[0], city))]
        return view.next_build(min(routes, key=lambda route: route.price, default=None))


class Ringer(Blocker):
    """Rings the two majors that are cheapest to ring, of those that no rival has reached."""

    walls_at_once = 2

    def sides(self, board: Board) -> list[tuple[str, ...]]:
        return [(city.name,) for city in board.majors]


class Cutter(Blocker):
    """Cuts the map in two, with at least two majors on each side."""

    def sides(self, board: Board) -> list[tuple[str, ...]]:
        orders = (sorted(board.majors, key=lambda city: city.at[axis]) for axis in (0, 1))
        counts = range(2, len(board.majors) - 1)
        return [tuple(city.name for city in order[:count]) for order in orders for count in counts]
