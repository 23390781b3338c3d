"""Helpers for the benchmarks that play games."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from crayonrails.arena import Arena, Fixture, GameRecord
from crayonrails.arena.intervals import Interval, mean_interval, share_interval
from crayonrails.arena.tables import with_bounds
from crayonrails.system.console import progress

PEER_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "peer"


def played(arena: Arena, fixtures: Sequence[Fixture]) -> list[GameRecord]:
    """Plays the fixtures with a progress bar, and returns the records in the same order."""
    records = {}
    with progress("games", len(fixtures)) as advance:
        for index, record in arena.as_played(fixtures):
            records[index] = record
            advance()
    return [records[index] for index in range(len(fixtures))]


def with_interval(values: Sequence[float], boards: int = 1) -> str:
    """The mean of one value from each deal, with its 95% interval if there is one.

    With several `boards`, each has an equal run of the values. How the boards differ is not chance, and is left out.
    """
    if not values:
        return "none"
    mean, runs = fmean(values), _runs(values, len(values) // boards)
    # Each board's own mean uses up a degree of freedom.
    stretch = ((len(values) - 1) / max(len(values) - len(runs), 1)) ** 0.5
    pooled = [mean + stretch * (value - centre) for run in runs for centre in [fmean(run)] for value in run]
    return _shown(mean, mean_interval(pooled))


def percent_won(wins: Sequence[bool], seats: int) -> str:
    """With its 95% interval. Each run of `seats` games is one deal."""
    interval = share_interval(_runs(wins, seats))
    return _shown(100 * fmean(wins), interval and (100 * interval[0], 100 * interval[1]))


def _runs(values: Sequence[float], length: int) -> list[Sequence[float]]:
    return [values[start : start + length] for start in range(0, len(values), length)]


def _shown(mean: float, interval: Interval | None) -> str:
    """Only an interval that is nearly even about the mean is written with ±."""
    if interval is None:
        return f"{mean:.1f}"
    low, high = interval
    if abs(low + high - 2 * mean) > (high - low) / 10:
        return with_bounds(mean, interval, ".1f")
    return f"{mean:.1f} ± {(high - low) / 2:.1f}"
