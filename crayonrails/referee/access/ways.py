"""The ways that the players have left between the majors, kept with the track and repaired as it grows.

They are held as separate `lines` while the land has room for those, and as the flows of `groups` from then on. The
answers are the same either way.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from crayonrails.board import Board
from crayonrails.hexgrid import Edge
from crayonrails.referee.access.flows import Flow, flow_graph_of
from crayonrails.referee.access.graph import access_graph_of
from crayonrails.referee.access.groups import Group, find_group, find_groups, lost_flows, updated
from crayonrails.referee.access.lines import Lines, Room, cut_by, find_lines, led_round, places_on
from crayonrails.track import Track

Ways = Lines | tuple[Group, ...]


def ways_of(board: Board, track: Track) -> Ways:
    ways = _on_empty_board(board, len(track.sections_at)) if track._ways is None else track._ways
    if isinstance(ways, dict):
        if cut := _cut_since(board, track, ways):
            ways = led_round(access_graph_of(board), track, ways, cut) or _afresh(board, track)
    elif track._changes:
        graph = flow_graph_of(board)
        changed = graph.pairs_changed_by(edge for _, *laid in track._changes for edges in laid for edge in edges)
        ways = tuple(updated(graph, track, group, changed) for group in ways)
    track._ways, track._changes = ways, []
    return ways


def _cut_since(board: Board, track: Track, lines: Lines) -> list[Room]:
    cut = []
    for builder, sections, ferries in track._changes:
        rooms: Sequence[Room] = sections
        if builder is None:
            # A line stays on a section that is washed out, unless it would now need a place at a town.
            rooms = [edge for edge in sections if not access_graph_of(board).towns.isdisjoint(edge)]
        elif ferries:
            rooms = [*sections, *((*ends, track.ferry_owners[ends].index(builder)) for ends in ferries)]
        cut += cut_by(lines, rooms, builder)
    return cut


def losses(
    board: Board, track: Track, builder: int, sections: Sequence[Edge], ferries: Sequence[Edge]
) -> Iterable[tuple[Group, Flow]]:
    """The flows of the builder's rivals that would be smaller once it had built these. They come lazily."""
    ways = ways_of(board, track)
    taken: Sequence[Room] = sections
    if ferries:
        taken = [*sections, *((*ends, len(track.ferry_owners.get(ends, ()))) for ends in ferries)]
    if isinstance(ways, dict):
        if not (cut := cut_by(ways, taken, builder)):
            return []
        land = access_graph_of(board)
        if lines := led_round(land, track, ways, cut, taken) or find_lines(land, track, taken):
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
        rooms = [*sections, *places_on(ferries)]
        if all(room not in ways or ways[room][0] != seat for room in rooms):
            return False
        own = {room: held for room, held in ways.items() if held[0] == seat}
        if led_round(graph.land, track, own, rooms, rooms) is not None:
            return False
    group = find_group(graph, track, (seat,)) if isinstance(ways, dict) else ways[seat]
    closed = track.with_closed(sections, ferries)
    return bool(lost_flows(graph, closed, group, graph.pairs_changed_by([*sections, *ferries])))


def _afresh(board: Board, track: Track) -> Ways:
    lines = find_lines(access_graph_of(board), track)
    return find_groups(flow_graph_of(board), track) if lines is None else lines


@lru_cache(maxsize=16)
def _on_empty_board(board: Board, players: int) -> Ways:
    return _afresh(board, Track(players))
