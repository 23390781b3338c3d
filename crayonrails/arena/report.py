"""All that an arena found, as one value: the document that `--json` prints."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from crayonrails.arena.bradley_terry import ratings
from crayonrails.arena.intervals import Interval
from crayonrails.arena.paired_tests import Comparison, comparisons
from crayonrails.arena.play import GameRecord
from crayonrails.arena.totals import Standing, standings


class RatedStanding(Standing, frozen=True):
    """A lone bot has no rating."""

    rating: float | None = None
    rating_interval: Interval | None = None


class Report(Struct, frozen=True):
    games: int
    unfinished: int
    bots: list[RatedStanding]
    comparisons: list[Comparison]
    results: list[GameRecord]

    @classmethod
    def of(cls, names: Sequence[str], records: Iterable[GameRecord], turn_limit: int) -> "Report":
        results = sorted(records, key=lambda record: record.game)
        rated = {name: astuple(rating) for name, rating in ratings(names, results, turn_limit).items()}
        bots = [RatedStanding(*astuple(row), *rated.get(row.name, ())) for row in standings(names, results)]
        unfinished = sum(record.winner is None for record in results)
        return cls(len(results), unfinished, bots, comparisons(names, results, turn_limit), results)
