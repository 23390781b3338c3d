"""The modified A*, and the laying of whole tours with it. Kernels over flat arrays; `Router` wraps them.

Nodes are mileposts and arcs are the two directions of each edge or ferry. Weights are whole numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from crayonrails.graph.arrays import Arcs, Flags, Floats, Ints, Longs
from crayonrails.graph.distances import FIELD_MASK, WEIGHT_SHIFT, DistanceRows
from crayonrails.graph.jit import inlined, kernel

OWN, OPEN, CLOSED = -1, -2, -3
"""What an arc is to the searching player. Zero and above is the seat of a rival who rents it out."""

NO_HEURISTIC, HEX, STRAIGHT_LINE, MANHATTAN, HALF_MANHATTAN, TABLE, JUNCTION = range(7)

ANY_SECTION, LAND_SECTION = 0, 1

# A search state is a node in a layer. The layer's low bits say how the train came there.
_ANCHORED = 0  # On own or planned track, from which building may go on (R24).
_RENTING = 1
_LOOSE = 2  # On planned track that starts nowhere: it must reach own track, and is then built from that end.
_EARLY = 3  # Added while the path has yet to pass its junction, or the station where the train can turn.
LAYERS = 6
_NODE_BITS = 18
_NODE_MASK = (1 << _NODE_BITS) - 1
_FIELD = (1 << 21) - 1
_COST, _PARENT, _VIA, _STAMP = range(4)
SEARCH, DRAFT, EXPANDED, PATH_WEIGHT = range(4)

# Numba would compile a callee again for each width of integer that it is given.
_wide: Any = np.int64


class EdgeCosts(NamedTuple):
    """The board as it is to one player now."""

    owner: Ints
    weight: Ints
    anchor: Flags
    """By node: track may start there."""
    sections_allowed: Ints
    """By site, how many more of ANY_SECTION and of LAND_SECTION the player may build there (R29, R30)."""
    step_weight: int
    rent_weight: int
    """The extra weight for going onto a rival's track; -1 forbids it."""


class Workspace(NamedTuple):
    """A search's working memory, and the draft: track that earlier legs will have built."""

    labels: Ints
    heap: Longs
    wanted: Flags
    """By site: the goals of the search."""
    drafted_arc: Ints
    drafted_node: Ints
    drafted_room: Ints
    counters: Ints


class TourPaths(NamedTuple):
    """One row for each tour."""

    arcs: Ints
    needs: Ints
    """How many of `sections` must stand before the train can take each arc."""
    sections: Ints
    """Arcs in the order and the direction of building."""
    stop_at: Ints
    """How many arcs lie before each stop. It is -1 throughout for a tour with no route."""
    stop_needs: Ints
    """How many sections lie before each stop."""


@inlined
def _push(heap: Longs, size: int, key: int) -> None:
    while size and heap[(size - 1) >> 1] > key:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = key


@inlined
def _sink(heap: Longs, size: int) -> None:
    """Replaces the least key with the one at `size`."""
    key, hole, child = heap[size], 0, 1
    while child < size:
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    heap[hole] = key


