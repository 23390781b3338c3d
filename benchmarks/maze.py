"""The paper's test of moving-target search: a perfect maze, in which a slower target walks at random."""

import math
from collections.abc import Iterator
from random import Random


class Maze:
    """A square grid of corridors and walls, each one cell wide, with exactly one path between any two states."""

    def __init__(self, side: int, rng: Random) -> None:
        self.side = side
        self._neighbours: dict[int, list[int]] = {0: []}
        stack = [0]
        while stack:
            state = stack[-1]
            row, col = divmod(state, side)
            inside = {-side: row >= 2, -1: col >= 2, 1: col + 2 < side, side: row + 2 < side}
            steps = [step for step, fits in inside.items() if fits and state + 2 * step not in self._neighbours]
            if not steps:
                stack.pop()
                continue
            step = rng.choice(steps)
            door, room = state + step, state + 2 * step
            self._neighbours[state].append(door)
            self._neighbours[door], self._neighbours[room] = [state, room], [door]
            stack.append(room)
        self.states = list(self._neighbours)

    def neighbours(self, state: int) -> list[int]:
        return self._neighbours[state]

    def distance(self, a: int, b: int) -> int:
        side = self.side
        return abs(a // side - b // side) + abs(a % side - b % side)

    def far_apart(self, rng: Random) -> tuple[int, int]:
        """Two states whose Manhattan distance is at least half the diagonal."""
        while True:
            a, b = rng.sample(self.states, 2)
            if self.distance(a, b) >= self.side / math.sqrt(2):
                return a, b

    def in_range(self, a: int, b: int, detection_range: int) -> bool:
        """The area is a square, and walls hide nothing."""
        side = self.side
        return abs(a // side - b // side) <= detection_range and abs(a % side - b % side) <= detection_range

    def wander(self, state: int, slowness: int, rng: Random) -> Iterator[int]:
        """Yields the target's state at each of the hunter's moves. It steps once every `slowness` moves."""
        while True:
            yield from [state] * slowness
            state = rng.choice(self._neighbours[state])
