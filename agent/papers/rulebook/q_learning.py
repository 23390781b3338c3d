"""Offline Q-learning. Each turn that passes is a reward of −1, so a mission is worth minus the turns to the win."""

from collections.abc import Sequence

import numpy as np

from agent.papers.rulebook.exercise import Exercise
from agent.papers.rulebook.experience import Experience, mission_spans
from agent.papers.rulebook.fitting import Fit, likely_conditions
from agent.papers.rulebook.imitating import settled_rules, well_played
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN
from agent.papers.rulebook.querying import Query
from agent.papers.rulebook.rule import FIXED, Rule
from agent.papers.rulebook.teaching import taught_rules
from crayonrails.graph.arrays import Flags, Floats

_REVISIONS = 5
_SWEEPS = 6
_TRACE = 0.5
"""The λ of Q(λ): the share of the next mission's surprise that is passed back."""
_TRACE_LENGTH = 8
_LEAST_CHOICES = 5


def learn(rules: Sequence[Rule], exercises: Sequence[Exercise]) -> list[Rule]:
    """The rules as the exercises would have them. Fixed ones steer the choices, but are no part of the estimate."""
    fixed = [rule for rule in rules if rule.origin == FIXED]
    missions = _Missions(exercises, fixed)
    open_rules = [rule for rule in rules if rule.origin != FIXED]
    models = well_played(exercises, Query(MISSION, open_rules))
    learned = missions.settle(Query(MISSION, open_rules).rules, models)
    worth = Query(MISSION, learned).worth(missions.experience.offer)
    surprises = missions.surprises(worth)
    learned += taught_rules(missions.experience, learned, worth[missions.experience.taken] + surprises)
    for level in (ROUTE, TRAIN):
        # A lower level answers for how much better or worse than expected its mission went.
        experience = Experience(level, exercises)
        outcomes = surprises[experience.mission]
        own = _fitted(experience, Query(level, open_rules).rules, outcomes, models)
        learned += own + taught_rules(experience, own, outcomes)
    return fixed + learned


class _Missions:
    def __init__(self, exercises: Sequence[Exercise], fixed: Sequence[Rule]) -> None:
        self.experience = Experience(MISSION, exercises)
        self._turns, self._goes_on = mission_spans(exercises)
        self._turns[~self.experience.on_offer] = np.nan
        self._steering = Query(MISSION, fixed).worth(self.experience.offer)

    def surprises(self, worth: Floats) -> Floats:
        """By mission: r + Q(s', the rules' choice there) − Q(s, a). Not a number where the outcome is unknown."""
        following = np.roll(worth[self.experience.best(worth + self._steering)], -1)
        surprises: Floats = self._goes_on * following - self._turns - worth[self.experience.taken]
        return surprises

    def settle(self, rules: list[Rule], models: Flags) -> list[Rule]:
        known = ~np.isnan(self._turns)
        if np.count_nonzero(known) < _LEAST_CHOICES:
            return rules
        offer = self.experience.offer
        taken = offer.only(self.experience.taken[known])
        conditions = likely_conditions(MISSION, taken)
        targets = self._targets(Query(MISSION, rules).worth(offer))[known]
        for _ in range(_REVISIONS):
            rules = Fit(MISSION, rules, taken).revised(targets, conditions)
            fit = Fit(MISSION, rules, taken)
            strengths = fit.query.strengths(offer)
            for _ in range(_SWEEPS):
                targets = self._targets((fit.values(targets).astype(np.float32) @ strengths).astype(float))[known]
            del strengths
        return settled_rules(fit, targets, self.experience, models)

    def _targets(self, worth: Floats) -> Floats:
        traced = surprises = np.nan_to_num(self.surprises(worth))
        for _ in range(_TRACE_LENGTH):
            traced = surprises + _TRACE * self._goes_on * np.roll(traced, -1)
        targets: Floats = worth[self.experience.taken] + traced
        return targets


def _fitted(experience: Experience, rules: list[Rule], outcomes: Floats, models: Flags) -> list[Rule]:
    known = ~np.isnan(outcomes) & experience.on_offer
    if np.count_nonzero(known) < _LEAST_CHOICES:
        return rules
    level, taken = experience.level, experience.offer.only(experience.taken[known])
    conditions = likely_conditions(level, taken)
    for _ in range(_REVISIONS):
        rules = Fit(level, rules, taken).revised(outcomes[known], conditions)
    return settled_rules(Fit(level, rules, taken), outcomes[known], experience, models)
