"""The fast test for R56: a possible line for each player that joins all the majors and shares no edge with another.

A line runs over the player's own track and over free edges. A build is legal if it avoids the rivals' lines, or if they
can detour round it. Where no such lines are found, `flows` gives the exact answer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from crayonrails.hexgrid import Edge, Milepost, hex_distance
from crayonrails.referee.access.adjacency import Adjacency, best_first
from crayonrails.rules import FERRY_OWNERS
from crayonrails.track import Track

Slot = Edge | tuple[Milepost, Milepost, int]
"""Space for one player: an edge, or a ferry's ends with the index of a place on it."""

Lines = dict[Slot, tuple[int, int]]
"""Maps a slot to the seat whose line takes it, and a bit for each path between majors that uses it.

Adding a path flips its bits, so the dead ends left by a detour drop out. Copies of a track share the dict.
"""

_MAX_DETOUR = 400
"""Mileposts searched. Beyond this, finding new lines is cheaper."""


def find_lines(graph: Adjacency, track: Track, avoid: Sequence[Slot] = ()) -> Lines | None:
    """Lines that use no slot in `avoid`. A result of None does not prove that there are none."""
    lines: Lines = {}
    everywhere = len(graph.near)
    near_major: defaultdict[tuple[int, Milepost], list[Slot]] = defaultdict(list)
    for index, (centre, (nearest, *_)) in enumerate(graph.majors):
        for seat in range(len(track.sections_at)):
            # Branching off the line leaves more room at the majors, where most is built.
            on_line = (slot[0] for slot in near_major[seat, nearest] if slot in lines)
            junction = min(on_line, key=lambda at: hex_distance(at, centre), default=nearest)
            line = _LineBuilder(graph, track, lines, seat, avoid)
            if not line.add_path(junction, nearest, 1 << index, everywhere, along_line=True):
                return None
            if not line.add_path(centre, junction, 1 << index, everywhere):
                return None
            near_major[seat, nearest] += line.added
            near_major[seat, centre] += line.added
    return lines


def cut_by(lines: Lines, slots: Sequence[Slot], builder: int | None) -> list[Slot]:
    """The slots that are on the line of anyone but `builder`."""
    if lines.keys().isdisjoint(slots):
        return []
    return [slot for slot in slots if slot in lines and lines[slot][0] != builder]


def with_detours(
    graph: Adjacency, track: Track, lines: Lines, cut: Iterable[Slot], avoid: Sequence[Slot] = ()
) -> Lines | None:
    """The lines with a detour round each slot in `cut`, or None. Detours use no slot in `avoid`."""
    lines = lines.copy()
    # The loose ends of each line. Two cut sections in a row leave none between them.
    ends: dict[tuple[int, int], set[Milepost]] = {}
    for slot in cut:
        if slot in lines:
            ends.setdefault(lines.pop(slot), set()).symmetric_difference_update(slot[:2])
    for (seat, bits), loose in ends.items():
        line, in_order = _LineBuilder(graph, track, lines, seat, avoid), sorted(loose)
        while in_order:
            if not line.add_path(in_order.pop(), in_order.pop(), bits, _MAX_DETOUR):
                return None
    return lines


def ferry_slots(ferries: Iterable[Edge]) -> list[Slot]:
    return [(*ends, place) for ends in ferries for place in range(FERRY_OWNERS)]


class _LineBuilder:
    """Adds paths to one player's line."""

    __slots__ = ("_avoid", "_graph", "_lines", "_seat", "_track", "added")

    def __init__(self, graph: Adjacency, track: Track, lines: Lines, seat: int, avoid: Iterable[Slot] = ()) -> None:
        self._graph, self._track, self._lines, self._seat = graph, track, lines, seat
        self._avoid = set(avoid)
        self.added: list[Slot] = []

    def add_path(self, start: Milepost, end: Milepost, bits: int, limit: int, along_line: bool = False) -> bool:
        parents = best_first(self._graph.near, self._is_on_line if along_line else self._slot, start, end, limit)
        if parents is None or end not in parents:
            return False
        while end != start:
            slot, end = self._slot(parents[end], end), parents[end]
            if isinstance(slot, tuple) and (flipped := self._lines.pop(slot, (0, 0))[1] ^ bits):
                self._lines[slot] = self._seat, flipped
                self.added.append(slot)
        return True

    def _is_on_line(self, a: Milepost, b: Milepost) -> bool:
        slot = self._slot(a, b)
        return slot is True or slot in self._lines

    def _slot(self, a: Milepost, b: Milepost) -> Slot | bool:
        """The slot that the player could take from a to b, False if none, or True inside a major.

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
            free = filter(self._is_free, ferry_slots([edge])[len(owners) :] if may_build else ())
            return max(free, key=self._lines.__contains__, default=False)
        return False

    def _is_free(self, slot: Slot) -> bool:
        held = self._lines.get(slot)
        return (held is None or held[0] == self._seat) and slot not in self._avoid
