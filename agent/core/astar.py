"""The modified A*, and the routing of whole tours with it. `Router` wraps these kernels.

A node is a milepost, and an arc is one direction of an edge or a ferry. Weights are whole numbers.
"""

from typing import NamedTuple

import numpy as np

from crayonrails.graph.arrays import Arcs, Flags, Floats, Ints, Longs
from crayonrails.graph.distances import FIELD_MASK, WEIGHT_SHIFT, DistanceRows
from crayonrails.graph.jit import as_int64, inlined, kernel

OWN, OPEN, CLOSED = -1, -2, -3
"""The values of `EdgeCosts.owner`. Zero and above is the seat of a rival, whose track can be rented."""

NO_HEURISTIC, HEX, STRAIGHT_LINE, MANHATTAN, HALF_MANHATTAN, TABLE, JUNCTION = range(7)

ANY_SECTION, LAND_SECTION = 0, 1

# A search state is a node in a layer. The layer's low bits say how the train came there.
_ANCHORED = 0  # On own or planned track, from which building may go on (R24).
_RENTING = 1
_DETACHED = 2  # On new track that began off the network. It must reach own track, and is built from there.
_EARLY = 3  # Added while the path has yet to pass its junction, or the station where the train can turn.
LAYERS = 6
_NODE_BITS = 18
_NODE_MASK = (1 << _NODE_BITS) - 1
_FIELD = (1 << 21) - 1
_COST, _PARENT, _VIA, _STAMP = range(4)
SEARCH, PLAN, EXPANDED, PATH_WEIGHT = range(4)


class EdgeCosts(NamedTuple):
    """The board as one player sees it now. `owner` and `weight` have an entry for each arc."""

    owner: Ints
    weight: Ints
    anchor: Flags
    """For each node, whether the player may start track there."""
    sections_allowed: Ints
    """For each site, how many more of ANY_SECTION and of LAND_SECTION the player may build there (R29, R30)."""
    step_weight: int
    rent_weight: int
    """The extra weight for going onto a rival's track, or -1 to forbid it."""


class Workspace(NamedTuple):
    """A search's working memory. The `planned_` arrays hold the track that a tour's earlier legs will build."""

    labels: Ints
    heap: Longs
    wanted: Flags
    """For each site, whether it is a goal of the search."""
    planned_arc: Ints
    planned_node: Ints
    planned_allowed: Ints
    counters: Ints


class TourPaths(NamedTuple):
    """The routes of some tours, with one row for each tour."""

    arcs: Ints
    needs: Ints
    """For each of `arcs`, how many of `sections` must be built before the train can take it."""
    sections: Ints
    """The arcs to build, in the order and the direction of building."""
    stop_at: Ints
    """For each stop, how many arcs lie before it. The whole row is -1 if the tour has no route."""
    stop_needs: Ints
    """For each stop, how many sections lie before it."""


@inlined
def _push(heap: Longs, size: int, key: int) -> None:
    while size and heap[(size - 1) >> 1] > key:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = key


@inlined
def _sink(heap: Longs, size: int) -> None:
    """Removes the smallest key, by sifting down the key at index `size`."""
    key, hole, child = heap[size], 0, 1
    while child < size:
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = key


