"""Ratings: a Bradley–Terry fit of who finished ahead of whom."""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from crayonrails.arena.deals import by_deal, meetings
from crayonrails.arena.intervals import MIN_DEALS, Interval, critical_value, degrees_of_freedom, share_interval
from crayonrails.arena.play import GameRecord

Floats = NDArray[np.float64]

ELO_SCALE = 400 / log(10)
_FIRTH_ROUNDS = 5
_EPSILON = 1e-3
"""Each bot gets this many wins over each other. No rating changes, but bots that never met can be fitted."""


class Rating(Struct, frozen=True):
    """On Elo's scale, with the field's mean at 0: a lead of 400 is odds of ten to one.

    A bot that was always ahead of some bots and always behind the rest has no interval: its games set no bound.
    """

    rating: float
    rating_interval: Interval | None


def ratings(names: Sequence[str], records: Sequence[GameRecord], turn_limit: int) -> dict[str, Rating]:
    """Fits the ratings to the whole finishing order of each game."""
    if len(names) < 2:
        return {}
    scores = scores_by_deal(names, records)
    strengths = fit_strengths(scores.sum(axis=0))
    intervals = _intervals(scores, strengths) if len(names) > 2 else _duel_intervals(names, records)
    return {
        name: Rating(ELO_SCALE * strength, interval and (ELO_SCALE * interval[0], ELO_SCALE * interval[1]))
        for name, strength, interval in zip(names, strengths.tolist(), intervals, strict=True)
    }


def scores_by_deal(names: Sequence[str], records: Sequence[GameRecord]) -> Floats:
    """`[deal, a, b]` is how often a finished ahead of b, with a tie as half."""
    deals, number = by_deal(records), {name: index for index, name in enumerate(names)}
    scores = np.zeros((len(deals), len(names), len(names)))
    for index, deal in enumerate(deals):
        for (first, second), each in meetings(deal).items():
            if first in number and second in number:
                scores[index, number[first], number[second]] = sum(filter(None, each))
    return scores


def fit_strengths(totals: Floats) -> Floats:
    """Takes each bot's total score against each other, and returns strengths in log-odds with mean 0.

    Firth's correction adds drawn games, one fewer than there are bots, where the fit is least certain. That removes the
    bias of a short run, and keeps the rating of an unbeaten bot finite.
    """
    import choix

    strengths, draws = None, (1 - np.eye(len(totals))) * 2 / len(totals)
    for _ in range(_FIRTH_ROUNDS):
        adjusted = totals + draws / 2 + _EPSILON
        strengths = choix.ilsr_pairwise_dense(adjusted, initial_params=strengths, max_iter=100_000, tol=1e-4)
        draws = _leverages(_weights(adjusted, strengths))
    return np.asarray(strengths)


def _duel_intervals(names: Sequence[str], records: Sequence[GameRecord]) -> list[Interval | None]:
    """Two bots' ratings are half the log-odds of their shares, whose interval holds better in a short run."""
    met = (meetings(deal).get((names[0], names[1]), []) for deal in by_deal(records))
    share = share_interval([[score for score in scores if score is not None] for scores in met])
    if share is None or share[0] == 0 or share[1] == 1:
        return [None, None]
    low, high = (log(each / (1 - each)) / 2 for each in share)
    return [(low, high), (-high, -low)]


def _intervals(scores: Floats, strengths: Floats) -> list[Interval | None]:
    """A sandwich estimate, from the spread of the deals' influences on the fit."""
    from scipy.sparse.csgraph import connected_components

    totals, chance = scores.sum(axis=0), _chances(strengths)
    draws = _leverages(_weights(totals + _EPSILON, strengths))
    inverse = _inverse(_weights(totals + draws / 2 + _EPSILON, strengths))
    # Between these groups every game went one way. Such a gap has no upper bound, so it is taken as fixed.
    groups = connected_components(totals > 0, connection="strong")[1]
    together = groups == groups[:, None]
    residuals = ((scores * chance.T - scores.transpose(0, 2, 1) * chance) * together).sum(axis=2)
    influences = (residuals - residuals.sum(axis=0) / max(len(scores), 1)) @ inverse
    # The added draws leave some variance when every deal had the same outcome.
    extra_variance = np.diag(inverse @ _laplacian(_weights(draws * together / 2, strengths)) @ inverse)
    intervals: list[Interval | None] = []
    for bot, strength in enumerate(strengths.tolist()):
        deals = int(np.count_nonzero(scores[:, bot].sum(axis=1) + scores[:, :, bot].sum(axis=1)))
        if deals < MIN_DEALS or together[bot].sum() == 1:
            intervals.append(None)
            continue
        squares = (influences[:, bot] ** 2 * deals / (deals - 1)).tolist()
        margin = critical_value(min(degrees_of_freedom(squares), deals - 1)) * sqrt(sum(squares) + extra_variance[bot])
        intervals.append((strength - margin, strength + margin))
    return intervals


def _chances(strengths: Floats) -> Floats:
    """`[a, b]` is the chance that a finishes ahead of b."""
    return np.asarray(1 / (1 + np.exp(strengths - strengths[:, None])))


def _weights(totals: Floats, strengths: Floats) -> Floats:
    """The Fisher information in the games of each pair."""
    chance = _chances(strengths)
    return np.asarray((totals + totals.T) * chance * chance.T)


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def _inverse(weights: Floats) -> Floats:
    """Inverts the information matrix. Only differences of strength count, so a constant is added first."""
    return np.asarray(np.linalg.inv(_laplacian(weights) + 1), float)


def _leverages(weights: Floats) -> Floats:
    inverse = _inverse(weights)
    own = inverse.diagonal()
    return np.asarray(weights * (own + own[:, None] - 2 * inverse))
