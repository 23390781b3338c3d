"""How often the arena's 95% intervals hold the true value, in simulated runs whose truth is known.

    python -m benchmarks.coverage [--runs 1000]

The schedules and the statistics are the arena's own, and only the games are simulated. The exit status is 1 if an
interval's coverage is outside 93% to 98%.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np

from crayonrails import Bot, load_board
from crayonrails.arena import Entrant, GameRecord, SeatRecord, paired_tests, schedule
from crayonrails.arena.bradley_terry import ELO_SCALE, fit_strengths
from crayonrails.arena.deals import by_deal
from crayonrails.arena.intervals import Interval, share_interval
from crayonrails.arena.report import Report
from crayonrails.system.console import print_table, progress

LIMIT = 300
KINDS = ("turns", "rating", "lead", "wins")
BAND = (0.93, 0.98)
_MIN_PRINTED = 100
"""A kind of interval that is printed less often than this has no meaningful coverage."""


class Field(NamedTuple):
    """A run. A bot's turns are the sum of its `handicap`, the deal's length, its luck with the deal, and chance."""

    label: str
    handicaps: tuple[float, ...]
    seats: int
    games: int | None = None
    gauntlet: bool = False
    seat_luck: float = 0.5
    """The share of the variance that goes with the seat's cards. At 1, equal bots play identical games."""
    bot_luck: float = 0.5
    """The share of the rest that a bot keeps in all its games of a deal."""
    failures: float = 0.0
    """The chance that the last bot does not finish a game."""


def spread(bots: int, step: float = 1.0) -> tuple[float, ...]:
    return tuple(step * bot for bot in range(bots))


FIELDS = [
    *(Field("round robin", spread(bots), 2) for bots in range(2, 9)),
    *(Field("one table", spread(bots), bots) for bots in range(3, 7)),
    *(Field("solo", spread(bots), 1) for bots in (1, 2, 5, 8)),
    *(Field("gauntlet", spread(bots), 2, gauntlet=True) for bots in (3, 8)),
    *(Field("equal bots", spread(bots, 0), 2) for bots in (2, 5, 8)),
    Field("round robin", spread(6), 4),
    Field("round robin", spread(7), 6),
    Field("round robin", spread(8), 3),
    Field("identical games", spread(5, 0), 2, seat_luck=1),
    Field("nearly identical bots", spread(2, 0.3), 2, seat_luck=0.95),
    Field("independent games", spread(5), 2, seat_luck=0, bot_luck=0),
    Field("a deal suits a bot", spread(5), 2, seat_luck=0, bot_luck=1),
    Field("rare upsets", spread(2, 12), 2),
    Field("wide gaps", spread(5, 4), 2),
    Field("wide gaps", spread(5, 6), 1),
    Field("one is winless", (0, 1, 2, 3, 100), 2),
    Field("one is unbeaten", (0, 100, 101, 102), 4),
    Field("two classes", (0, 1, 100, 101), 2),
    Field("one fails 10%", spread(2), 1, 200, failures=0.1),
    Field("small", spread(2), 2, 20),
    Field("small", spread(2), 1, 20),
    Field("small", spread(4), 4, 40),
    Field("small", spread(5), 2, 200),
    Field("large", spread(2), 2, 1000),
    Field("large", spread(4), 4, 1000),
    Field("large", spread(5), 2, 1000, gauntlet=True),
]


