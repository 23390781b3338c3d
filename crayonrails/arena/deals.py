"""Games grouped by deal. Games on the same cards are alike, so the deal is the unit of evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import inf
from typing import Any

from crayonrails.arena.play import GameRecord

Deal = list[GameRecord]


def by_deal(records: Iterable[GameRecord]) -> list[Deal]:
    deals = defaultdict(list)
    for record in records:
        deals[record.deal or record.seed].append(record)
    return list(deals.values())


def meetings(deal: Deal) -> dict[tuple[str, str], list[float | None]]:
    """For each ordered pair of bots, the first's score in each meeting: 1 ahead, 0.5 level, 0 behind.

    Bots meet at a table, or by playing the deal solo. The score is None between losers whose places are not recorded.
    """
    scores = defaultdict(list)
    for first, second, score in _meetings(deal):
        scores[first, second].append(score)
        scores[second, first].append(None if score is None else 1 - score)
    return dict(scores)


def solo_games(deal: Deal) -> dict[str, list[GameRecord]]:
    """Each bot's solo games. There are several if the deal was played under several rules."""
    games = defaultdict(list)
    for game in deal:
        if len(game.players) == 1:
            games[game.players[0].name].append(game)
    return dict(games)


def _meetings(deal: Deal) -> Iterator[tuple[str, str, float | None]]:
    for game in deal:
        places = [(player.name, 1 if player.name == game.winner else player.place or inf) for player in game.players]
        for (first, a), (second, b) in combinations(places, 2):
            yield first, second, None if game.winner and a == b == inf else _score(a, b)
    for (first, own), (second, other) in combinations(solo_games(deal).items(), 2):
        for one, two in zip(own, other, strict=False):
            yield first, second, _score(_solo_rank(one), _solo_rank(two))


def _solo_rank(game: GameRecord) -> tuple[float, float]:
    """The quicker win is better, then the unwon game that needed less cash. Resigning is last."""
    if game.winner is not None:
        return 0, game.turns
    needed = game.players[0].cash_needed
    return 2 if game.ending == "abandoned" else 1, inf if needed is None else needed


def _score(own: Any, other: Any) -> float:
    return 0.5 if own == other else float(own < other)
