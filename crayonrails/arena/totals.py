"""Each bot's totals over a list of games."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from crayonrails.arena.deals import Deal, by_deal
from crayonrails.arena.intervals import Interval, pooled_mean_interval
from crayonrails.arena.play import GameRecord


class Standing(Struct, frozen=True):
    """`mean_turns` is over the bot's wins, leaving out those that rivals' resigning gave it."""

    name: str
    games: int
    wins: int
    mean_turns: float | None
    mean_turns_interval: Interval | None
    think_seconds_per_game: float
    refused_actions: int
    forfeits: int


def standings(names: Sequence[str], records: Sequence[GameRecord]) -> list[Standing]:
    deals = by_deal(records)
    return [_standing(name, records, deals) for name in names]


def _standing(name: str, records: Sequence[GameRecord], deals: list[Deal]) -> Standing:
    seats = [player for record in records for player in record.players if player.name == name]
    turns_by_deal = [[game.turns for game in deal if game.winner == name and game.won_by_play] for deal in deals]
    turns = [each for deal in turns_by_deal for each in deal]
    interval = pooled_mean_interval(turns_by_deal)
    return Standing(
        name,
        games=len(seats),
        wins=sum(record.winner == name for record in records),
        mean_turns=fmean(turns) if turns else None,
        mean_turns_interval=interval and (max(interval[0], min(turns)), min(interval[1], max(turns))),
        think_seconds_per_game=fmean(seat.think_seconds for seat in seats) if seats else 0.0,
        refused_actions=sum(seat.refused_actions for seat in seats),
        forfeits=sum(seat.failure is not None for seat in seats),
    )
