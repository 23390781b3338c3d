"""CDMTS: keeps to one goal for a while, and thinks its way out of a depression before it moves."""

from heapq import heappop, heappush
from random import Random

from agent.papers.chaser.basic import BasicHunter
from agent.papers.chaser.hunter import Space


class CommittedHunter(BasicHunter):
    """It looks at the target again after `commitment` moves downhill, and searches `deliberation` places offline."""

    def __init__(self, space: Space, rng: Random, commitment: int, deliberation: int) -> None:
        super().__init__(space, rng)
        self._commitment, self._deliberation = commitment, deliberation
        self._downhill = 0

    def chase(self, here: int, target: int | None) -> int | None:
        if self.goal is None or self.goal == here or self._downhill >= self._commitment:
            self.aim(here, target)
            self._downhill = 0
        if (goal := self.goal) is None:
            return None
        around = self.look_round(here)
        if min(self.estimate(near, goal) for near in around) < self.estimate(here, goal):
            self._downhill += 1
        else:
            self._downhill = 0
            self._fill_depression(here, goal)
        return self.descend(here, goal, around)

    def _fill_depression(self, here: int, goal: int) -> None:
        """Spreads from `here`, lowest first, to where the estimates fall again. Then it slopes them to that rim."""
        rim, inside, seen = [(self.estimate(here, goal), here)], set[int](), {here}
        while rim and len(inside) < self._deliberation:
            level, place = heappop(rim)
            inside.add(place)
            for near in self.look_round(place):
                if near not in seen:
                    seen.add(near)
                    heappush(rim, (self.estimate(near, goal), near))
            if rim and rim[0][0] < level:
                break
        while rim and inside:
            level, place = heappop(rim)
            for near in self.look_round(place):
                if near in inside:
                    inside.remove(near)
                    self.learn(near, goal, level + 1)
                    heappush(rim, (level + 1, near))
