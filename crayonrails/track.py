"""Who owns which sections and ferries. This follows from the events alone, so a client can keep its own copy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from crayonrails.board import Board
from crayonrails.events import Built, Event, FerryBuilt, WashedOut
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.rules import FERRY_OWNERS

_NOBODY = -1


class Track:
    __slots__ = ("_changes", "_ways", "ferry_owners", "owner", "sections_at")

    def __init__(self, players: int) -> None:
        self.owner: dict[Edge, int] = {}
        self.ferry_owners: dict[Edge, tuple[int, ...]] = {}
        """The earlier builder comes first (R18)."""
        self.sections_at: list[dict[Milepost, int]] = [{} for _ in range(players)]
        """For each seat, the mileposts on its track, each with the number of its sections and ferries there."""
        # The cache of `referee.access` for R56, private because copies share it, and the changes made since it was
        # updated. Each change is (builder, sections, ferries), and a flood's builder is None.
        self._ways: Any = None
        self._changes: list[tuple[int | None, Sequence[Edge], Sequence[Edge]]] = []

    def copy(self) -> "Track":
        track = Track(0)
        track.owner = self.owner.copy()
        track.ferry_owners = self.ferry_owners.copy()
        track.sections_at = [touched.copy() for touched in self.sections_at]
        track._ways, track._changes = self._ways, self._changes.copy()
        return track

    def with_built(self, seat: int, sections: Sequence[Edge], ferries: Sequence[Edge]) -> "Track":
        track = self.copy()
        track._lay(seat, sections, ferries)
        return track

    def with_closed(self, sections: Sequence[Edge], ferries: Sequence[Edge]) -> "Track":
        """A copy in which nobody can build on these edges and ferries."""
        track = self.copy()
        track.owner |= dict.fromkeys(sections, _NOBODY)
        track.ferry_owners |= dict.fromkeys(ferries, (_NOBODY,) * FERRY_OWNERS)
        return track

    def without(self, seat: int) -> "Track":
        """The track as it would be if `seat` had never built."""
        track = Track(len(self.sections_at))
        for other in set(range(len(self.sections_at))) - {seat}:
            sections = [edge for edge, owner in self.owner.items() if owner == other]
            track._lay(other, sections, [ends for ends, owners in self.ferry_owners.items() if other in owners])
        return track

    def record(self, event: Event) -> None:
        """Applies an event. Only builds and floods change the track."""
        if isinstance(event, Built):
            self._lay(event.seat, [(a, b) if a < b else (b, a) for a, b in pairwise(event.path)], ())
        elif isinstance(event, FerryBuilt):
            self._lay(event.seat, (), [event.ends])
        elif isinstance(event, WashedOut):
            for edge in event.edges:
                touched = self.sections_at[self.owner.pop(edge)]
                for at in edge:
                    touched[at] -= 1
                    if not touched[at]:
                        del touched[at]
            self._changes.append((None, event.edges, ()))

    def ferry_operator(self, ends: Edge, seat: int) -> int | None:
        """The owner whose ferry `seat` would ride: itself, or else the earlier builder (R18)."""
        owners = self.ferry_owners.get(ends)
        if not owners:
            return None
        return seat if seat in owners else owners[0]

    def line_from(self, board: Board, seat: int, starts: Iterable[Milepost]) -> set[Milepost]:
        """The mileposts that the seat's own track, own ferries and inner areas join to `starts` (R43)."""
        near: defaultdict[Milepost, list[Milepost]] = defaultdict(list)
        ferries = (ends for ends, owners in self.ferry_owners.items() if seat in owners)
        for a, b in (*(edge for edge, owner in self.owner.items() if owner == seat), *ferries):
            near[a].append(b)
            near[b].append(a)
        line = set(starts)
        pending = list(line)
        for at in pending:
            inner = board.mileposts_of[board.city_at[at].name] if at in board.major_mileposts else ()
            for to in (*near[at], *inner):
                if to not in line:
                    line.add(to)
                    pending.append(to)
        return line

    def main_line(self, board: Board, seat: int) -> set[Milepost]:
        """The seat's connected line with the most majors, and then the most mileposts. Empty if none has a major."""
        best: tuple[int, int] = (0, 0)
        main: set[Milepost] = set()
        seen: set[Milepost] = set()
        for at in self.sections_at[seat]:
            if at in board.major_mileposts and at not in seen:
                line = self.line_from(board, seat, [at])
                seen |= line
                rank = (sum(city.at in line for city in board.majors), len(line))
                if rank > best:
                    best, main = rank, line
        return main

    def joined_majors(self, board: Board, seat: int) -> list[str]:
        line = self.main_line(board, seat)
        return [city.name for city in board.majors if city.at in line]

    def _lay(self, seat: int, sections: Sequence[Edge], ferries: Sequence[Edge]) -> None:
        for edge in sections:
            self.owner[edge] = seat
        for ends in ferries:
            self.ferry_owners[ends] = (*self.ferry_owners.get(ends, ()), seat)
        touched = self.sections_at[seat]
        for a, b in (*sections, *ferries):
            touched[a] = touched.get(a, 0) + 1
            touched[b] = touched.get(b, 0) + 1
        self._changes.append((seat, sections, ferries))
