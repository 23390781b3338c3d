"""A chooser that spends what its plan can spare on track to a rival's railhead, and on the edges ahead of it."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from agent.core.timeline import BUILDING
from agent.papers.chaser.hunter import Hunter
from agent.papers.chaser.railheads import OpenCountry, Railhead
from agent.papers.chaser.searches import Search
from agent.papers.chaser.trail import Trail
from agent.tours import hazards
from agent.tours.chooser import Chooser
from agent.tours.evaluator import build_phase_state
from agent.tours.layer import Layer
from agent.tours.plan import Plan
from crayonrails.actions import Build
from crayonrails.events import Built
from crayonrails.hexgrid import edge_between, hex_distance, to_plane
from crayonrails.referee.access.paths import first_reserved
from crayonrails.rules import SPENDING_LIMIT
from crayonrails.view import View

_MOST_MOVES = 60
"""In one turn. Moves on own track, and those that the hunter takes back, cost nothing."""
_DETOUR = 3
"""The hunter surveys this many moves beyond its detection range, since its way may have to go round something."""

Sections = list[tuple[int, int]]
"""Pairs of nodes, in the order and the direction of building."""


class ChaseSettings(Search, frozen=True):
    detection_range: Annotated[int, Meta(ge=0, le=100)] = 4
    spend: Annotated[int, Meta(ge=1, le=SPENDING_LIMIT)] = 8
    """In one turn, at most."""
    allowance: Annotated[int, Meta(ge=1, le=1000)] = 30
    """For the whole game. Two chasers would otherwise hunt each other's lines for ever."""
    reserve: Annotated[int, Meta(ge=0, le=1000)] = 30
    """Cash that a chase never touches."""
    fence: Annotated[int, Meta(ge=1, le=5)] = 3
    """How many of a captured railhead's five ways on to take, from straight ahead outwards."""
    sure_captures: bool = False
    """Builds only what reaches the railhead and fences it in this very turn."""


@dataclass
class Chase:
    rival: int
    hunter: Hunter
    tip: int
    """The node that the chasing line has reached."""


@dataclass
class Bag:
    """What the chases of one game came to."""

    chases: int = 0
    captures: int = 0
    spent: int = 0
    moves: int = 0
    """The hunter's, in the turns in which it built."""
    exploring_moves: int = 0
    """Those of them that the search did not choose."""


class Pursuit(NamedTuple):
    """One turn of a chase."""

    way: list[int]
    """Nodes from the tip, without the loops."""
    explored: dict[int, bool]
    """By node of the way: whether an exploring move led there."""
    moves: list[bool]
    """For each move, whether it explored."""


