"""Fits rules' values to the outcomes of the choices made, and finds the rules to add and to drop."""

from collections.abc import Sequence
from math import isclose

import numpy as np

from agent.papers.rulebook.levels import ANY, Level, Offer, Table
from agent.papers.rulebook.querying import Query
from agent.papers.rulebook.rule import LEARNED, MAX_NUMBER, TAUGHT, Condition, Rule
from crayonrails.graph.arrays import Floats

MOST_RULES = 80
"""Learning adds none to a level that has this many."""

_MOST_CONDITIONS = 2
_QUANTILES = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
_LEAST_FIRINGS = 30
_CANDIDATES = 80
_ADDED_AT_ONCE = 10
# What a rule must take off the squared error, in units of its mean, to come in and to stay.
_GAIN_TO_ENTER = 22.0
_GAIN_TO_STAY = 12.0
_LEAST_TRUST = 0.5
"""In decisions: the weight of a value that rests on none."""
_LEAST_ERROR = 1e-4


class Fit:
    """Least squares, with each value held to its present one by the trials that these choices do not include."""

    def __init__(self, level: Level, rules: Sequence[Rule], taken: Offer) -> None:
        self._level, self._taken = level, taken
        self.query = Query(level, rules)
        self._strengths = self.query.strengths(taken).astype(float)
        self._firings = np.count_nonzero(self._strengths, axis=1)
        self._gram = self._strengths @ self._strengths.T
        usual_square = np.where(self._firings, self._gram.diagonal() / np.maximum(self._firings, 1), 1)
        other_trials = np.maximum(np.array([rule.trials for rule in rules]) - self._firings, 0)
        self._trust = (other_trials + _LEAST_TRUST) * usual_square
        self._gram += np.diag(self._trust)

    def with_rules(self, more: Sequence[Rule]) -> "Fit":
        return Fit(self._level, [*self.query.rules, *more], self._taken)

    def values(self, targets: Floats) -> Floats:
        values: Floats = np.linalg.solve(self._gram, self._pull(targets))
        return values

    def precision(self, targets: Floats) -> Floats:
        """The inverse of the values' covariance."""
        precision: Floats = self._gram / _noise(self._errors(targets))
        return precision

    def rules(self, values: Floats) -> list[Rule]:
        """With these values. A rule that the choices say nothing about stays as it was."""
        bounded = values.clip(-MAX_NUMBER, MAX_NUMBER).tolist()
        return [
            rule._replace(
                value=float(f"{value:.4g}"),
                origin=TAUGHT if rule.origin == TAUGHT else LEARNED,
                trials=max(rule.trials, firings),
            )
            if firings or not isclose(value, rule.value, rel_tol=1e-4)
            else rule
            for rule, value, firings in zip(self.query.rules, bounded, self._firings.tolist(), strict=True)
        ]

    def revised(self, targets: Floats, conditions: Sequence[Condition]) -> list[Rule]:
        """Without the rules that explain too little, and with the best new ones. Values are left for the next fit."""
        errors = self._errors(targets)
        noise = _noise(errors)
        kept = self._worth_keeping(targets, noise)
        room = min(_ADDED_AT_ONCE, MOST_RULES - len(kept))
        return kept + self._worth_adding(self._candidates(errors, conditions), errors, noise, room)

    def _errors(self, targets: Floats) -> Floats:
        errors: Floats = targets - self.values(targets) @ self._strengths
        return errors

    def _pull(self, targets: Floats) -> Floats:
        pull: Floats = self._strengths @ targets + self._trust * self.query.values
        return pull

    def _worth_keeping(self, targets: Floats, noise: float) -> list[Rule]:
        kept, pull = list(range(len(self.query.rules))), self._pull(targets)
        while kept:
            inverse = np.linalg.inv(self._gram[np.ix_(kept, kept)])
            gains = (inverse @ pull[kept]) ** 2 / inverse.diagonal()
            gains[self._firings[kept] < _LEAST_FIRINGS] = np.inf  # Too few trials to condemn it.
            if gains.min() >= _GAIN_TO_STAY * noise:
                break
            kept.pop(int(gains.argmin()))
        return [self.query.rules[index] for index in kept]

    def _candidates(self, errors: Floats, conditions: Sequence[Condition]) -> list[Rule]:
        """The simplest rules, and the best of those that narrow a known rule by one condition."""
        level = self._level
        simplest = simplest_rules(level)
        known = {rule.pattern: rule for rule in self.query.rules}
        parents = list(({rule.pattern: rule for rule in simplest} | known).values())
        parents = [rule for rule in parents if len(rule.conditions) < _MOST_CONDITIONS]
        strengths = Query(level, parents).strengths(self._taken)
        holds = tests_of(level, conditions).strengths(self._taken)
        pull_in, pull_out = _split(strengths * errors.astype(np.float32), holds)
        weight_in, weight_out = _split(strengths**2, holds)
        whole = (pull_in + pull_out) ** 2 / (weight_in + weight_out + 1)
        gains = pull_in**2 / (weight_in + 1) + pull_out**2 / (np.maximum(weight_out, 0) + 1) - whole
        # Of a condition and its opposite, the rarer makes the plainer rule.
        gains[weight_in > weight_out] = 0
        best = np.unravel_index(np.argsort(-gains, axis=None, kind="stable")[:_CANDIDATES], gains.shape)
        narrowed = [_narrowed(parents[parent], conditions[test]) for parent, test in zip(*best, strict=True)]
        return [rule for rule in simplest + narrowed if rule.pattern not in known]

    def _worth_adding(self, candidates: list[Rule], errors: Floats, noise: float, room: int) -> list[Rule]:
        """Takes them one by one, each by what it explains beyond the known rules and those taken before it."""
        strengths = Query(self._level, candidates).strengths(self._taken).astype(float)
        shared = self._strengths @ strengths.T
        gram = strengths @ strengths.T
        floor = 1e-3 * gram.diagonal() + 1e-9
        gram -= shared.T @ np.linalg.solve(self._gram, shared)
        pull = strengths @ errors
        eligible = np.count_nonzero(strengths, axis=1) >= _LEAST_FIRINGS
        added: list[Rule] = []
        while len(added) < room and eligible.any():
            own = np.maximum(gram.diagonal(), 0) + floor
            gains = np.where(eligible, pull**2 / own, 0)
            best = int(gains.argmax())
            if gains[best] < _GAIN_TO_ENTER * noise:
                break
            added.append(candidates[best])
            eligible &= [rule.pattern != candidates[best].pattern for rule in candidates]
            pull = pull - gram[best] * pull[best] / own[best]
            gram = gram - np.outer(gram[best], gram[best]) / own[best]
        return added


