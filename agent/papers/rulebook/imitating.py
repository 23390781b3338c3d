"""Leans the rules' values towards the choices in well-played logs.

Outcomes alone mislead there. A player who never tries a poor option leaves no sign of how poor it is.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import minimize

from agent.papers.rulebook.exercise import Exercise
from agent.papers.rulebook.experience import Experience
from agent.papers.rulebook.fitting import Fit, simplest_rules
from agent.papers.rulebook.levels import Offer
from agent.papers.rulebook.querying import Query
from agent.papers.rulebook.rule import Rule
from crayonrails.graph.arrays import Flags, Floats, Longs

_LEAST_CHOICES = 200
_LEAST_DIFFERENCES = 50
_PLAYERS_WHIM = 0.3
"""In turns: a player is taken to choose as the right rules would with this much whim."""


def well_played(exercises: Sequence[Exercise], missions: Query) -> Flags:
    """By exercise: a log's game that was won sooner than the rules expected. Untried rules expect nothing."""
    tried = any(rule.trials for rule in missions.rules)

    def is_model(game: Exercise) -> bool:
        if not game.from_log or game.turns is None or not game.choices:
            return False
        first = game.choices[0]
        return not tried or game.turns <= first.time - missions.worth(first.offer).max()

    return np.array([is_model(game) for game in exercises], bool)


def settled_rules(fit: Fit, targets: Floats, experience: Experience, models: Flags) -> list[Rule]:
    """With the values that best explain both the outcomes and the choices in the exercises that are `models`."""
    chosen = models[experience.exercise] & experience.on_offer
    if np.count_nonzero(chosen) < _LEAST_CHOICES:
        return fit.rules(fit.values(targets))
    counts = experience.counts[chosen]
    starts = counts.cumsum() - counts
    taken = starts + (experience.taken - experience.starts)[chosen]
    offer = experience.offer.only(np.flatnonzero(chosen.repeat(experience.counts)))
    fit = fit.with_rules(_missing_rules(fit.query, offer, taken.repeat(counts)))
    values, strengths = fit.values(targets), fit.query.strengths(offer)
    # A shift is measured in standard errors of the values, so that straying from them costs its square.
    root = np.linalg.cholesky(fit.precision(targets))
    appeal, slopes = values @ strengths / _PLAYERS_WHIM, solve_triangular(root, strengths, lower=True) / _PLAYERS_WHIM

    def cost(shift: Floats) -> tuple[float, Floats]:
        appeals = appeal + shift @ slopes
        log_chances = appeals - np.logaddexp.reduceat(appeals, starts).repeat(counts)
        misses = np.exp(log_chances)
        misses[taken] -= 1
        return shift @ shift / 2 - log_chances[taken].sum(), shift + slopes @ misses

    shift = minimize(cost, np.zeros(len(values)), jac=True, method="L-BFGS-B").x
    return fit.rules(values + solve_triangular(root.T, shift))


def _missing_rules(known: Query, offer: Offer, taken: Longs) -> list[Rule]:
    """The simplest that often tell an option from the one `taken` in its stead, and that are not in the book."""
    patterns = {rule.pattern for rule in known.rules}
    missing = Query(known.level, (rule for rule in simplest_rules(known.level) if rule.pattern not in patterns))
    strengths = missing.strengths(offer)
    differences = np.count_nonzero(strengths != strengths[:, taken], axis=1)
    return [rule for rule, count in zip(missing.rules, differences, strict=True) if count >= _LEAST_DIFFERENCES]
