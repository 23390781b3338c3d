"""What the four moving-target searches share: one move at a time, and exploring while the target is out of sight."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Protocol


class Space(Protocol):
    """Places are whole numbers, and every move costs 1."""

    def neighbours(self, place: int) -> Sequence[int]: ...

    def distance(self, a: int, b: int) -> int:
        """No way from `a` to `b` takes fewer moves."""


class Hunter(ABC):
    """Serves for one chase."""

    def __init__(self, space: Space, rng: Random) -> None:
        self.space, self.rng = space, rng
        self.exploring_moves = 0
        """The moves to the neighbour that had gone longest without a visit."""
        self.explored = False
        """Whether the last move was made to explore, and not by the search for a way to the target."""
        self.examined = 0
        """How many places it has looked round while chasing: a measure of work that no machine changes."""
        self._moves = 0
        self._last_visit: dict[int, int] = {}

    def move(self, here: int, target: int | None) -> int:
        """Where to go from a place that has a neighbour. `target` is None while it is out of detection range."""
        self._moves += 1
        self._last_visit[here] = self._moves
        self.explored = False
        onward = self.chase(here, target)
        if onward is not None:
            return onward
        self.exploring_moves += 1
        self.explored = True
        # Position tracking: to the neighbour that has gone longest without a visit.
        onward, longest_ago = here, self._moves
        for near in self.space.neighbours(here):
            if (visit := self._last_visit.get(near, 0)) < longest_ago:
                onward, longest_ago = near, visit
        return onward

    def look_around(self, here: int, radius: int) -> None:  # noqa: B027
        """Shows it the places within `radius` moves as they are now. Only a search that keeps a map needs this."""

    @abstractmethod
    def chase(self, here: int, target: int | None) -> int | None:
        """The next place, or None to explore. It is called at every move."""

    def look_round(self, place: int) -> Sequence[int]:
        self.examined += 1
        return self.space.neighbours(place)
