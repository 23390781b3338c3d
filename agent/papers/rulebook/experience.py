"""Exercises as arrays, level by level."""

from collections.abc import Sequence

import numpy as np

from agent.papers.rulebook.exercise import NOT_ON_OFFER, Exercise
from agent.papers.rulebook.levels import MISSION, Level, Offer
from crayonrails.graph.arrays import Floats, Longs


class Experience:
    """All choices of one level, with their options side by side in `offer`. Other arrays are by choice."""

    def __init__(self, level: Level, exercises: Sequence[Exercise]) -> None:
        self.level = level
        offers, rows, mission = [level.offer([])], [], -1
        for index, exercise in enumerate(exercises):
            for choice in exercise.choices:
                mission += choice.level is MISSION
                if choice.level is level:
                    offers.append(choice.offer)
                    rows.append((len(choice.offer.actions), choice.taken, mission, index, exercise.from_log))
        self.offer = Offer.joined(offers)
        self.counts, taken, self.mission, self.exercise, from_log = np.array(rows, np.int64).reshape(-1, 5).T
        self.from_log = from_log.astype(bool)
        self.starts: Longs = self.counts.cumsum() - self.counts
        self.on_offer = taken != NOT_ON_OFFER
        self.taken: Longs = self.starts + np.maximum(taken, 0)
        """As an index of `offer`."""

    def best(self, worth: Floats) -> Longs:
        """The first option of most `worth` in each choice, as an index of `offer`."""
        if not len(self.starts):
            return self.starts
        leaders = np.flatnonzero(worth == np.maximum.reduceat(worth, self.starts).repeat(self.counts))
        best: Longs = leaders[leaders.searchsorted(self.starts)]
        return best


def mission_spans(exercises: Sequence[Exercise]) -> tuple[Floats, Floats]:
    """By mission: the turns until the next one or the win, and 1 if there is a next one.

    The turns are not a number where the game was cut short.
    """
    turns, goes_on = [], []
    for exercise in exercises:
        times = [choice.time for choice in exercise.choices if choice.level is MISSION]
        turns += np.diff([*times, np.nan if exercise.turns is None else exercise.turns]).tolist()
        goes_on += [1.0] * (len(times) - 1) + [0.0] * bool(times)
    return np.array(turns, float), np.array(goes_on)
