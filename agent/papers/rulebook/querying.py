"""The rule API: a level's rules, cached as arrays, and what they say of the options on offer."""

from collections.abc import Iterable

import numpy as np

from agent.papers.rulebook.levels import ANY, LEVELS, Level, Offer, Table
from agent.papers.rulebook.rule import Condition, Rule
from crayonrails.graph.arrays import Floats

_OPTIONS_AT_ONCE = 4096
_RULES_QUOTED = 3
_LEAST_QUOTED = 0.005


class Query:
    """The rules of one level. Every rule that fires has a say, and an option is worth their sum."""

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

    def strengths(self, offer: Offer) -> Table:
        """By rule and option: what the rule's value is multiplied by, which is 0 where it does not fire."""
        table: Table = np.vstack((offer.facts, offer.actions, np.ones_like(offer.actions)), dtype=np.float32)
        strengths: Table = table[self._per]
        for part in _parts(offer):
            for rows, bounds in zip(self._tested, self._bounds, strict=True):
                tested = table[rows, part]
                strengths[:, part] *= (tested >= bounds[:, 0]) & (tested <= bounds[:, 1])
        return strengths

    def worth(self, offer: Offer) -> Floats:
        """By option, in turns."""
        worth = np.empty(len(offer.actions))
        for part in _parts(offer):
            worth[part] = self.values @ self.strengths(Offer(offer.actions[part], offer.facts[:, part]))
        return worth

    def grounds(self, offer: Offer, taken: int, other: int) -> list[str]:
        """The rules that do most to put one option ahead of another."""
        strengths = self.strengths(offer)
        leads = self.values * (strengths[:, taken] - strengths[:, other])
        return [
            f"{leads[index]:+.2f} by rule {self.rules[index].number}: {self.rules[index].wording}"
            for index in np.argsort(-leads, kind="stable")[:_RULES_QUOTED].tolist()
            if leads[index] >= _LEAST_QUOTED
        ]


Queries = dict[Level, Query]


def attach(rules: Iterable[Rule]) -> Queries:
    listed = list(rules)
    return {level: Query(level, listed) for level in LEVELS.values()}


def _parts(offer: Offer) -> list[slice]:
    """Learning puts a million options side by side."""
    return [slice(start, start + _OPTIONS_AT_ONCE) for start in range(0, len(offer.actions), _OPTIONS_AT_ONCE)]


def _bounds(condition: Condition) -> tuple[np.float32, np.float32]:
    """The least and the greatest value that meet it."""
    limit, endless = np.float32(condition.limit), np.float32(np.inf)
    return {
        "<": (-endless, np.nextafter(limit, -endless)),
        "<=": (-endless, limit),
        "=": (limit, limit),
        ">=": (limit, endless),
        ">": (np.nextafter(limit, endless), endless),
    }[condition.sign]
