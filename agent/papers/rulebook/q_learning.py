"""Offline Q(λ). Each turn has a reward of −1, so a mission's Q-value is minus the number of turns to the win."""

from collections.abc import Sequence

import numpy as np

from agent.papers.rulebook.dataset import ChoiceBatch
from agent.papers.rulebook.exercises import Exercise
from agent.papers.rulebook.imitation import find_demonstrations, fit_with_imitation, taught_rules
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN
from agent.papers.rulebook.q_function import QFunction
from agent.papers.rulebook.regression import RuleRegression, candidate_conditions
from agent.papers.rulebook.rule import FIXED, Rule
from crayonrails.graph.arrays import Flags, Floats

_SELECTION_ROUNDS = 5
_SWEEPS = 6
_LAMBDA = 0.5
_TRACE_LENGTH = 8
_MIN_CHOICES = 5


def learn(rules: Sequence[Rule], exercises: Sequence[Exercise]) -> list[Rule]:
    """Returns the rules after learning. Fixed rules are part of the greedy policy, but not of the value estimate."""
    fixed = [rule for rule in rules if rule.origin == FIXED]
    free = [rule for rule in rules if rule.origin != FIXED]
    missions, initial = _MissionLearner(exercises, fixed), QFunction(MISSION, free)
    demonstrations = find_demonstrations(exercises, initial)
    learned = missions.fit(initial.rules, demonstrations)
    q_values = QFunction(MISSION, learned).q_values(missions.choices.offer)
    td_errors = missions.td_errors(q_values)
    learned += taught_rules(missions.choices, learned, q_values[missions.choices.taken] + td_errors)
    for level in (ROUTE, TRAIN):
        # A lower level's target is its mission's TD error: how much better than expected the mission went.
        choices = ChoiceBatch(level, exercises)
        targets = td_errors[choices.mission]
        own = _fit_lower_level(choices, QFunction(level, free).rules, targets, demonstrations)
        learned += own + taught_rules(choices, own, targets)
    return fixed + learned


class _MissionLearner:
    """Fitted Q-iteration, in which a transition goes from one choice of mission to the next."""

    def __init__(self, exercises: Sequence[Exercise], fixed: Sequence[Rule]) -> None:
        self.choices = ChoiceBatch(MISSION, exercises)
        durations, continues = [], []
        for exercise in exercises:
            times = [choice.time for choice in exercise.choices if choice.level is MISSION]
            durations += np.diff([*times, np.nan if exercise.turns is None else exercise.turns]).tolist()
            continues += [1.0] * (len(times) - 1) + [0.0] * bool(times)
        self._durations: Floats = np.where(self.choices.was_offered, durations, np.nan)
        self._continues = np.array(continues)
        self._fixed_values = QFunction(MISSION, fixed).q_values(self.choices.offer)

    def td_errors(self, q_values: Floats) -> Floats:
        """Returns r + Q(s', the greedy choice) − Q(s, a) for each mission, or NaN where the outcome is unknown."""
        following = np.roll(q_values[self.choices.best(q_values + self._fixed_values)], -1)
        errors: Floats = self._continues * following - self._durations - q_values[self.choices.taken]
        return errors

    def fit(self, rules: list[Rule], demonstrations: Flags) -> list[Rule]:
        known = ~np.isnan(self._durations)
        if np.count_nonzero(known) < _MIN_CHOICES:
            return rules
        offer = self.choices.offer
        taken = offer.select(self.choices.taken[known])
        conditions = candidate_conditions(MISSION, taken)
        targets = self._lambda_returns(QFunction(MISSION, rules).q_values(offer))[known]
        for _ in range(_SELECTION_ROUNDS):
            rules = RuleRegression(MISSION, rules, taken).select_rules(targets, conditions)
            fit = RuleRegression(MISSION, rules, taken)
            features = fit.q_function.features(offer)
            for _ in range(_SWEEPS):
                targets = self._lambda_returns((fit.solve(targets).astype(np.float32) @ features).astype(float))[known]
            del features  # It is the largest array, and two must not exist at once.
        return fit_with_imitation(fit, targets, self.choices, demonstrations)

    def _lambda_returns(self, q_values: Floats) -> Floats:
        traced = errors = np.nan_to_num(self.td_errors(q_values))
        for _ in range(_TRACE_LENGTH):
            traced = errors + _LAMBDA * self._continues * np.roll(traced, -1)
        returns: Floats = q_values[self.choices.taken] + traced
        return returns


def _fit_lower_level(choices: ChoiceBatch, rules: list[Rule], targets: Floats, demonstrations: Flags) -> list[Rule]:
    known = ~np.isnan(targets) & choices.was_offered
    if np.count_nonzero(known) < _MIN_CHOICES:
        return rules
    level, taken = choices.level, choices.offer.select(choices.taken[known])
    conditions = candidate_conditions(level, taken)
    for _ in range(_SELECTION_ROUNDS):
        rules = RuleRegression(level, rules, taken).select_rules(targets[known], conditions)
    return fit_with_imitation(RuleRegression(level, rules, taken), targets[known], choices, demonstrations)
