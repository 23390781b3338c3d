"""The searches' own test: a perfect maze, and a slower target that wanders in it."""

import math
from collections.abc import Iterator
from random import Random


class Maze:
    """A square grid of paths and walls, each one cell wide, with just one way between any two places."""

    def __init__(self, side: int, rng: Random) -> None:
        self.side = side
        self._ways: dict[int, list[int]] = {0: []}
        dug = [0]
        while dug:
            place = dug[-1]
            row, col = divmod(place, side)
            inside = {-side: row >= 2, -1: col >= 2, 1: col + 2 < side, side: row + 2 < side}
            steps = [step for step, fits in inside.items() if fits and place + 2 * step not in self._ways]
            if not steps:
                dug.pop()
                continue
            step = rng.choice(steps)
            door, room = place + step, place + 2 * step
            self._ways[place].append(door)
            self._ways[door], self._ways[room] = [place, room], [door]
            dug.append(room)
        self.places = list(self._ways)

    def neighbours(self, place: int) -> list[int]:
        return self._ways[place]

    def distance(self, a: int, b: int) -> int:
        side = self.side
        return abs(a // side - b // side) + abs(a % side - b % side)

    def far_apart(self, rng: Random) -> tuple[int, int]:
        """Two places whose Manhattan distance is at least half the diagonal."""
        while True:
            a, b = rng.sample(self.places, 2)
            if self.distance(a, b) >= self.side / math.sqrt(2):
                return a, b

    def in_range(self, a: int, b: int, detection_range: int) -> bool:
        """The area is a square, and walls hide nothing."""
        side = self.side
        return abs(a // side - b // side) <= detection_range and abs(a % side - b % side) <= detection_range

    def wander(self, place: int, slowness: int, rng: Random) -> Iterator[int]:
        """Where a target is at each of the hunter's moves, if it takes a random step after every `slowness` of them."""
        while True:
            yield from [place] * slowness
            place = rng.choice(self._ways[place])
