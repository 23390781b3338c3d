"""The choices of many exercises as arrays, for learning."""

from collections.abc import Sequence

import numpy as np

from agent.papers.rulebook.exercises import NOT_OFFERED, Exercise
from agent.papers.rulebook.levels import MISSION, Level, OptionTable
from crayonrails.graph.arrays import Floats, Longs


class ChoiceBatch:
    """All the choices of one level. `offer` holds their options side by side, and the other arrays are by choice."""

    def __init__(self, level: Level, exercises: Sequence[Exercise]) -> None:
        self.level = level
        offers, rows, mission = [level.offer([])], [], -1
        for index, exercise in enumerate(exercises):
            for choice in exercise.choices:
                mission += choice.level is MISSION
                if choice.level is level:
                    offers.append(choice.offer)
                    rows.append((len(choice.offer.actions), choice.taken, mission, index, exercise.from_log))
        self.offer = OptionTable.concatenate(offers)
        self.counts, taken, self.mission, self.exercise, from_log = np.array(rows, np.int64).reshape(-1, 5).T
        self.from_log = from_log.astype(bool)
        self.starts: Longs = self.counts.cumsum() - self.counts
        self.was_offered = taken != NOT_OFFERED
        self.taken: Longs = self.starts + np.maximum(taken, 0)
        """The index in `offer` of the option that was taken."""

    def best(self, q_values: Floats) -> Longs:
        """Returns the index in `offer` of each choice's first option with the highest value."""
        if not len(self.starts):
            return self.starts
        leaders = np.flatnonzero(q_values == np.maximum.reduceat(q_values, self.starts).repeat(self.counts))
        best: Longs = leaders[leaders.searchsorted(self.starts)]
        return best