class Chaser(Layer):
    def __init__(self, inner: Chooser, settings: ChaseSettings, rng: Random) -> None:
        super().__init__(inner)
        self.bag = Bag()
        self._settings, self._rng = settings, rng
        self._graph = self.evaluator.graph
        self._country = OpenCountry(self.evaluator.network, settings.spend)
        self._railheads: dict[int, Railhead] = {}
        self._chase: Chase | None = None

    def observe(self, view: View) -> None:
        super().observe(view)
        for event in view.news:
            if isinstance(event, Built) and event.seat != view.seat:
                self._railheads[event.seat] = Railhead.of(event)

    def side_track(self, view: View, plan: Plan) -> Sequence[tuple[Build, str]]:
        if others := super().side_track(view, plan):
            return others
        if plan.wins or plan.discard or view.me.at is None:
            return ()
        chase = self._chase_in_sight(view)
        if chase is None or not (money := self._spare_money(view, plan)):
            return ()
        barred = hazards.on_arcs(self.evaluator.network, view)[:, BUILDING] > 0
        barred[plan.sections] = barred[self._graph.arcs.twin[plan.sections]] = True
        self._country.barred = barred
        railhead = self._railheads[chase.rival]
        target = self._graph.node[railhead.at]
        if not self._country.neighbours(target):
            return ()  # No edge of the railhead may be built, so there is no way in and nothing to fence.
        way, explored, moves = self._pursue(chase, target, money)
        pursuit = [pair for pair in pairwise(way) if self._country.price(*pair)]
        fence = self._fence(railhead, way) if way[-1] == target else []
        while fence and self._price(pursuit + fence) > money:
            if self._settings.sure_captures:
                return ()
            fence.pop()
        if not fence and (self._settings.sure_captures or not pursuit):
            return ()

        edges = [edge_between(*self._build(*pair).path) for pair in pursuit + fence]
        if first_reserved(view, view.seat, edges):
            return ()

        aim, search = f"the railhead of seat {chase.rival}", self._settings.algorithm.upper()
        builds = [
            (self._build(a, b), f"exploring for a way to {aim}" if explored[b] else f"{search} chases {aim}")
            for a, b in pursuit
        ]
        builds += [(self._build(*pair), f"to cut off {aim}") for pair in fence]
        self.bag.moves += len(moves)
        self.bag.exploring_moves += sum(moves)
        self.bag.chases += chase is not self._chase
        self.bag.spent += self._price(pursuit + fence)
        chase.tip, self._chase = way[-1], chase
        if fence:
            self.bag.captures += 1
            self._chase = None
            del self._railheads[chase.rival]
        return builds

    def _chase_in_sight(self, view: View) -> Chase | None:
        """The chase under way, or else a new one from the own milepost that is nearest to any railhead."""
        graph, network, reach = self._graph, self.evaluator.network, self._settings.detection_range
        heads = {seat: head.at for seat, head in self._railheads.items() if head.is_advancing(view, seat)}
        chase = self._chase
        is_on = chase and chase.rival in heads and network.own_nodes[chase.tip]
        if chase and is_on and hex_distance(graph.mileposts[chase.tip], heads[chase.rival]) <= reach:
            return chase
        self._chase = None
        starts = np.flatnonzero(network.own_nodes & (graph.arcs.site < 0)).tolist() if heads else []
        sightings = (
            (hex_distance(graph.mileposts[node], at), seat, node) for seat, at in heads.items() for node in starts
        )
        distance, seat, node = min(sightings, default=(reach + 1, 0, 0))
        return Chase(seat, self._settings.hunter(self._country, self._rng), node) if distance <= reach else None

    def _spare_money(self, view: View, plan: Plan) -> int:
        """The most that can go without delaying any stop of the plan."""
        settings = self._settings
        most = min(settings.spend, settings.allowance - self.bag.spent, view.budget, view.me.cash - settings.reserve)
        if most <= 0 or not plan.stops:
            return 0
        start = build_phase_state(view)
        on_time = self.evaluator.simulate(view, plan, start).reached

        def delays(money: int) -> bool:
            poorer = start._replace(cash=start.cash - money, budget=start.budget - money)
            return bool((self.evaluator.simulate(view, plan, poorer).reached > on_time).any())

        return bisect_left(range(1, most + 1), True, key=delays)

    def _pursue(self, chase: Chase, target: int, money: int) -> Pursuit:
        """The hunter moves in thought, so its loops are never built."""
        hunter, trail = chase.hunter, Trail()
        hunter.look_around(chase.tip, self._settings.detection_range + _DETOUR)
        trail.reach(chase.tip)
        explored: dict[int, bool] = {}
        moves: list[bool] = []
        for _ in range(_MOST_MOVES):
            here = trail.places[-1]
            if here == target or not self._country.neighbours(here):
                break
            place = hunter.move(here, target)
            moves.append(hunter.explored)
            if place not in trail.index:
                explored[place] = hunter.explored
            trail.reach(place)
            if self._price(list(pairwise(trail.places))) > money:
                return Pursuit(trail.places[:-1], explored, moves)
        return Pursuit(trail.places, explored, moves)

    def _fence(self, railhead: Railhead, way: list[int]) -> Sections:
        graph, target = self._graph, way[-1]
        ways_on = [at for at in graph.board.links[railhead.at] if at != railhead.behind]
        ways_on.sort(key=lambda at: -math.dist(to_plane(at), to_plane(railhead.behind)))
        free = set(self._country.neighbours(target)) - set(way[-2:])
        ahead = [graph.node[at] for at in ways_on[: self._settings.fence]]
        return [(target, node) for node in ahead if node in free and self._country.price(target, node)]

    def _price(self, sections: Sections) -> int:
        return sum(self._country.price(*pair) for pair in sections)

    def _build(self, a: int, b: int) -> Build:
        return Build((self._graph.mileposts[a], self._graph.mileposts[b]))