def simplest_rules(level: Level) -> list[Rule]:
    """One for each action and one for each fact, with no value yet."""
    by_action = [Rule(level, action, 0.0, origin=LEARNED) for action in (ANY, *level.actions)]
    return by_action + [Rule(level, ANY, 0.0, per, origin=LEARNED) for per in level.facts]


def likely_conditions(level: Level, offer: Offer) -> list[Condition]:
    """Round limits that divide these options, each with its opposite."""
    conditions = []
    for fact, values in zip(level.facts, offer.facts, strict=True):
        if fact in level.flags:
            conditions += [Condition(fact, "=", 1.0), Condition(fact, "=", 0.0)]
            continue
        varied = values[values > values.min()]
        for limit in sorted({float(f"{each:.2g}") for each in np.quantile(varied, _QUANTILES)} if len(varied) else ()):
            conditions += [Condition(fact, "<", limit), Condition(fact, ">=", limit)]
    return conditions


def tests_of(level: Level, conditions: Sequence[Condition]) -> Query:
    """Its strengths tell where each condition holds."""
    return Query(level, [Rule(level, ANY, 0.0, conditions=(condition,)) for condition in conditions])


def _noise(errors: Floats) -> float:
    return max(float(np.mean(errors**2)), _LEAST_ERROR)


def _narrowed(rule: Rule, condition: Condition) -> Rule:
    """A new limit takes the place of one on the same side of the same fact."""
    kept = (each for each in rule.conditions if (each.fact, each.sign) != (condition.fact, condition.sign))
    return Rule(rule.level, rule.action, 0.0, rule.per, (*kept, condition), LEARNED)


def _split(amounts: Table, holds: Table) -> tuple[Floats, Floats]:
    """By rule and condition: the sum of the rule's amounts where the condition holds, and where it does not."""
    inside = (amounts @ holds.T).astype(float)
    return inside, amounts.sum(axis=1, dtype=float)[:, None] - inside
