"""One player's network as arrays: which arcs are own, open, closed or for rent, and what each weighs."""

from copy import copy
from itertools import islice
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from agent.core.astar import ANY_SECTION, CLOSED, LAND_SECTION, OPEN, OWN, EdgeCosts
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.graph.distances import DistanceTable
from crayonrails.hexgrid import Edge
from crayonrails.referee.access.city_limits import allowances
from crayonrails.referee.access.walls import walls_are_forbidden
from crayonrails.rules import FERRY_OWNERS, SPENDING_LIMIT
from crayonrails.view import View

WEIGHT_OF_A_MILLION = 10
_NO_LIMIT = 1000

_Extra = Annotated[int, Meta(ge=0, le=100)]
RentWeight = Annotated[int, Meta(ge=-1, le=500)]


class EdgeWeights(Struct, frozen=True, forbid_unknown_fields=True):
    """An arc weighs `step` for each step, plus its price if it must be built. The unit is a tenth of a million."""

    step: Annotated[int, Meta(ge=1, le=50)] = 5
    city_bonus: _Extra = 15
    """This is taken off a section that enters a city, for the trade that the city may bring later."""
    rented_step: _Extra = 6
    """This is added to each step on a rival's track, since rent falls due every turn and buys nothing that lasts."""
    rent: RentWeight = 40
    """This is added for going onto a rival's track. With -1, the router never rents."""


class WaryEdgeWeights(EdgeWeights, frozen=True):
    """Rent counts for more here: it enriches a rival and takes the train off its own line."""

    rented_step: _Extra = 10
    rent: RentWeight = 70


class Network:
    def __init__(self, graph: Graph, weights: EdgeWeights) -> None:
        self.graph = graph
        self.weights = weights
        arcs = graph.arcs
        self._travel = weights.step * arcs.length
        enters_city = (arcs.site[arcs.head] >= 0) & (arcs.site[arcs.head] < len(graph.cities))
        building = WEIGHT_OF_A_MILLION * graph.best_price
        self.bonus = np.minimum(weights.city_bonus * enters_city, building).astype(np.int32)
        """For each arc, the city bonus that is taken off its weight while it is open."""
        self._unbuildable = graph.rental | (graph.best_price > SPENDING_LIMIT)
        self._empty_weight = (self._travel + building - self.bonus).astype(np.int32)
        self.version = 0
        """This rises whenever `costs` changes."""
        self._reset()

    def _reset(self) -> None:
        graph = self.graph
        self.costs = EdgeCosts(
            owner=np.where(graph.inner, OWN, np.where(self._unbuildable, CLOSED, OPEN)).astype(np.int32),
            weight=self._empty_weight.copy(),
            anchor=graph.in_major.copy(),
            sections_allowed=np.full((len(graph.sites), 2), _NO_LIMIT, np.int32),
            step_weight=self.weights.step,
            rent_weight=self.weights.rent,
        )
        self.distances = DistanceTable(graph, self._empty_weight, graph.best_price, self.weights.step)
        self.own_nodes = np.zeros(len(graph.mileposts), bool)
        self.rival_nodes = np.zeros(len(graph.mileposts), bool)
        self._sections: dict[Edge, int] = {}
        self._ferries: dict[Edge, tuple[int, ...]] = {}
        self._circumstances: object = None

    def fork(self) -> "Network":
        """Returns a copy for a rollout. The copy is valid only while this network is unchanged."""
        other, (owner, weight, anchor, allowed, *weights) = copy(self), self.costs
        other.costs = EdgeCosts(owner.copy(), weight.copy(), anchor.copy(), allowed.copy(), *weights)
        other.own_nodes, other.rival_nodes = self.own_nodes.copy(), self.rival_nodes.copy()
        other.distances, other._sections = self.distances.fork(), self._sections.copy()
        return other

    def sync(self, view: View) -> bool:
        """Catches up with the view's track. Returns whether any had been removed."""
        track = view.track
        removed = not self._sections.items() <= track.owner.items()
        if removed:
            self._reset()
        # The known sections come first in the view's dictionary, unless one was washed out and built again.
        laid = dict(islice(track.owner.items(), len(self._sections), None))
        if not laid.keys().isdisjoint(self._sections):
            laid = {edge: owner for edge, owner in track.owner.items() if edge not in self._sections}
        self._sections |= laid
        changed = list(laid)
        for owner in set(laid.values()):
            arcs = [self.graph.land_arc(*edge) for edge, seat in laid.items() if seat == owner]
            self._set_owner(arcs, OWN if owner == view.seat else owner)
        if track.ferry_owners != self._ferries:
            for ends, owners in track.ferry_owners.items() - self._ferries.items():
                self._set_ferry(view, ends, owners)
                changed.append(ends)
            self._ferries = track.ferry_owners.copy()
        self.version += bool(removed or changed)
        if view.board.rules.city_limits:
            self._update_allowances(view, changed)
        return removed

    def set_open(self, arc: int, is_open: bool) -> None:
        """Closes a free edge or ferry in both directions, or opens it again."""
        self.costs.owner[[arc, self.graph.arcs.twin[arc]]] = OPEN if is_open else CLOSED
        self.version += 1

    def _set_ferry(self, view: View, ends: Edge, owners: tuple[int, ...]) -> None:
        arc = self.graph.ferry_arc(*ends)
        if view.seat in owners:
            self._set_owner([arc], OWN)
            self._set_owner([arc + 1], CLOSED)
            return
        if len(owners) >= FERRY_OWNERS:
            self._set_owner([arc], CLOSED)
        if view.board.rules.ferry_rental:
            self._set_owner([arc + 1], owners[0])

    def _set_owner(self, forward: list[int], owner: int) -> None:
        costs, graph = self.costs, self.graph
        arcs: Ints = np.concatenate((np.array(forward, np.int32), graph.arcs.twin[forward]))
        costs.owner[arcs] = owner
        costs.weight[arcs] = self._travel[arcs] + (self.weights.rented_step if owner >= 0 else 0)
        if owner == OWN:
            nodes = graph.tail[arcs]
            costs.anchor[nodes] = self.own_nodes[nodes] = True
            self.distances.add_own(arcs)
        elif owner >= 0:
            self.rival_nodes[graph.tail[arcs]] = True

    def _update_allowances(self, view: View, changed: list[Edge]) -> None:
        graph, board = self.graph, view.board
        sites = {int(graph.arcs.site[graph.node[at]]) for edge in changed for at in edge if at in board.stations}
        if changed and walls_are_forbidden(view):
            # R30 gives way at a place that track far from it has made the only way to a major.
            sites.update(np.flatnonzero(self.costs.sections_allowed[:, LAND_SECTION] < 2).tolist())
        # Allowances also depend on who is playing and, in the honeymoon game, on the hand.
        circumstances = ([player.resigned for player in view.position.players], board.rules.honeymoon and view.hand)
        if circumstances != self._circumstances:
            self._circumstances, sites = circumstances, set(range(len(graph.sites)))
            self.version += 1
        for site in sites:
            allowed = [_NO_LIMIT, _NO_LIMIT]
            for allowance in allowances(view, view.seat, graph.sites[site]):
                kind = LAND_SECTION if allowance.rule == "R30" else ANY_SECTION
                allowed[kind] = min(allowed[kind], allowance.sections)
            self.costs.sections_allowed[site] = allowed
