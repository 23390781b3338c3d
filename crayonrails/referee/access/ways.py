"""The players' remaining ways between the majors, cached on the track and repaired as it grows.

They are `lines` while the land has room for those, and `flows` from then on. The answers are the same.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from crayonrails.board import Board
from crayonrails.hexgrid import Edge
from crayonrails.referee.access.adjacency import adjacency_of
from crayonrails.referee.access.flows import Flow, Group, find_group, find_groups, flow_graph_of, lost_flows, updated
from crayonrails.referee.access.lines import Lines, Slot, cut_by, ferry_slots, find_lines, with_detours
from crayonrails.track import Track

Ways = Lines | tuple[Group, ...]


def ways_of(board: Board, track: Track) -> Ways:
    ways = _on_empty_board(board, len(track.sections_at)) if track._ways is None else track._ways
    if isinstance(ways, dict):
        if cut := _cut_since(board, track, ways):
            ways = with_detours(adjacency_of(board), track, ways, cut) or _from_scratch(board, track)
    elif track._changes:
        graph = flow_graph_of(board)
        changed = graph.pairs_changed_by(edge for _, *laid in track._changes for edges in laid for edge in edges)
        ways = tuple(updated(graph, track, group, changed) for group in ways)
    track._ways, track._changes = ways, []
    return ways


def _cut_since(board: Board, track: Track, lines: Lines) -> list[Slot]:
    cut = []
    for builder, sections, ferries in track._changes:
        slots: Sequence[Slot] = sections
        if builder is None:
            # A line stays on a section that is washed out, unless it would now need a place at a town.
            slots = [edge for edge in sections if not adjacency_of(board).towns.isdisjoint(edge)]
        elif ferries:
            slots = [*sections, *((*ends, track.ferry_owners[ends].index(builder)) for ends in ferries)]
        cut += cut_by(lines, slots, builder)
    return cut


def losses(
    board: Board, track: Track, builder: int, sections: Sequence[Edge], ferries: Sequence[Edge]
) -> Iterable[tuple[Group, Flow]]:
    """Lazily yields the rivals' flows that would shrink if `builder` built these."""
    ways = ways_of(board, track)
    taken: Sequence[Slot] = sections
    if ferries:
        taken = [*sections, *((*ends, len(track.ferry_owners.get(ends, ()))) for ends in ferries)]
    if isinstance(ways, dict):
        if not (cut := cut_by(ways, taken, builder)):
            return []
        land = adjacency_of(board)
        if lines := with_detours(land, track, ways, cut, taken) or find_lines(land, track, taken):
            track._ways = lines  # They are just as good if nothing is built, and need not be found twice.
            return []
        track._ways = ways = find_groups(flow_graph_of(board), track)
    graph, after = flow_graph_of(board), track.with_built(builder, sections, ferries)
    changed = graph.pairs_changed_by([*sections, *ferries])
    rivals = (group for group in ways if builder not in group.seats)
    return ((group, flow) for group in rivals for flow in lost_flows(graph, after, group, changed))


def depends_on(board: Board, track: Track, seat: int, sections: Sequence[Edge], ferries: Sequence[Edge] = ()) -> bool:
    """Whether the player would lose its last way to some major if it could never build these."""
    ways, graph = ways_of(board, track), flow_graph_of(board)
    if isinstance(ways, dict):
        slots = [*sections, *ferry_slots(ferries)]
        if all(slot not in ways or ways[slot][0] != seat for slot in slots):
            return False
        own = {slot: held for slot, held in ways.items() if held[0] == seat}
        if with_detours(graph.land, track, own, slots, slots) is not None:
            return False
    group = find_group(graph, track, (seat,)) if isinstance(ways, dict) else ways[seat]
    closed = track.with_closed(sections, ferries)
    return bool(lost_flows(graph, closed, group, graph.pairs_changed_by([*sections, *ferries])))


def _from_scratch(board: Board, track: Track) -> Ways:
    lines = find_lines(adjacency_of(board), track)
    return find_groups(flow_graph_of(board), track) if lines is None else lines


@lru_cache(maxsize=16)
def _on_empty_board(board: Board, players: int) -> Ways:
    return _from_scratch(board, Track(players))
