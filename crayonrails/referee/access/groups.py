"""The exact model for R56: for each group of players, maximum flows that join the majors.

A group has enough ways if every cut between two majors that none of its track crosses has free room for each member.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from crayonrails.referee.access.flows import Flow, FlowGraph, Pair, capacities, max_flow, rerouted
from crayonrails.track import Track


class Group(NamedTuple):
    """Some players, with flows of up to one line each along a tree of the majors. It is never changed once made."""

    seats: tuple[int, ...]
    flows: tuple[Flow, ...]
    used: frozenset[Pair]
    """By the flows."""
    cuts: frozenset[Pair]
    """What keeps a flow below one line each. More room here may raise it."""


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
    """Ties each major to the earlier one to which the most lines lead, so no pair has more than the tree gives it."""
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
