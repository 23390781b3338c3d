"""Makes rules from overrides: the choices in which a log's player departed from the rules, and did better."""

from collections.abc import Sequence

import numpy as np

from agent.papers.rulebook.experience import Experience
from agent.papers.rulebook.fitting import likely_conditions, tests_of
from agent.papers.rulebook.levels import ANY
from agent.papers.rulebook.querying import Query
from agent.papers.rulebook.rule import TAUGHT, Rule
from crayonrails.graph.arrays import Floats

_MOST_CHOICES = 1500
_MOST_RULES = 3
_LEAST_CERTAINTY = 2.5
"""In standard errors of the turns saved. It takes seven overrides at the least."""
_GAP_QUANTILES = (0.5, 0.9)
_MARGIN = 0.05
_LEAST_HARM = 0.25
"""In turns: what is charged for a choice that a new rule would turn away from both the player's and the rules'."""


def taught_rules(experience: Experience, rules: Sequence[Rule], outcomes: Floats) -> list[Rule]:
    """`outcomes` are by choice: what the option taken turned out to be worth, on the scale of `rules`."""
    watched = np.flatnonzero(experience.from_log & experience.on_offer & ~np.isnan(outcomes))[:_MOST_CHOICES]
    taught: list[Rule] = []
    while len(watched) and len(taught) < _MOST_RULES:
        rule = _Lessons(experience, [*rules, *taught], outcomes, watched).best_rule()
        if rule is None:
            break
        taught.append(rule)
    return taught


class _Lessons:
    """Arrays are by choice and option. A choice with fewer options than the widest repeats its last."""

    def __init__(self, experience: Experience, rules: Sequence[Rule], outcomes: Floats, watched: np.ndarray) -> None:
        self._level, counts, starts = experience.level, experience.counts[watched], experience.starts[watched]
        options = starts[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        self._offer = experience.offer.only(options.ravel())
        self._known = {rule.pattern for rule in rules}
        self._worth = Query(self._level, rules).worth(self._offer).reshape(options.shape)
        self._choices, self._taken = np.arange(len(watched)), experience.taken[watched] - starts
        advised, expected = self._worth.argmax(axis=1), self._worth.max(axis=1)
        self._overrode = self._taken != advised
        self._gaps = expected - self._worth[self._choices, self._taken]
        # What it would save to take each option in place of the advised one.
        self._saved = np.minimum(self._worth - expected[:, None], -_LEAST_HARM)
        self._saved[self._choices, self._taken] = outcomes[watched] - expected
        self._saved[self._choices, advised] = 0

    def best_rule(self) -> Rule | None:
        """The one that would have saved most turns in these choices, if that stands clear of luck."""
        if not self._overrode.any():
            return None
        level = self._level
        conditions = likely_conditions(level, self._offer)
        holds = tests_of(level, conditions).strengths(self._offer).astype(bool)
        clauses = [((), True), *zip(((condition,) for condition in conditions), holds, strict=True)]
        subjects = {ANY: True} | {name: self._offer.actions == index for index, name in enumerate(level.actions)}
        sizes = np.quantile(self._gaps[self._overrode], _GAP_QUANTILES) + _MARGIN
        best, most = None, 0.0
        for action, is_subject in subjects.items():
            for tests, holding in clauses[action == ANY :]:
                fires = np.reshape(is_subject & holding, self._worth.shape)
                for value in (*sizes, *-sizes):
                    picks = (self._worth + value * fires).argmax(axis=1)
                    saved = self._saved[self._choices, picks]
                    if saved.sum() > max(most, _LEAST_CERTAINTY * float(np.linalg.norm(saved))):
                        followed = int(np.count_nonzero(self._overrode & (picks == self._taken)))
                        rule = Rule(level, action, float(f"{value:.4g}"), None, tests, TAUGHT, followed)
                        if rule.pattern not in self._known:
                            best, most = rule, saved.sum()
        return best
