"""The exact test for R56: maximum flows count the separate lines that a group of players could build between majors.

A group has enough ways if every cut between two majors that none of its track crosses has room for each member.

A small or medium city limits its players, so its node is split: arcs arrive at its milepost and leave from its exit,
and the capacity between the two is the city's free places.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from crayonrails.board import Board
from crayonrails.hexgrid import Edge, Milepost, edge_between
from crayonrails.referee.access.adjacency import adjacency_of, best_first
from crayonrails.rules import FERRY_OWNERS, MAX_PLAYERS, SECTIONS_AT_A_TOWN
from crayonrails.track import Track

Node = tuple[int, ...]
"""A milepost, or a city's exit, which has a third entry."""

Pair = tuple[Node, Node]
"""Two neighbouring nodes, the lesser first. Away from cities it is the `Edge`."""

Capacity = Callable[[Node, Node], int]
UNLIMITED = MAX_PLAYERS


class Flow(NamedTuple):
    """`value` lines between two majors' centres. Copies of a track share it, so it must not be changed."""

    start: Milepost
    goal: Milepost
    value: int
    amounts: dict[Pair, int]
    """Positive from the lesser node to the greater."""


class Cut(NamedTuple):
    """The nodes that a failed search reached, from the start if `forward` and otherwise from the goal."""

    reached: dict[Node, Node]
    forward: bool

    def is_with_start(self, node: Node) -> bool:
        return (node in self.reached) == self.forward


class FlowGraph(dict[Node, tuple[Node, ...]]):
    """Maps each node to its neighbours in either direction, computed on demand."""

    def __init__(self, board: Board) -> None:
        self.land = adjacency_of(board)
        self.towns = self.land.towns

    def __missing__(self, node: Node) -> tuple[Node, ...]:
        at = (node[0], node[1])
        near = self.land.near[at]
        if node != at:
            self[node] = (at, *near)
        elif at in self.towns:
            self[node] = (self.exit(at), *map(self.exit, near))
        else:
            self[node] = (*near, *(self.exit(to) for to in near if to in self.towns))
        return self[node]

    def exit(self, at: Milepost) -> Node:
        return (*at, 0) if at in self.towns else at

    def pairs_changed_by(self, edges: Iterable[Edge]) -> set[Pair]:
        """Where capacities may differ once track is laid on these edges or ferries, or removed from them."""
        pairs: set[Pair] = set()
        for edge in edges:
            pairs.add(edge)
            for town in self.towns.intersection(edge):
                pairs.update(_pair(node, near) for node in (town, self.exit(town)) for near in self[node])
        return pairs

    def pairs_across(self, cut: Cut) -> Iterator[Pair]:
        return (_pair(node, near) for node in cut.reached for near in self[node] if near not in cut.reached)


flow_graph_of = lru_cache(maxsize=8)(FlowGraph)


def capacities(graph: FlowGraph, track: Track, seats: Sequence[int]) -> Capacity:
    """How many of `seats` could run from one node to the next on track of their own.

    The track of any one of them counts as unlimited, since a cut that it crosses is judged without that player.
    """
    land, board, towns = graph.land, graph.land.board, graph.towns

    def free_places(town: Milepost) -> int:
        taken = sum(town in touched for touched in track.sections_at)
        return board.rules.places_in(board.city_at[town].size) - taken

    def may_build_at(town: Milepost) -> bool:
        held = [track.sections_at[seat].get(town, 0) for seat in seats]
        return any(sections < SECTIONS_AT_A_TOWN if sections else free_places(town) > 0 for sections in held)

    def capacity(tail: Node, head: Node) -> int:
        a, b = (tail[0], tail[1]), (head[0], head[1])
        if a == b:
            if head == b:
                return 0
            return UNLIMITED if any(a in track.sections_at[seat] for seat in seats) else free_places(a)
        if head != b or (tail == a and a in towns):
            return 0
        edge, link = edge_between(a, b), board.links[a].get(b)
        owner, owners = track.owner.get(edge), track.ferry_owners.get(edge, ())
        if (link and link.inner) or owner in seats or any(seat in seats for seat in owners):
            return UNLIMITED
        free = (owner is None and edge in land.sections) + (edge in land.ferries) * (FERRY_OWNERS - len(owners))
        return free if (a not in towns or may_build_at(a)) and (b not in towns or may_build_at(b)) else 0

    return capacity


def max_flow(
    graph: FlowGraph, capacity: Capacity, start: Milepost, goal: Milepost, max_value: int
) -> tuple[Flow, Cut | None]:
    """A flow of up to `max_value`, and the minimum cut if the flow is smaller."""
    amounts: dict[Pair, int] = {}
    for value in range(max_value):
        if cut := _augment(graph, capacity, amounts, start, goal):
            return Flow(start, goal, value, amounts), cut
    return Flow(start, goal, max_value, amounts), None


