"""Stepwise regression on rules: fits their values, drops those that explain little, and adds new ones."""

from collections.abc import Sequence
from math import isclose

import numpy as np

from agent.papers.rulebook.levels import ANY, Level, Matrix, OptionTable
from agent.papers.rulebook.q_function import QFunction
from agent.papers.rulebook.rule import LEARNED, MAX_NUMBER, TAUGHT, Condition, Rule
from crayonrails.graph.arrays import Floats

_MAX_RULES_PER_LEVEL = 80
_MAX_CONDITIONS = 2
_QUANTILES = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
_MIN_FIRINGS = 30
_CANDIDATES = 80
_MAX_ADDED = 10
# The F statistics at which a rule is added and kept: the squared error that it removes, divided by the variance.
_F_TO_ENTER = 22.0
_F_TO_STAY = 12.0
_MIN_PRIOR_TRIALS = 0.5
_MIN_VARIANCE = 1e-4


class RuleRegression:
    """Ridge regression towards the present values, each weighted by the rule's trials outside these choices."""

    def __init__(self, level: Level, rules: Sequence[Rule], taken: OptionTable) -> None:
        self._level, self._taken = level, taken
        self.q_function = QFunction(level, rules)
        self._features = self.q_function.features(taken).astype(float)
        self._firings = np.count_nonzero(self._features, axis=1)
        self._gram = self._features @ self._features.T
        mean_square = np.where(self._firings, self._gram.diagonal() / np.maximum(self._firings, 1), 1)
        other_trials = np.maximum(np.array([rule.trials for rule in rules]) - self._firings, 0)
        self._prior_weights = (other_trials + _MIN_PRIOR_TRIALS) * mean_square
        self._gram += np.diag(self._prior_weights)

    def with_rules(self, more: Sequence[Rule]) -> "RuleRegression":
        return RuleRegression(self._level, [*self.q_function.rules, *more], self._taken)

    def solve(self, targets: Floats) -> Floats:
        values: Floats = np.linalg.solve(self._gram, self._right_side(targets))
        return values

    def precision(self, targets: Floats) -> Floats:
        """Returns the inverse of the covariance of the fitted values."""
        precision: Floats = self._gram / _variance(self._residuals(targets))
        return precision

    def rules_with(self, values: Floats) -> list[Rule]:
        """Returns the rules with these values. A rule that the choices say nothing about stays as it was."""
        bounded = values.clip(-MAX_NUMBER, MAX_NUMBER).tolist()
        return [
            rule._replace(
                value=float(f"{value:.4g}"),
                origin=TAUGHT if rule.origin == TAUGHT else LEARNED,
                trials=max(rule.trials, firings),
            )
            if firings or not isclose(value, rule.value, rel_tol=1e-4)
            else rule
            for rule, value, firings in zip(self.q_function.rules, bounded, self._firings.tolist(), strict=True)
        ]

    def select_rules(self, targets: Floats, conditions: Sequence[Condition]) -> list[Rule]:
        """Runs one round of backward elimination and forward selection. The values are left for the next fit."""
        residuals = self._residuals(targets)
        variance = _variance(residuals)
        kept = self._eliminate(targets, variance)
        limit = min(_MAX_ADDED, _MAX_RULES_PER_LEVEL - len(kept))
        return kept + self._forward_select(self._candidates(residuals, conditions), residuals, variance, limit)

    def _residuals(self, targets: Floats) -> Floats:
        residuals: Floats = targets - self.solve(targets) @ self._features
        return residuals

    def _right_side(self, targets: Floats) -> Floats:
        rhs: Floats = self._features @ targets + self._prior_weights * self.q_function.values
        return rhs

    def _eliminate(self, targets: Floats, variance: float) -> list[Rule]:
        kept, rhs = list(range(len(self.q_function.rules))), self._right_side(targets)
        while kept:
            inverse = np.linalg.inv(self._gram[np.ix_(kept, kept)])
            gains = (inverse @ rhs[kept]) ** 2 / inverse.diagonal()
            gains[self._firings[kept] < _MIN_FIRINGS] = np.inf  # These have too few trials to judge.
            if gains.min() >= _F_TO_STAY * variance:
                break
            kept.pop(int(gains.argmin()))
        return [self.q_function.rules[index] for index in kept]

    def _candidates(self, residuals: Floats, conditions: Sequence[Condition]) -> list[Rule]:
        """Returns the simplest rules, and the best of those that add one condition to a known rule."""
        level = self._level
        simplest = simplest_rules(level)
        known = {rule.pattern: rule for rule in self.q_function.rules}
        parents = list(({rule.pattern: rule for rule in simplest} | known).values())
        parents = [rule for rule in parents if len(rule.conditions) < _MAX_CONDITIONS]
        features = QFunction(level, parents).features(self._taken)
        holds = indicators(level, conditions).features(self._taken)
        rhs_in, rhs_out = _split_sums(features * residuals.astype(np.float32), holds)
        weight_in, weight_out = _split_sums(features**2, holds)
        whole = (rhs_in + rhs_out) ** 2 / (weight_in + weight_out + 1)
        gains = rhs_in**2 / (weight_in + 1) + rhs_out**2 / (np.maximum(weight_out, 0) + 1) - whole
        # Of a condition and its opposite, the rarer one makes the clearer rule.
        gains[weight_in > weight_out] = 0
        best = np.unravel_index(np.argsort(-gains, axis=None, kind="stable")[:_CANDIDATES], gains.shape)
        narrowed = [_narrowed(parents[parent], conditions[index]) for parent, index in zip(*best, strict=True)]
        return [rule for rule in simplest + narrowed if rule.pattern not in known]

    def _forward_select(self, candidates: list[Rule], residuals: Floats, variance: float, limit: int) -> list[Rule]:
        """Adds rules one by one, each by what it explains beyond the known rules and those added before it."""
        features = QFunction(self._level, candidates).features(self._taken).astype(float)
        cross = self._features @ features.T
        gram = features @ features.T
        floor = 1e-3 * gram.diagonal() + 1e-9
        gram -= cross.T @ np.linalg.solve(self._gram, cross)
        rhs = features @ residuals
        eligible = np.count_nonzero(features, axis=1) >= _MIN_FIRINGS
        added: list[Rule] = []
        while len(added) < limit and eligible.any():
            pivots = np.maximum(gram.diagonal(), 0) + floor
            gains = np.where(eligible, rhs**2 / pivots, 0)
            best = int(gains.argmax())
            if gains[best] < _F_TO_ENTER * variance:
                break
            added.append(candidates[best])
            eligible &= [rule.pattern != candidates[best].pattern for rule in candidates]
            rhs = rhs - gram[best] * rhs[best] / pivots[best]
            gram = gram - np.outer(gram[best], gram[best]) / pivots[best]
        return added


