"""What the benchmarks that play games share."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from crayonrails.arena import Arena, Fixture, GameRecord
from crayonrails.arena.totals import mean_interval
from crayonrails.system.console import progress

PEER_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "peer"


def played(arena: Arena, fixtures: Sequence[Fixture]) -> list[GameRecord]:
    """In the fixtures' order."""
    records = {}
    with progress("games", len(fixtures)) as advance:
        for index, record in arena.as_played(fixtures):
            records[index] = record
            advance()
    return [records[index] for index in range(len(fixtures))]


def with_interval(values: Sequence[float]) -> str:
    """The mean, and half the width of its 95% interval."""
    low, high = mean_interval(values) or (0, 0)
    return f"{fmean(values):.1f} ± {(high - low) / 2:.1f}" if values else "none"