def rerouted(graph: FlowGraph, capacity: Capacity, flow: Flow, changed: set[Pair]) -> Flow | None:
    """Repairs the flow after the capacities of `changed` have fallen. Returns None if it cannot keep its value."""
    amounts = flow.amounts
    for pair in amounts.keys() & changed:
        while amount := amounts.get(pair):
            tail, head = pair if amount > 0 else pair[::-1]
            if abs(amount) <= capacity(tail, head):
                break
            amounts = amounts.copy() if amounts is flow.amounts else amounts
            _send(amounts, head, tail)
            if _augment(graph, capacity, amounts, tail, head):
                return None
    return flow if amounts is flow.amounts else Flow(flow.start, flow.goal, flow.value, amounts)


def _augment(graph: FlowGraph, capacity: Capacity, amounts: dict[Pair, int], start: Node, goal: Node) -> Cut | None:
    """Sends one more unit, or returns the cut that stops it.

    Searches from the two ends take turns with rising limits, so that a failure costs only as much as the smaller side.
    """

    def has_room(tail: Node, head: Node) -> bool:
        sent = amounts.get((tail, head), 0) if tail < head else -amounts.get((head, tail), 0)
        return sent < 0 or capacity(tail, head) > sent

    reached, forward, limit = None, False, 32
    while reached is None:
        forward = not forward
        limit *= 8 if forward else 1
        source, target = (start, goal) if forward else (goal, start)
        reached = best_first(graph, has_room if forward else lambda a, b: has_room(b, a), source, target, limit)
    if target not in reached:
        return Cut(reached, forward)
    while target != source:
        before = reached[target]
        _send(amounts, *((before, target) if forward else (target, before)))
        target = before
    return None


def _send(amounts: dict[Pair, int], tail: Node, head: Node) -> None:
    pair, unit = ((tail, head), 1) if tail < head else ((head, tail), -1)
    if amount := amounts.pop(pair, 0) + unit:
        amounts[pair] = amount


def _pair(a: Node, b: Node) -> Pair:
    return (a, b) if a < b else (b, a)


class Group(NamedTuple):
    """Some players, with flows of up to one line each along a spanning tree of the majors."""

    seats: tuple[int, ...]
    flows: tuple[Flow, ...]
    used: frozenset[Pair]
    """The pairs that carry flow."""
    cuts: frozenset[Pair]
    """The pairs that limit a flow. More capacity there may raise it."""


def find_groups(graph: FlowGraph, track: Track) -> tuple[Group, ...]:
    """Every group that can be someone's rivals. Single players come first, in seat order."""
    everyone = range(len(track.sections_at))
    groups, solved = [], dict[tuple[int | None, ...], Group]()
    for seats in (seats for size in everyone[1:] for seats in combinations(everyone, size)):
        # Players without track are alike, so groups that differ only in those have the same flows.
        kind = (*(seat for seat in seats if track.sections_at[seat]), None, len(seats))
        if kind not in solved:
            solved[kind] = find_group(graph, track, seats)
        groups.append(solved[kind]._replace(seats=seats))
    return tuple(groups)


def find_group(graph: FlowGraph, track: Track, seats: tuple[int, ...]) -> Group:
    """Joins each major to the earlier one with the greatest flow, which gives a maximum spanning tree."""
    capacity, flows, cuts = capacities(graph, track, seats), [], set[Pair]()
    for start, candidates in graph.land.majors:
        tried = []
        while candidates:
            flow, cut = max_flow(graph, capacity, start, candidates[0], len(seats))
            tried.append(flow)
            if cut is None:
                break
            cuts.update(graph.pairs_across(cut))
            candidates = list(filter(cut.is_with_start, candidates))
        flows.append(max(tried, key=lambda flow: flow.value))
    return _group(seats, flows, frozenset(cuts))


def lost_flows(graph: FlowGraph, track: Track, group: Group, changed: set[Pair]) -> list[Flow]:
    """The group's flows that `track`, which differs at `changed`, has no room for."""
    if group.used.isdisjoint(changed):
        return []
    capacity = capacities(graph, track, group.seats)
    return [flow for flow in group.flows if not rerouted(graph, capacity, flow, changed)]


def updated(graph: FlowGraph, track: Track, group: Group, changed: set[Pair]) -> Group:
    if group.cuts.isdisjoint(changed):
        if group.used.isdisjoint(changed):
            return group
        capacity = capacities(graph, track, group.seats)
        flows = [rerouted(graph, capacity, flow, changed) for flow in group.flows]
        if None not in flows:
            return _group(group.seats, filter(None, flows), group.cuts)
    return find_group(graph, track, group.seats)


def _group(seats: tuple[int, ...], flows: Iterable[Flow], cuts: frozenset[Pair]) -> Group:
    flows = tuple(flows)
    return Group(seats, flows, frozenset[Pair]().union(*(flow.amounts for flow in flows)), cuts)