def simplest_rules(level: Level) -> list[Rule]:
    """Returns a rule with no conditions and no value for each action and each fact."""
    by_action = [Rule(level, action, 0.0, origin=LEARNED) for action in (ANY, *level.actions)]
    return by_action + [Rule(level, ANY, 0.0, per, origin=LEARNED) for per in level.facts]


def candidate_conditions(level: Level, offer: OptionTable) -> list[Condition]:
    """Returns thresholds at round quantiles of each fact, each with its opposite."""
    conditions = []
    for fact, values in zip(level.facts, offer.facts, strict=True):
        if fact in level.flags:
            conditions += [Condition(fact, "=", 1.0), Condition(fact, "=", 0.0)]
            continue
        varied = values[values > values.min()]
        for limit in sorted({float(f"{each:.2g}") for each in np.quantile(varied, _QUANTILES)} if len(varied) else ()):
            conditions += [Condition(fact, "<", limit), Condition(fact, ">=", limit)]
    return conditions


def indicators(level: Level, conditions: Sequence[Condition]) -> QFunction:
    """Returns a function whose features are 1 where each condition holds."""
    return QFunction(level, [Rule(level, ANY, 0.0, conditions=(condition,)) for condition in conditions])


def _variance(residuals: Floats) -> float:
    return max(float(np.mean(residuals**2)), _MIN_VARIANCE)


def _narrowed(rule: Rule, condition: Condition) -> Rule:
    """Adds a condition, which replaces any threshold on the same side of the same fact."""
    kept = (each for each in rule.conditions if (each.fact, each.sign) != (condition.fact, condition.sign))
    return Rule(rule.level, rule.action, 0.0, rule.per, (*kept, condition), LEARNED)


def _split_sums(terms: Matrix, holds: Matrix) -> tuple[Floats, Floats]:
    """For each rule and condition, sums the rule's terms where the condition holds, and where it does not."""
    inside = (terms @ holds.T).astype(float)
    return inside, terms.sum(axis=1, dtype=float)[:, None] - inside
