"""95% intervals over deals. `python -m benchmarks.coverage` measures how often each holds the true value."""

from collections.abc import Sequence
from math import fsum, inf, sqrt
from statistics import fmean

CONFIDENCE = 0.95
MIN_DEALS = 10
_MIN_DEGREES = 4
_PRIOR = 0.2
"""This is about the variance of one evenly matched game."""

Interval = tuple[float, float]


def critical_value(degrees: float) -> float:
    """The two-sided critical value of Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + CONFIDENCE) / 2))


def degrees_of_freedom(squares: Sequence[float]) -> float:
    """Satterthwaite's estimate for a variance that is the sum of `squares`. It is low if a few deals dominate."""
    mean = fmean(squares)
    scatter = fsum((each - mean) ** 2 for each in squares)
    return max(2 * fsum(squares) ** 2 / scatter, _MIN_DEGREES) if scatter else len(squares) - 1


def mean_interval(values: Sequence[float]) -> Interval | None:
    """The interval for the mean of one value from each deal."""
    return pooled_mean_interval([[value] for value in values])


def pooled_mean_interval(deals: Sequence[Sequence[float]]) -> Interval | None:
    """The interval for the mean of values that are grouped by deal. None if the deals do not vary.

    It is Student's interval on a cluster-robust error, widened on the side of a long tail.
    """
    deals = [deal for deal in deals if deal]
    if len(deals) < MIN_DEALS or len({fmean(deal) for deal in deals}) == 1:
        return None
    count = sum(map(len, deals))
    mean = fsum(map(fsum, deals)) / count
    # A deal pulls the mean towards itself, so its residual is too small by this factor.
    residuals = [(fsum(deal) - len(deal) * mean) / sqrt(1 - len(deal) / count) for deal in deals]
    spread = sqrt(fsum(each**2 for each in residuals))
    # Deals of unequal size are worth fewer of equal size.
    t = critical_value(max(count**2 / sum(len(deal) ** 2 for deal in deals) - 1, 1))
    # The first term of the Cornish–Fisher expansion of t.
    skew = fsum((each / spread) ** 3 for each in residuals) * (2 * t**2 + 1) / 6
    return mean - (t - min(skew, 0)) * spread / count, mean + (t + max(skew, 0)) * spread / count


def share_interval(deals: Sequence[Sequence[float]]) -> Interval | None:
    """Wilson's interval for the mean of scores from 0 to 1, at the effective sample size of their deals."""
    deals = [deal for deal in deals if deal]
    if len(deals) < MIN_DEALS:
        return None
    count = sum(map(len, deals))
    share = fsum(map(fsum, deals)) / count
    squares = [(fsum(deal) - len(deal) * share) ** 2 / (1 - len(deal) / count) for deal in deals]
    # The prior decides when every deal had the same outcome. If that was a clean sweep, a deal counts as one game.
    sweep = 1 + (count / len(deals) - 1) * (2 * share - 1) ** 2
    games = count * (count * share * (1 - share) + _PRIOR) / (fsum(squares) + _PRIOR * sweep)
    # However alike its games are, a deal is worth one game. That bound is no estimate, so it needs no t.
    at_least = count**2 / sum(len(deal) ** 2 for deal in deals)
    shrinkage = min(critical_value(degrees_of_freedom(squares)) ** 2 / games, critical_value(inf) ** 2 / at_least)
    centre, margin = share + shrinkage / 2, sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4)
    return (centre - margin) / (1 + shrinkage) if share > 0 else 0.0, (centre + margin) / (
        1 + shrinkage
    ) if share < 1 else 1.0
