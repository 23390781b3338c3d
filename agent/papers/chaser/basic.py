"""BMTS: real-time search that learns a distance for each pair of the hunter's place and the target's."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from agent.papers.chaser.hunter import Hunter, Space


class BasicHunter(Hunter):
    def __init__(self, space: Space, rng: Random, inflation: float = 1.0) -> None:
        super().__init__(space, rng)
        self.learned: defaultdict[int, dict[int, float]] = defaultdict(dict)
        """By the target's place and the hunter's: the estimates that have risen above the first guess."""
        self._inflation = inflation
        self.goal: int | None = None

    def estimate(self, place: int, goal: int) -> float:
        return self.learned[goal].get(place) or self._inflation * self.space.distance(place, goal)

    def chase(self, here: int, target: int | None) -> int | None:
        self.aim(here, target)
        return None if target is None else self.descend(here, target, self.look_round(here))

    def aim(self, here: int, target: int | None) -> None:
        """A target's step changes the distance by 1 at most, so what was learned of one place bounds the other."""
        before, self.goal = self.goal, target
        if before is not None and target is not None and before != target and target in self.space.neighbours(before):
            self.learn(here, before, self.estimate(here, target) - 1)

    def learn(self, place: int, goal: int, at_least: float) -> None:
        if at_least > self.estimate(place, goal):
            self.learned[goal][place] = at_least

    def descend(self, here: int, goal: int, choices: Sequence[int]) -> int:
        """The choice that seems nearest, by chance among equals. `here` is one move further than that."""
        estimates = [self.estimate(near, goal) for near in choices]
        least = min(estimates)
        self.learn(here, goal, least + 1)
        if estimates.count(least) == 1:
            return choices[estimates.index(least)]
        return self.rng.choice([near for near, estimate in zip(choices, estimates, strict=True) if estimate == least])
