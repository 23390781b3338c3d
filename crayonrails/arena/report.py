"""Each bot's totals, and the whole report that `--json` prints."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import astuple

from crayonrails.arena.bradley_terry import ratings
from crayonrails.arena.deals import Deal, by_deal
from crayonrails.arena.intervals import Interval, pooled_mean_interval
from crayonrails.arena.paired_tests import Comparison, comparisons
from crayonrails.arena.play import GameRecord


class BotSummary(Struct, frozen=True):
    """`mean_turns` is over the bot's wins, apart from those in which every rival resigned."""

    name: str
    games: int
    wins: int
    mean_turns: float | None
    mean_turns_interval: Interval | None
    think_seconds_per_game: float
    refused_actions: int
    forfeits: int


def standings(names: Sequence[str], records: Sequence[GameRecord]) -> list[BotSummary]:
    deals = by_deal(records)
    return [_summary(name, records, deals) for name in names]


def _summary(name: str, records: Sequence[GameRecord], deals: list[Deal]) -> BotSummary:
    seats = [player for record in records for player in record.players if player.name == name]
    turns_by_deal = [[game.turns for game in deal if game.winner == name and game.won_by_play] for deal in deals]
    turns = [each for deal in turns_by_deal for each in deal]
    interval = pooled_mean_interval(turns_by_deal)
    return BotSummary(
        name,
        games=len(seats),
        wins=sum(record.winner == name for record in records),
        mean_turns=fmean(turns) if turns else None,
        mean_turns_interval=interval and (max(interval[0], min(turns)), min(interval[1], max(turns))),
        think_seconds_per_game=fmean(seat.think_seconds for seat in seats) if seats else 0.0,
        refused_actions=sum(seat.refused_actions for seat in seats),
        forfeits=sum(seat.failure is not None for seat in seats),
    )


class RatedSummary(BotSummary, frozen=True):
    """A lone bot has no rating."""

    rating: float | None = None
    rating_interval: Interval | None = None


class Report(Struct, frozen=True):
    games: int
    unfinished: int
    bots: list[RatedSummary]
    comparisons: list[Comparison]
    results: list[GameRecord]

    @classmethod
    def of(cls, names: Sequence[str], records: Iterable[GameRecord], turn_limit: int) -> "Report":
        results = sorted(records, key=lambda record: record.game)
        rated = {name: astuple(rating) for name, rating in ratings(names, results, turn_limit).items()}
        bots = [RatedSummary(*astuple(row), *rated.get(row.name, ())) for row in standings(names, results)]
        unfinished = sum(record.winner is None for record in results)
        return cls(len(results), unfinished, bots, comparisons(names, results, turn_limit), results)