@kernel
def geometric_steps(formula: int, columns: int, rows: int, shift: int) -> float:
    """Estimates the steps to the goal by `formula`. `shift` is the difference of the two rows' parities."""
    if formula == HEX:
        return max(abs(rows), (abs(rows) + abs(2 * columns + shift)) // 2)
    if formula == STRAIGHT_LINE:
        return float(np.sqrt((columns * columns + rows * rows) / 2))
    if formula == MANHATTAN:
        return abs(columns) + abs(rows)
    return abs(columns) + abs(rows) / 2


@kernel
def search(
    graph: Arcs,
    costs: EdgeCosts,
    workspace: Workspace,
    sources: Ints,
    behind: int,
    target: int,
    formula: int,
    scale: float,
    table: DistanceRows,
    onward: int,
    path: Ints,
) -> int:
    """Searches from any of `sources` to a wanted site. Writes the arcs into `path`, and returns their count or -1.

    `behind` is the arc that brought the train to the source, or -1. The heuristic is `scale` times `formula` towards
    the city `target`. If `onward` is a city, the path is steered: it also pays for the train's way back to a junction
    and from there to that city. JUNCTION is TABLE with a closer estimate of those two costs, in which `scale`
    interpolates between a lower bound and an upper bound.
    """
    first, head, twin, length, _, site, can_turn, col, row, centre = graph
    owner, weight, anchor, _, step_weight, rent_weight = costs
    labels, heap, wanted, planned_arc, planned_node, allowed, counters = workspace
    counters[SEARCH] += 2
    opened, closed, plan = counters[SEARCH], counters[SEARCH] + 1, counters[PLAN]
    goal, distances, to_target, to_onward = centre[target], table.rows, table.row_of[target], table.row_of[onward]
    # Any milepost of a major will do, so a formula must not count the step to its centre.
    radius = 1 if site[head[first[goal]]] == target else 0
    must_turn = behind >= 0 and not can_turn[sources[0]]
    steered = onward >= 0 and not must_turn
    beyond = distances[to_onward, goal] >> WEIGHT_SHIFT if steered else 0

    size = 0
    for node in sources:
        layer = _ANCHORED if anchor[node] or planned_node[node] == plan else _RENTING
        layer += _EARLY if steered or must_turn else 0
        labels[layer, node, _COST], labels[layer, node, _PARENT] = 0, -1
        labels[layer, node, _VIA], labels[layer, node, _STAMP] = behind if must_turn else -1, opened
        _push(heap, size, layer << _NODE_BITS | node)
        size += 1

    while size:
        state = heap[0] & _FIELD
        size -= 1
        _sink(heap, size)
        layer, node = state >> _NODE_BITS, state & _NODE_MASK
        if labels[layer, node, _STAMP] == closed:
            continue
        labels[layer, node, _STAMP] = closed
        counters[EXPANDED] += 1
        cost, via, parent = labels[layer, node, _COST], labels[layer, node, _VIA], labels[layer, node, _PARENT]
        early = layer >= _EARLY
        mode = layer - _EARLY if early else layer
        here = site[node]

        if here >= 0 and wanted[here] and mode != _DETACHED and not (steered and early):
            counters[PATH_WEIGHT] = cost
            count = 0
            while parent >= 0 and count < len(path):
                if parent & _NODE_MASK != node:
                    path[count] = via
                    count += 1
                layer, node = parent >> _NODE_BITS, parent & _NODE_MASK
                via, parent = labels[layer, node, _VIA], labels[layer, node, _PARENT]
            for index in range(count // 2):
                path[index], path[count - 1 - index] = path[count - 1 - index], path[index]
            return count if parent < 0 else -1

        anchored = mode == _ANCHORED or anchor[node] or planned_node[node] == plan
        built_in = 1 if parent >= 0 and via >= 0 and owner[via] == OPEN and planned_arc[via] != plan else 0
        back = twin[via] if via >= 0 and not can_turn[node] else -1
        # The loop has one extra pass, which tries this node as the junction.
        for arc in range(first[node], first[node + 1] + (steered and early)):
            if arc == first[node + 1]:
                to, next_via, next_layer = node, via, mode
                total = cost + (distances[to_onward, node] >> WEIGHT_SHIFT)
            else:
                to, next_via, kind, total = head[arc], arc, owner[arc], cost + weight[arc]
                if kind == CLOSED or arc == back:
                    continue
                if planned_arc[arc] == plan:
                    kind, total = OWN, cost + step_weight * length[arc]
                next_layer = _ANCHORED
                if kind == OPEN:
                    there, on_land = site[to], length[arc] == 1
                    if here >= 0 and (
                        allowed[here, ANY_SECTION] <= built_in
                        or (on_land and allowed[here, LAND_SECTION] <= (built_in if length[via] == 1 else 0))
                    ):
                        continue
                    if there >= 0 and (
                        allowed[there, ANY_SECTION] < 1 or (on_land and allowed[there, LAND_SECTION] < 1)
                    ):
                        continue
                    if not (anchored or anchor[to] or planned_node[to] == plan):
                        next_layer = _DETACHED
                elif kind >= 0:
                    if rent_weight < 0 or mode == _DETACHED:
                        continue
                    next_layer = _RENTING
                    if via < 0 or owner[via] != kind:
                        total += rent_weight
                if early and (steered or not can_turn[to]):
                    next_layer += _EARLY
                elif steered:
                    total += step_weight * length[arc]

            stamp = labels[next_layer, to, _STAMP]
            if stamp == closed or (stamp == opened and labels[next_layer, to, _COST] <= total):
                continue
            labels[next_layer, to, _COST], labels[next_layer, to, _PARENT] = total, state
            labels[next_layer, to, _VIA], labels[next_layer, to, _STAMP] = next_via, opened
            estimate = 0
            if formula == TABLE:
                estimate = int(scale * (distances[to_target, to] >> WEIGHT_SHIFT))
            elif formula == JUNCTION:
                estimate = distances[to_target, to] >> WEIGHT_SHIFT
            elif formula != NO_HEURISTIC:
                steps = geometric_steps(
                    formula, col[to] - col[goal], row[to] - row[goal], (row[to] & 1) - (row[goal] & 1)
                )
                estimate = int(scale * max(steps - radius, 0))
            way_back = step_weight * (distances[to_target, to] & FIELD_MASK) if steered and formula == JUNCTION else 0
            if steered and next_layer >= _EARLY and formula != NO_HEURISTIC:
                from_here = distances[to_onward, to] >> WEIGHT_SHIFT
                # A tree that joins three places weighs at lower_bound half the round trip.
                lower_bound = (estimate + from_here + beyond) // 2
                if formula == JUNCTION:
                    # It weighs at most what it would with the junction here, or at the goal.
                    lower_bound += int(scale * (estimate + min(way_back + from_here, beyond) - lower_bound))
                estimate = lower_bound
            else:
                estimate += way_back
            if next_layer % _EARLY == _RENTING:
                # The heuristics assume building. Without this cut, a rival's line would never look worth its rent.
                estimate -= min(estimate // 2, rent_weight)
            estimate = min(estimate, _FIELD)
            _push(heap, size, min(total + estimate, _FIELD) << 42 | estimate << 21 | next_layer << _NODE_BITS | to)
            size += 1
    return -1


@kernel
def reset_planned(costs: EdgeCosts, workspace: Workspace) -> None:
    """Forgets the planned track, by starting a new plan number."""
    workspace.counters[PLAN] += 1
    for site in range(len(costs.sections_allowed)):
        workspace.planned_allowed[site, ANY_SECTION] = costs.sections_allowed[site, ANY_SECTION]
        workspace.planned_allowed[site, LAND_SECTION] = costs.sections_allowed[site, LAND_SECTION]


@kernel
def add_planned(
    graph: Arcs, costs: EdgeCosts, workspace: Workspace, path: Ints, needs: Ints, sections: Ints, count: int
) -> int:
    """Marks the path's new track as planned, and appends it to the `count` arcs in `sections`.

    Returns the new count, and fills `needs` as in `TourPaths`. A planned arc or node holds the current plan number.
    """
    head, twin, price, owner, anchor = graph.head, graph.twin, graph.price, costs.owner, costs.anchor
    planned_arc, planned_node, allowed = workspace.planned_arc, workspace.planned_node, workspace.planned_allowed
    plan = workspace.counters[PLAN]
    start = 0
    while start < len(path):
        arc = path[start]
        end = start + 1
        if owner[arc] == OPEN and planned_arc[arc] != plan:
            tail = head[twin[arc]]
            loose = not (anchor[tail] or planned_node[tail] == plan)
            while loose and end < len(path) and not (anchor[head[arc]] or planned_node[head[arc]] == plan):
                arc = path[end]
                end += 1
            for index in range(end - 1, start - 1, -1):
                arc = path[index]
                # A section between two anchors is built from whichever end is cheaper: outwards, at a major.
                if loose or ((anchor[head[arc]] or planned_node[head[arc]] == plan) and price[twin[arc]] < price[arc]):
                    arc = twin[arc]
                sections[count] = arc
                count += 1
                for side in (arc, twin[arc]):
                    planned_arc[side], planned_node[head[side]] = plan, plan
                    site = graph.site[head[side]]
                    if site >= 0:
                        allowed[site, ANY_SECTION] -= 1
                        allowed[site, LAND_SECTION] -= graph.length[side] == 1
        for index in range(start, end):
            needs[index] = count
        start = end
    return count


@kernel
def route_tours(
    graph: Arcs,
    costs: EdgeCosts,
    workspace: Workspace,
    origins: Ints,
    behind: int,
    cities: Ints,
    formulas: Ints,
    scales: Floats,
    table: DistanceRows,
    steer: bool,
    out: TourPaths,
) -> None:
    """Routes each tour from its origin node through its row of `cities`, which is padded with -1.

    Each leg counts the track of the earlier legs as built. `formulas` and `scales` give each leg's heuristic. Tours
    that begin alike share those legs, which are searched only once.
    """
    source = np.empty(1, np.int32)
    stops = cities.shape[1]
    # The legs so far, as a tree: each one's first child and next sibling, or -1. The last entry is the root.
    child, sibling = np.full(cities.size + 1, -1), np.full(cities.size + 1, -1)
    starts, onwards, counts = np.empty_like(child), np.empty_like(child), np.empty_like(child)
    for tour in range(len(cities)):
        reset_planned(costs, workspace)
        arcs, needs, sections = out.arcs[tour], out.needs[tour], out.sections[tour]
        source[0] = origins[tour]
        taken, built, before = as_int64(0), as_int64(0), cities.size
        for stop in range(stops):
            city, formula, scale = as_int64(cities[tour, stop]), as_int64(formulas[tour, stop]), scales[tour, stop]
            if city >= 0 and graph.site[source[0]] != city:
                onward = as_int64(-1)
                for later in range(stops - 1, stop, -1):
                    if steer and cities[tour, later] >= 0 and cities[tour, later] != city:
                        onward = as_int64(cities[tour, later])
                leg = child[before]
                while leg >= 0:
                    at = divmod(leg, stops)
                    alike = cities[at] == city and starts[leg] == source[0] and onwards[leg] == onward
                    if alike and formulas[at] == formula and scales[at] == scale:
                        for index in range(taken, taken + counts[leg]):
                            arcs[index] = out.arcs[at[0], index]
                        break
                    leg = sibling[leg]
                if leg < 0:
                    leg, came_by, path = tour * stops + stop, -1 if taken else behind, arcs[taken:]
                    child[before], sibling[leg], starts[leg], onwards[leg] = leg, child[before], source[0], onward
                    workspace.wanted[city] = True
                    counts[leg] = search(
                        graph, costs, workspace, source, came_by, city, formula, scale, table, onward, path
                    )
                    workspace.wanted[city] = False
                count, before = counts[leg], leg
                if count < 0:
                    out.stop_at[tour, :] = -1
                    break
                built = add_planned(
                    graph, costs, workspace, arcs[taken : taken + count], needs[taken:], sections, built
                )
                taken += count
                source[0] = graph.head[arcs[taken - 1]]
            out.stop_at[tour, stop], out.stop_needs[tour, stop] = taken, built
