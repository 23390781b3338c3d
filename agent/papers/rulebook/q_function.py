"""The paper's rule API: a level's rules as a linear Q-function, with one feature for each rule."""

from collections.abc import Iterable, Sequence

import numpy as np

from agent.papers.rulebook.levels import ANY, LEVELS, Level, Matrix, OptionTable
from agent.papers.rulebook.rule import Condition, Rule
from crayonrails.graph.arrays import Floats

_CHUNK_SIZE = 4096
_RULES_QUOTED = 3
_MIN_LEAD_QUOTED = 0.005


class QFunction:
    """An option's Q-value, in turns, is the sum over all the rules that fire for it."""

    def __init__(self, level: Level, rules: Iterable[Rule]) -> None:
        self.level = level
        self.rules = [rule for rule in rules if rule.level is level]
        self.values = np.array([rule.value for rule in self.rules], np.float32)
        # An action is tested like a fact, and a row of ones stands in for a missing `per` or condition.
        rows = {name: row for row, name in enumerate([*level.facts, "action", None])}
        actions = list(level.actions)
        tests = [
            [*rule.conditions, *([] if rule.action == ANY else [Condition("action", "=", actions.index(rule.action))])]
            for rule in self.rules
        ]
        shape = max(map(len, tests), default=0), len(tests)
        self._tested = np.full(shape, rows[None])
        self._bounds = np.ones((*shape, 2, 1), np.float32)
        for rule, conditions in enumerate(tests):
            for slot, condition in enumerate(conditions):
                self._tested[slot, rule], self._bounds[slot, rule, :, 0] = rows[condition.fact], _bounds(condition)
        self._per = np.array([rows[rule.per] for rule in self.rules], np.intp)

    def features(self, offer: OptionTable) -> Matrix:
        """Returns what each rule's value is multiplied by for each option, which is 0 where it does not fire."""
        table: Matrix = np.vstack((offer.facts, offer.actions, np.ones_like(offer.actions)), dtype=np.float32)
        features: Matrix = table[self._per]
        for chunk in _chunks(offer):
            for rows, bounds in zip(self._tested, self._bounds, strict=True):
                tested = table[rows, chunk]
                features[:, chunk] *= (tested >= bounds[:, 0]) & (tested <= bounds[:, 1])
        return features

    def q_values(self, offer: OptionTable) -> Floats:
        q_values = np.empty(len(offer.actions))
        for chunk in _chunks(offer):
            q_values[chunk] = self.values @ self.features(OptionTable(offer.actions[chunk], offer.facts[:, chunk]))
        return q_values

    def explain(self, offer: OptionTable, taken: int, other: int) -> list[str]:
        """Quotes the rules that do most to put one option ahead of another."""
        features = self.features(offer)
        leads = self.values * (features[:, taken] - features[:, other])
        return [
            f"{leads[index]:+.2f} by rule {self.rules[index].number}: {self.rules[index].wording}"
            for index in np.argsort(-leads, kind="stable")[:_RULES_QUOTED].tolist()
            if leads[index] >= _MIN_LEAD_QUOTED
        ]


QFunctions = dict[Level, QFunction]


def q_functions_of(rules: Sequence[Rule]) -> QFunctions:
    return {level: QFunction(level, rules) for level in LEVELS.values()}


def _chunks(offer: OptionTable) -> list[slice]:
    """Chunks bound the memory, since learning evaluates a million options at once."""
    return [slice(start, start + _CHUNK_SIZE) for start in range(0, len(offer.actions), _CHUNK_SIZE)]


def _bounds(condition: Condition) -> tuple[np.float32, np.float32]:
    """Returns the least and the greatest value that meet a condition."""
    limit, infinity = np.float32(condition.limit), np.float32(np.inf)
    return {
        "<": (-infinity, np.nextafter(limit, -infinity)),
        "<=": (-infinity, limit),
        "=": (limit, limit),
        ">=": (limit, infinity),
        ">": (np.nextafter(limit, infinity), infinity),
    }[condition.sign]