class Simulation:
    def __init__(self, field: Field, seed: int = 0) -> None:
        self._field, self._rng = field, np.random.default_rng(seed)
        self.names = [str(bot) for bot in range(len(field.handicaps))]
        entrants = [Entrant(name, Bot) for name in self.names]
        fixtures = schedule(load_board("simple"), entrants, field.games, seats=field.seats, gauntlet=field.gauntlet)
        self.games, self.deals = len(fixtures), len({fixture.seed for fixture in fixtures})
        one_deal = [fixture for fixture in fixtures if fixture.seed == fixtures[0].seed]
        self._tables = np.array([[int(entrant.name) for entrant in fixture.seats] for fixture in one_deal])

    def turns(self, deals: int) -> np.ndarray:
        """`[deal, game, seat]` is when that seat would meet the goal. Like real games, it has a long upper tail."""
        field, tables, rng = self._field, self._tables, self._rng

        def luck(*shape: int) -> np.ndarray:
            return rng.gamma(12, 12**-0.5, (deals, *shape)) - 12**0.5

        def mix(share: float, first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return share**0.5 * first + (1 - share) ** 0.5 * second

        own = mix(field.bot_luck, luck(len(self.names))[:, tables], luck(*tables.shape))
        mixed = mix(field.seat_luck, luck(1, field.seats), own)
        turns = 45 + np.array(field.handicaps)[tables] + 2 * luck(1, 1) + 6 * mixed
        fails = (tables == len(self.names) - 1) & (rng.random(turns.shape) < field.failures)
        return np.where(fails, LIMIT + 1, turns if field.seats > 1 else turns.round())

    def records(self, deals: int) -> list[GameRecord]:
        turns = self.turns(deals)
        places = (turns.argsort().argsort() + 1).tolist()
        seats = [[SeatRecord(name, 0, 0, 0, None, place) for place in range(7)] for name in self.names]
        records, tables = [], self._tables.tolist()
        for deal, lengths in enumerate(turns.min(axis=2).round().astype(int).tolist()):
            for table, order, length in zip(tables, places[deal], lengths, strict=True):
                players = tuple(seats[bot][place] for bot, place in zip(table, order, strict=True))
                winner = players[order.index(1)].name if length <= LIMIT else None
                records.append(GameRecord(0, deal, None, winner, length, "goal" if winner else "turn_limit", players))
        return records

    def truth(self, deals: int = 40_000) -> dict[tuple[str, ...], float]:
        """What each figure comes to in very many deals."""
        turns, tables, bots = self.turns(deals), self._tables, range(len(self.names))
        won = (turns == turns.min(axis=2, keepdims=True)) & (turns <= LIMIT)
        truth: dict[tuple[str, ...], float] = {}
        for bot in bots:
            truth["wins", str(bot)] = won[:, tables == bot].mean()
            if (own := won & (tables == bot)).any():
                truth["turns", str(bot)] = turns[own].round().mean()
        ahead = np.zeros((len(bots), len(bots)))
        for a, b in combinations(bots, 2):
            shared = ((tables == a) | (tables == b)).sum(axis=1, keepdims=True) == min(2, self._field.seats)
            gaps = turns[:, (tables == b) & shared] - turns[:, (tables == a) & shared]
            ahead[a, b], ahead[b, a] = ((1 + side * np.sign(gaps)).sum() / 2 / deals for side in (1, -1))
            truth["lead", str(a), str(b)] = gaps.mean() if self._field.seats == 1 else ahead[a, b] - ahead[b, a]
        if len(bots) > 1:
            # A gap that no game ever bridges has no true size, so there the truth is that of a run of this length.
            unbridged = max(np.diff(sorted(self._field.handicaps))) > 50
            strengths = fit_strengths(ahead * (self.deals if unbridged else deals))
            truth |= {("rating", str(bot)): ELO_SCALE * strengths[bot] for bot in bots}
        return truth

    def intervals(self) -> Iterator[tuple[tuple[str, ...], Interval | None]]:
        """Those of one run."""
        records = self.records(self.deals)
        with patch.object(paired_tests, "_p_value", lambda leads: 1.0):  # It would take most of the time.
            report = Report.of(self.names, records, LIMIT)
        for test in report.comparisons:
            yield ("lead", test.first, test.second), test.lead_interval
        deals = by_deal(records)
        for bot in report.bots:
            yield ("turns", bot.name), bot.mean_turns_interval
            yield ("rating", bot.name), bot.rating_interval
            if self._field.seats > 1:
                own = [[game for game in deal if any(p.name == bot.name for p in game.players)] for deal in deals]
                yield ("wins", bot.name), share_interval([[game.winner == bot.name for game in deal] for deal in own])


def coverage(simulation: Simulation, runs: int) -> dict[str, float]:
    """By kind, the share of the printed intervals that hold the truth.

    A figure that is the same in every run, such as a winless bot's wins, is left out once it is seen to be covered.
    """
    truth, hits, seen = simulation.truth(), defaultdict(list), defaultdict(set)
    for _ in range(runs):
        for figure, interval in simulation.intervals():
            if interval:
                hits[figure].append(interval[0] - 1e-9 <= truth[figure] <= interval[1] + 1e-9)
                seen[figure].add(interval)
    by_kind = defaultdict(list)
    for figure, each in hits.items():
        if len(seen[figure]) > 1 or not all(each):
            by_kind[figure[0]] += each
    return {kind: fmean(each) for kind, each in by_kind.items() if len(each) >= _MIN_PRINTED}


@click.command(help=__doc__)
@click.option("--runs", default=1000, help="Of each field.")
def main(runs: int) -> None:
    rows, shares = [], []
    with progress("fields", len(FIELDS)) as advance:
        for field in FIELDS:
            found = coverage(simulation := Simulation(field), runs)
            size = [len(field.handicaps), field.seats, simulation.games, simulation.deals]
            rows.append([field.label, *size, *(f"{found[kind]:.1%}" if kind in found else "" for kind in KINDS)])
            shares += found.values()
            advance()
    print_table(["field", "bots", "seats", "games", "deals", *KINDS], rows)
    sys.exit(not BAND[0] <= min(shares) <= max(shares) <= BAND[1])


if __name__ == "__main__":
    main()
