"""A chooser that spends spare money on track to a rival's railhead, and then on the edges ahead of it."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from agent.core.astar import OPEN, OWN
from agent.core.timeline import BUILDING
from agent.papers.chaser.search import MTS, MTSSettings, extend_without_loops
from agent.routing.network import Network
from agent.tours import hazards
from agent.tours.chooser import Chooser
from agent.tours.evaluator import build_phase_state
from agent.tours.layer import Layer
from agent.tours.plan import Plan
from crayonrails.actions import Build
from crayonrails.events import Built
from crayonrails.hexgrid import Milepost, edge_between, hex_distance, to_plane
from crayonrails.referee.access.walls import first_reserved
from crayonrails.rules import SPENDING_LIMIT
from crayonrails.view import View

_MAX_MOVES_PER_TURN = 60
"""Money is no limit by itself, since moves on own track and moves in a loop cost nothing."""
_DETOUR = 3
"""The search is shown this many moves beyond its detection range, in case it must go round an obstacle."""


class ChaseSettings(MTSSettings, frozen=True):
    detection_range: Annotated[int, Meta(ge=0, le=100)] = 4
    spend: Annotated[int, Meta(ge=1, le=SPENDING_LIMIT)] = 8
    """The most to spend in one turn."""
    allowance: Annotated[int, Meta(ge=1, le=1000)] = 30
    """The most to spend in one game. Two chasers would otherwise chase each other for ever."""
    reserve: Annotated[int, Meta(ge=0, le=1000)] = 30
    """Cash that a chase never touches."""
    fence: Annotated[int, Meta(ge=1, le=5)] = 3
    """How many of a captured railhead's five other edges to take, from straight ahead outwards."""
    sure_captures: bool = False
    """Builds only if the railhead can be reached and fenced in this turn."""


@dataclass
class ChaseStats:
    """Totals for one game. Moves are counted only in the turns in which the chaser built."""

    chases: int = 0
    captures: int = 0
    spent: int = 0
    moves: int = 0
    exploring_moves: int = 0


class _Railhead(NamedTuple):
    """The end of the line that a rival built last."""

    behind: Milepost
    at: Milepost

    def is_advancing(self, view: View, seat: int) -> bool:
        """A line has stopped advancing once it ends in a city, at a ferry or on the rival's other track."""
        is_loose_end = view.track.sections_at[seat].get(self.at) == 1 and self.at not in view.board.stations
        return is_loose_end and not view.position.players[seat].resigned


@dataclass
class _Chase:
    rival: int
    search: MTS
    tip: int
    """The node that the chasing line has reached."""


class _BoardSpace:
    """The board as a `StateSpace`. It leaves out cities and ferry ports, so their limits never apply (R29, R30)."""

    def __init__(self, network: Network, price_limit: int) -> None:
        self._network, self._graph, self._limit = network, network.graph, price_limit
        self.barred = np.zeros(len(self._graph.tail), bool)
        """The arcs that an event forbids building, or that the player's own plan needs."""

    def neighbours(self, state: int) -> list[int]:
        board, owner = self._graph.arcs, self._network.costs.owner
        return [
            int(board.head[arc])
            for arc in range(board.first[state], board.first[state + 1])
            if board.site[board.head[arc]] < 0
            if owner[arc] == OWN or (owner[arc] == OPEN and not self.barred[arc] and board.price[arc] <= self._limit)
        ]

    def distance(self, a: int, b: int) -> int:
        return hex_distance(self._graph.mileposts[a], self._graph.mileposts[b])

    def price(self, steps: Iterable[tuple[int, int]]) -> int:
        """Returns the price of building these steps between neighbours. Own track is free."""
        graph, owner = self._graph, self._network.costs.owner
        arcs = (graph.land_arc(graph.mileposts[a], graph.mileposts[b]) for a, b in steps)
        return sum(int(graph.arcs.price[arc]) for arc in arcs if owner[arc] != OWN)


