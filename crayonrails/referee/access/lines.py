"""A line for each player that joins all the majors and shares nothing with another's: the quick proof for R56.

A line runs over the player's own track and over free edges. A build that keeps off the rivals' lines walls nobody off,
and neither does one that they can be led round. Where no such lines are found, `flows` gives the exact answer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from crayonrails.hexgrid import Edge, Milepost, hex_distance
from crayonrails.referee.access.graph import AccessGraph, best_first
from crayonrails.rules import FERRY_OWNERS
from crayonrails.track import Track

Room = Edge | tuple[Milepost, Milepost, int]
"""Room for one player: an edge, or a ferry's ends with the number of a place on it."""

Lines = dict[Room, tuple[int, int]]
"""Whose line takes each room, and a bit for each pair of majors whose path it is on. It is never changed once made.

Adding a path flips its bits, so whatever a detour leaves as a dead end drops out.
"""

_LONGEST_DETOUR = 400
"""In mileposts searched. Past it, new lines are cheaper."""


def find_lines(graph: AccessGraph, track: Track, avoid: Sequence[Room] = ()) -> Lines | None:
    """Lines that take nothing in `avoid`. None does not prove that there are none."""
    lines: Lines = {}
    everywhere = len(graph.near)
    near_major: defaultdict[tuple[int, Milepost], list[Room]] = defaultdict(list)
    for index, (centre, (nearest, *_)) in enumerate(graph.majors):
        for seat in range(len(track.sections_at)):
            # Branching off the line leaves more room at the majors, where most is built.
            on_line = (room[0] for room in near_major[seat, nearest] if room in lines)
            junction = min(on_line, key=lambda at: hex_distance(at, centre), default=nearest)
            finder = _Finder(graph, track, lines, seat, avoid)
            if not finder.add_path(junction, nearest, 1 << index, everywhere, along_line=True):
                return None
            if not finder.add_path(centre, junction, 1 << index, everywhere):
                return None
            near_major[seat, nearest] += finder.added
            near_major[seat, centre] += finder.added
    return lines


def cut_by(lines: Lines, rooms: Sequence[Room], builder: int | None) -> list[Room]:
    """Those of `rooms` over which the line of anyone but `builder` runs."""
    if lines.keys().isdisjoint(rooms):
        return []
    return [room for room in rooms if room in lines and lines[room][0] != builder]


def led_round(
    graph: AccessGraph, track: Track, lines: Lines, cut: Iterable[Room], avoid: Sequence[Room] = ()
) -> Lines | None:
    """The lines with a detour round each room in `cut`, or None. Detours take nothing in `avoid`, free as it may be."""
    lines = lines.copy()
    # The loose ends of each line. Two cut sections in a row leave none between them.
    ends: dict[tuple[int, int], set[Milepost]] = {}
    for room in cut:
        if room in lines:
            ends.setdefault(lines.pop(room), set()).symmetric_difference_update(room[:2])
    for (seat, bits), loose in ends.items():
        finder, in_order = _Finder(graph, track, lines, seat, avoid), sorted(loose)
        while in_order:
            if not finder.add_path(in_order.pop(), in_order.pop(), bits, _LONGEST_DETOUR):
                return None
    return lines


def places_on(ferries: Iterable[Edge]) -> list[Room]:
    return [(*ends, place) for ends in ferries for place in range(FERRY_OWNERS)]


class _Finder:
    """Adds paths to one player's line."""

    __slots__ = ("_avoid", "_graph", "_lines", "_seat", "_track", "added")

    def __init__(self, graph: AccessGraph, track: Track, lines: Lines, seat: int, avoid: Iterable[Room] = ()) -> None:
        self._graph, self._track, self._lines, self._seat = graph, track, lines, seat
        self._avoid = set(avoid)
        self.added: list[Room] = []

    def add_path(self, start: Milepost, end: Milepost, bits: int, limit: int, along_line: bool = False) -> bool:
        parents = best_first(self._graph.near, self._is_on_line if along_line else self._room, start, end, limit)
        if parents is None or end not in parents:
            return False
        while end != start:
            room, end = self._room(parents[end], end), parents[end]
            if isinstance(room, tuple) and (flipped := self._lines.pop(room, (0, 0))[1] ^ bits):
                self._lines[room] = self._seat, flipped
                self.added.append(room)
        return True

    def _is_on_line(self, a: Milepost, b: Milepost) -> bool:
        room = self._room(a, b)
        return room is True or room in self._lines

    def _room(self, a: Milepost, b: Milepost) -> Room | bool:
        """What the player could take from one milepost to the next. True inside a major, which has room for all.

        New track at a town is left out, so that a line never needs a place there.
        """
        graph, seat = self._graph, self._seat
        edge = (a, b) if a < b else (b, a)
        owner = self._track.owner.get(edge)
        if owner == seat:
            return edge
        may_build = a not in graph.towns and b not in graph.towns
        if owner is None:
            if edge in graph.sections:
                if may_build and self._is_free(edge):
                    return edge
            elif (link := graph.board.links[a].get(b)) and link.inner:
                return True
        if a in graph.board.ferry_links and edge in graph.ferries:
            owners = self._track.ferry_owners.get(edge, ())
            if seat in owners:
                return (*edge, owners.index(seat))
            free = filter(self._is_free, places_on([edge])[len(owners) :] if may_build else ())
            return max(free, key=self._lines.__contains__, default=False)
        return False

    def _is_free(self, room: Room) -> bool:
        held = self._lines.get(room)
        return (held is None or held[0] == self._seat) and room not in self._avoid