@kernel
def _geometric(formula: int, columns: int, rows: int, shift: int) -> float:
    """Steps to go by each formula. `shift` is the difference of the two rows' parities."""
    if formula == HEX:
        return max(abs(rows), (abs(rows) + abs(2 * columns + shift)) // 2)
    if formula == STRAIGHT_LINE:
        return float(np.sqrt((columns * columns + rows * rows) / 2))
    if formula == MANHATTAN:
        return abs(columns) + abs(rows)
    return abs(columns) + abs(rows) / 2


@kernel
def search(
    board: Arcs,
    costs: EdgeCosts,
    scratch: Workspace,
    sources: Ints,
    behind: int,
    target: int,
    formula: int,
    scale: float,
    table: DistanceRows,
    onward: int,
    path: Ints,
) -> int:
    """Writes into `path` the arcs of a light way from any source to a wanted site. Returns their count, or -1.

    `behind` is the arc that brought the train to the source, or -1. The heuristic is `scale` times `formula`
    towards the city `target`. With a city as `onward`, the path is steered: it also pays for the train's way back
    to a junction and for `table`'s weight from there to that city. JUNCTION is TABLE with a closer estimate of those
    two: its `scale` is the share of the way from a lower bound on them to an upper one.
    """
    first, head, twin, length, _, site, can_turn, col, row, centre = board
    way, weight, anchor, _, step_weight, rent_weight = costs
    labels, heap, wanted, drafted_arc, drafted_node, room, counters = scratch
    counters[SEARCH] += 2
    opened, closed, draft = counters[SEARCH], counters[SEARCH] + 1, counters[DRAFT]
    goal, distances, to_target, to_onward = centre[target], table.rows, table.row_of[target], table.row_of[onward]
    # Any milepost of a major will do, so a formula must not count the step to its centre.
    radius = 1 if site[head[first[goal]]] == target else 0
    must_turn = behind >= 0 and not can_turn[sources[0]]
    steered = onward >= 0 and not must_turn
    beyond = distances[to_onward, goal] >> WEIGHT_SHIFT if steered else 0

    size = 0
    for node in sources:
        layer = _ANCHORED if anchor[node] or drafted_node[node] == draft else _RENTING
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

        if here >= 0 and wanted[here] and mode != _LOOSE and not (steered and early):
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

        anchored = mode == _ANCHORED or anchor[node] or drafted_node[node] == draft
        built_in = 1 if parent >= 0 and via >= 0 and way[via] == OPEN and drafted_arc[via] != draft else 0
        back = twin[via] if via >= 0 and not can_turn[node] else -1
        # One more turn of the loop than there are arcs: it makes this node the junction.
        for arc in range(first[node], first[node + 1] + (steered and early)):
            if arc == first[node + 1]:
                to, next_via, next_layer = node, via, mode
                total = cost + (distances[to_onward, node] >> WEIGHT_SHIFT)
            else:
                to, next_via, kind, total = head[arc], arc, way[arc], cost + weight[arc]
                if kind == CLOSED or arc == back:
                    continue
                if drafted_arc[arc] == draft:
                    kind, total = OWN, cost + step_weight * length[arc]
                next_layer = _ANCHORED
                if kind == OPEN:
                    there, on_land = site[to], length[arc] == 1
                    if here >= 0 and (
                        room[here, ANY_SECTION] <= built_in
                        or (on_land and room[here, LAND_SECTION] <= (built_in if length[via] == 1 else 0))
                    ):
                        continue
                    if there >= 0 and (room[there, ANY_SECTION] < 1 or (on_land and room[there, LAND_SECTION] < 1)):
                        continue
                    if not (anchored or anchor[to] or drafted_node[to] == draft):
                        next_layer = _LOOSE
                elif kind >= 0:
                    if rent_weight < 0 or mode == _LOOSE:
                        continue
                    next_layer = _RENTING
                    if via < 0 or way[via] != kind:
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
                steps = _geometric(formula, col[to] - col[goal], row[to] - row[goal], (row[to] & 1) - (row[goal] & 1))
                estimate = int(scale * max(steps - radius, 0))
            way_back = step_weight * (distances[to_target, to] & FIELD_MASK) if steered and formula == JUNCTION else 0
            if steered and next_layer >= _EARLY and formula != NO_HEURISTIC:
                from_here = distances[to_onward, to] >> WEIGHT_SHIFT
                # A tree that joins three places weighs at least half the round trip.
                least = (estimate + from_here + beyond) // 2
                if formula == JUNCTION:
                    # It weighs at most what it would with the junction here, or at the goal.
                    least += int(scale * (estimate + min(way_back + from_here, beyond) - least))
                estimate = least
            else:
                estimate += way_back
            if next_layer % _EARLY == _RENTING:
                # The heuristics reckon with building. Without this, a rival's line would never look worth its fee.
                estimate -= min(estimate // 2, rent_weight)
            estimate = min(estimate, _FIELD)
            _push(heap, size, min(total + estimate, _FIELD) << 42 | estimate << 21 | next_layer << _NODE_BITS | to)
            size += 1
    return -1


@kernel
def reset_planned(costs: EdgeCosts, scratch: Workspace) -> None:
    scratch.counters[DRAFT] += 1
    for site in range(len(costs.sections_allowed)):
        scratch.drafted_room[site, ANY_SECTION] = costs.sections_allowed[site, ANY_SECTION]
        scratch.drafted_room[site, LAND_SECTION] = costs.sections_allowed[site, LAND_SECTION]


@kernel
def add_planned(
    board: Arcs, costs: EdgeCosts, scratch: Workspace, path: Ints, needs: Ints, sections: Ints, count: int
) -> int:
    """Adds the path's new track to the draft and to the `count` arcs in `sections`. Returns the new count.

    Fills `needs`, which is as long as `path`. `drafted_arc` holds the draft's number at each drafted arc.
    """
    head, twin, price, way, anchor = board.head, board.twin, board.price, costs.owner, costs.anchor
    drafted_arc, drafted_node, room = scratch.drafted_arc, scratch.drafted_node, scratch.drafted_room
    draft = scratch.counters[DRAFT]
    start = 0
    while start < len(path):
        arc = path[start]
        end = start + 1
        if way[arc] == OPEN and drafted_arc[arc] != draft:
            tail = head[twin[arc]]
            loose = not (anchor[tail] or drafted_node[tail] == draft)
            while loose and end < len(path) and not (anchor[head[arc]] or drafted_node[head[arc]] == draft):
                arc = path[end]
                end += 1
            for index in range(end - 1, start - 1, -1):
                arc = path[index]
                # A section between two anchors is built from whichever end is cheaper: outwards, at a major.
                if loose or ((anchor[head[arc]] or drafted_node[head[arc]] == draft) and price[twin[arc]] < price[arc]):
                    arc = twin[arc]
                sections[count] = arc
                count += 1
                for side in (arc, twin[arc]):
                    drafted_arc[side], drafted_node[head[side]] = draft, draft
                    site = board.site[head[side]]
                    if site >= 0:
                        room[site, ANY_SECTION] -= 1
                        room[site, LAND_SECTION] -= board.length[side] == 1
        for index in range(start, end):
            needs[index] = count
        start = end
    return count


@kernel
def route_tours(
    board: Arcs,
    costs: EdgeCosts,
    scratch: Workspace,
    origins: Ints,
    behind: int,
    cities: Ints,
    formulas: Ints,
    scales: Floats,
    table: DistanceRows,
    steer: bool,
    out: TourPaths,
) -> None:
    """Routes each tour from its origin node through its row of `cities` (padded with -1), leg after leg.

    Each leg counts the earlier ones as built. `formulas` and `scales` give each leg's heuristic. Tours that begin
    alike share those legs, which are searched once.
    """
    source = np.empty(1, np.int32)
    stops = cities.shape[1]
    # The legs so far, as a tree: each one's first child and next sibling, or -1. The last entry is the root.
    child, sibling = np.full(cities.size + 1, -1), np.full(cities.size + 1, -1)
    starts, onwards, counts = np.empty_like(child), np.empty_like(child), np.empty_like(child)
    for tour in range(len(cities)):
        reset_planned(costs, scratch)
        arcs, needs, sections = out.arcs[tour], out.needs[tour], out.sections[tour]
        source[0] = origins[tour]
        taken, built, before = _wide(0), _wide(0), cities.size
        for stop in range(stops):
            city, formula, scale = _wide(cities[tour, stop]), _wide(formulas[tour, stop]), scales[tour, stop]
            if city >= 0 and board.site[source[0]] != city:
                onward = _wide(-1)
                for later in range(stops - 1, stop, -1):
                    if steer and cities[tour, later] >= 0 and cities[tour, later] != city:
                        onward = _wide(cities[tour, later])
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
                    scratch.wanted[city] = True
                    counts[leg] = search(
                        board, costs, scratch, source, came_by, city, formula, scale, table, onward, path
                    )
                    scratch.wanted[city] = False
                count, before = counts[leg], leg
                if count < 0:
                    out.stop_at[tour, :] = -1
                    break
                built = add_planned(board, costs, scratch, arcs[taken : taken + count], needs[taken:], sections, built)
                taken += count
                source[0] = board.head[arcs[taken - 1]]
            out.stop_at[tour, stop], out.stop_needs[tour, stop] = taken, built