class ChaseChooser(Layer):
    def __init__(self, inner: Chooser, settings: ChaseSettings, rng: Random) -> None:
        super().__init__(inner)
        self.stats = ChaseStats()
        self._settings, self._rng = settings, rng
        self._graph = self.evaluator.graph
        self._space = _BoardSpace(self.evaluator.network, settings.spend)
        self._railheads: dict[int, _Railhead] = {}
        self._chase: _Chase | None = None

    def observe(self, view: View) -> None:
        super().observe(view)
        for event in view.news:
            if isinstance(event, Built) and event.seat != view.seat:
                self._railheads[event.seat] = _Railhead(*event.path[-2:])

    def side_track(self, view: View, plan: Plan) -> Sequence[tuple[Build, str]]:
        if others := super().side_track(view, plan):
            return others
        if plan.wins or plan.discard or view.me.at is None:
            return ()
        chase, graph, space = self._chase_in_range(view), self._graph, self._space
        if chase is None or not (money := self._spare_money(view, plan)):
            return ()
        space.barred = hazards.on_arcs(self.evaluator.network, view)[:, BUILDING] > 0
        space.barred[plan.sections] = space.barred[graph.arcs.twin[plan.sections]] = True
        railhead = self._railheads[chase.rival]
        target = graph.node[railhead.at]
        if not space.neighbours(target):
            return ()  # No edge at the railhead may be built, so it can be neither reached nor fenced.
        path, moves = self._pursue(chase, target, money)
        pursuit = [step for step in pairwise(path) if space.price([step])]
        fence = self._fence(railhead, list(path)) if target in path else []
        while fence and space.price(pursuit + fence) > money:
            if self._settings.sure_captures:
                return ()
            fence.pop()
        if not fence and (self._settings.sure_captures or not pursuit):
            return ()
        builds = [Build((graph.mileposts[a], graph.mileposts[b])) for a, b in pursuit + fence]
        if first_reserved(view, view.seat, [edge_between(*build.path) for build in builds]):
            return ()

        self.stats.moves += len(moves)
        self.stats.exploring_moves += sum(moves)
        self.stats.chases += chase is not self._chase
        self.stats.spent += space.price(pursuit + fence)
        chase.tip, self._chase = list(path)[-1], chase
        if fence:
            self.stats.captures += 1
            self._chase = None
            del self._railheads[chase.rival]
        aim, search = f"the railhead of seat {chase.rival}", self._settings.algorithm.upper()
        reasons = [f"exploring for a way to {aim}" if path[end] else f"{search} chases {aim}" for _, end in pursuit]
        return list(zip(builds, reasons + [f"to cut off {aim}"] * len(fence), strict=True))

    def _chase_in_range(self, view: View) -> _Chase | None:
        """Returns the chase under way, or else a new one from the own milepost that is nearest to any railhead."""
        graph, network, reach = self._graph, self.evaluator.network, self._settings.detection_range
        heads = {seat: head.at for seat, head in self._railheads.items() if head.is_advancing(view, seat)}
        chase = self._chase
        is_valid = chase and chase.rival in heads and network.own_nodes[chase.tip]
        if chase and is_valid and hex_distance(graph.mileposts[chase.tip], heads[chase.rival]) <= reach:
            return chase
        self._chase = None
        starts = np.flatnonzero(network.own_nodes & (graph.arcs.site < 0)).tolist() if heads else []
        pairs = ((hex_distance(graph.mileposts[node], at), seat, node) for seat, at in heads.items() for node in starts)
        distance, seat, node = min(pairs, default=(reach + 1, 0, 0))
        return _Chase(seat, self._settings.new_search(self._space, self._rng), node) if distance <= reach else None

    def _spare_money(self, view: View, plan: Plan) -> int:
        """Returns the most that can be spent without delaying any stop of the plan."""
        settings = self._settings
        limit = min(settings.spend, settings.allowance - self.stats.spent, view.budget, view.me.cash - settings.reserve)
        if limit <= 0 or not plan.stops:
            return 0
        start = build_phase_state(view)
        on_time = self.evaluator.simulate(view, plan, start).reached

        def delays(money: int) -> bool:
            poorer = start._replace(cash=start.cash - money, budget=start.budget - money)
            return bool((self.evaluator.simulate(view, plan, poorer).reached > on_time).any())

        return bisect_left(range(1, limit + 1), True, key=delays)

    def _pursue(self, chase: _Chase, target: int, money: int) -> tuple[dict[int, bool], list[bool]]:
        """Runs the search until it captures the target or uses up the money, without building anything.

        Returns the path without its loops, with whether each node was reached by exploring, and the same for each move.
        """
        search, here = chase.search, chase.tip
        search.reveal(here, self._settings.detection_range + _DETOUR)
        path, explored = {here: 0}, {here: False}
        moves: list[bool] = []
        while here != target and len(moves) < _MAX_MOVES_PER_TURN and self._space.neighbours(here):
            here = search.move(here, target)
            moves.append(search.explored)
            if here not in path:
                explored[here] = search.explored
            extend_without_loops(path, here)
            if self._space.price(pairwise(path)) > money:
                path.popitem()
                break
        return {node: explored[node] for node in path}, moves

    def _fence(self, railhead: _Railhead, path: list[int]) -> list[tuple[int, int]]:
        """Returns the steps to build from the captured railhead, from straight ahead outwards."""
        graph, target = self._graph, path[-1]
        onward = [at for at in graph.board.links[railhead.at] if at != railhead.behind]
        onward.sort(key=lambda at: -math.dist(to_plane(at), to_plane(railhead.behind)))
        free = set(self._space.neighbours(target)) - set(path[-2:])
        ahead = [graph.node[at] for at in onward[: self._settings.fence]]
        return [(target, node) for node in ahead if node in free and self._space.price([(target, node)])]
