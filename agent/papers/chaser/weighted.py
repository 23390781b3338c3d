"""WMTS: gives up the shortest way for less exploring, by ε-search and δ-search."""

from random import Random

from agent.papers.chaser.basic import BasicHunter
from agent.papers.chaser.hunter import Space
from agent.papers.chaser.trail import Trail


class WeightedHunter(BasicHunter):
    """First guesses are 1 + `epsilon` times too far. Once it knows a way, it takes at most 1 + `delta` times that.

    The ways that it knows lead back along its own trail.
    """

    def __init__(self, space: Space, rng: Random, epsilon: float, delta: float) -> None:
        super().__init__(space, rng, 1 + epsilon)
        self._delta = delta
        self._trail = Trail()
        self._slack: float | None = None
        """How many more moves may be lost, compared with the known way."""

    def chase(self, here: int, target: int | None) -> int | None:
        self._trail.reach(here)
        index = self._trail.index
        if target is None or target not in index:
            self._slack = None
            return super().chase(here, target)
        self.aim(here, target)
        known = index[here] - index[target]
        slack = self._delta * known if self._slack is None else self._slack

        def loss(near: int) -> int:
            return 1 + (abs(index[near] - index[target]) if near in index else known + 1) - known

        around = self.look_round(here)
        onward = self.descend(here, target, [near for near in around if loss(near) <= slack] or around)
        self._slack = slack - loss(onward)
        return onward
