"""Learning from players' logs, by imitating their best games and by making rules from their overrides.

Outcomes alone mislead in a log, because a player who never tries a poor option leaves no sign of how poor it is.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize

from agent.papers.rulebook.dataset import ChoiceBatch
from agent.papers.rulebook.exercises import Exercise
from agent.papers.rulebook.levels import ANY, OptionTable
from agent.papers.rulebook.q_function import QFunction
from agent.papers.rulebook.regression import RuleRegression, candidate_conditions, indicators, simplest_rules
from agent.papers.rulebook.rule import TAUGHT, Rule
from crayonrails.graph.arrays import Flags, Floats, Longs

_MIN_DEMONSTRATED_CHOICES = 200
_MIN_DIFFERENCES = 50
_TEMPERATURE = 0.3
"""A demonstrator is modelled as choosing by a softmax of the true Q-values at this temperature, in turns."""

_MAX_CHOICES_SEARCHED = 1500
_MAX_TAUGHT_RULES = 3
_MIN_Z_SCORE = 2.5
"""The significance that a taught rule's saving needs. It takes at least seven overrides."""
_GAP_QUANTILES = (0.5, 0.9)
_MARGIN = 0.05
_MIN_PENALTY = 0.25
"""The turns charged when a new rule would take an option that neither the player nor the old rules took."""


def find_demonstrations(exercises: Sequence[Exercise], missions: QFunction) -> Flags:
    """Marks the logged games that were won sooner than the rules expected. For untried rules, any win counts."""
    tried = any(rule.trials for rule in missions.rules)

    def is_demonstration(game: Exercise) -> bool:
        if not game.from_log or game.turns is None or not game.choices:
            return False
        first = game.choices[0]
        return not tried or game.turns <= first.time - missions.q_values(first.offer).max()

    return np.array([is_demonstration(game) for game in exercises], bool)


def fit_with_imitation(fit: RuleRegression, targets: Floats, choices: ChoiceBatch, demonstrations: Flags) -> list[Rule]:
    """Returns the rules with the values that best explain both the targets and the demonstrated choices."""
    chosen = demonstrations[choices.exercise] & choices.was_offered
    if np.count_nonzero(chosen) < _MIN_DEMONSTRATED_CHOICES:
        return fit.rules_with(fit.solve(targets))
    counts = choices.counts[chosen]
    starts = counts.cumsum() - counts
    taken = starts + (choices.taken - choices.starts)[chosen]
    offer = choices.offer.select(np.flatnonzero(chosen.repeat(choices.counts)))
    fit = fit.with_rules(_missing_rules(fit.q_function, offer, taken.repeat(counts)))
    values, features = fit.solve(targets), fit.q_function.features(offer)
    # The shift is in standard errors of the fitted values, so the regression acts as a unit Gaussian prior on it.
    cholesky = np.linalg.cholesky(fit.precision(targets))
    base_logits = values @ features / _TEMPERATURE
    slopes = solve_triangular(cholesky, features, lower=True) / _TEMPERATURE

    def loss(shift: Floats) -> tuple[float, Floats]:
        logits = base_logits + shift @ slopes
        log_probabilities = logits - np.logaddexp.reduceat(logits, starts).repeat(counts)
        residuals = np.exp(log_probabilities)
        residuals[taken] -= 1
        return shift @ shift / 2 - log_probabilities[taken].sum(), shift + slopes @ residuals

    shift = minimize(loss, np.zeros(len(values)), jac=True, method="L-BFGS-B").x
    return fit.rules_with(values + solve_triangular(cholesky.T, shift))


def _missing_rules(known: QFunction, offer: OptionTable, taken: Longs) -> list[Rule]:
    """Returns the simplest rules that are not yet known, and often tell an option apart from the one taken."""
    patterns = {rule.pattern for rule in known.rules}
    missing = QFunction(known.level, (rule for rule in simplest_rules(known.level) if rule.pattern not in patterns))
    features = missing.features(offer)
    differences = np.count_nonzero(features != features[:, taken], axis=1)
    return [rule for rule, count in zip(missing.rules, differences, strict=True) if count >= _MIN_DIFFERENCES]


def taught_rules(choices: ChoiceBatch, rules: Sequence[Rule], outcomes: Floats) -> list[Rule]:
    """Makes rules from overrides that paid. `outcomes` holds each choice's realised value, on the rules' scale."""
    logged = np.flatnonzero(choices.from_log & choices.was_offered & ~np.isnan(outcomes))[:_MAX_CHOICES_SEARCHED]
    taught: list[Rule] = []
    while len(logged) and len(taught) < _MAX_TAUGHT_RULES:
        rule = _OverrideSearch(choices, [*rules, *taught], outcomes, logged).best_rule()
        if rule is None:
            break
        taught.append(rule)
    return taught


class _OverrideSearch:
    """The arrays are by choice and option. A choice with fewer options than the widest repeats its last one."""

    def __init__(self, choices: ChoiceBatch, rules: Sequence[Rule], outcomes: Floats, logged: np.ndarray) -> None:
        self._level, counts, starts = choices.level, choices.counts[logged], choices.starts[logged]
        options = starts[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        self._offer = choices.offer.select(options.ravel())
        self._known = {rule.pattern for rule in rules}
        self._q_values = QFunction(self._level, rules).q_values(self._offer).reshape(options.shape)
        self._rows, self._taken = np.arange(len(logged)), choices.taken[logged] - starts
        greedy, expected = self._q_values.argmax(axis=1), self._q_values.max(axis=1)
        self._overrode = self._taken != greedy
        self._gaps = expected - self._q_values[self._rows, self._taken]
        # The turns that each option would save, compared with the greedy one.
        self._saved = np.minimum(self._q_values - expected[:, None], -_MIN_PENALTY)
        self._saved[self._rows, self._taken] = outcomes[logged] - expected
        self._saved[self._rows, greedy] = 0

    def best_rule(self) -> Rule | None:
        """Returns the rule that would have saved most turns in these choices, if the saving is significant."""
        if not self._overrode.any():
            return None
        level = self._level
        conditions = candidate_conditions(level, self._offer)
        holds = indicators(level, conditions).features(self._offer).astype(bool)
        clauses = [((), True), *zip(((condition,) for condition in conditions), holds, strict=True)]
        subjects = {ANY: True} | {name: self._offer.actions == index for index, name in enumerate(level.actions)}
        sizes = np.quantile(self._gaps[self._overrode], _GAP_QUANTILES) + _MARGIN
        best, best_saving = None, 0.0
        for action, is_subject in subjects.items():
            for tests, holding in clauses[action == ANY :]:
                fires = np.reshape(is_subject & holding, self._q_values.shape)
                for value in (*sizes, *-sizes):
                    picks = (self._q_values + value * fires).argmax(axis=1)
                    saved = self._saved[self._rows, picks]
                    if saved.sum() > max(best_saving, _MIN_Z_SCORE * float(np.linalg.norm(saved))):
                        followed = int(np.count_nonzero(self._overrode & (picks == self._taken)))
                        rule = Rule(level, action, float(f"{value:.4g}"), None, tests, TAUGHT, followed)
                        if rule.pattern not in self._known:
                            best, best_saving = rule, saved.sum()
        return best
