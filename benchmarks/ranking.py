"""Every stock bot: rated at tables of four, timed, and alone on the same deals. All games have their event cards.

    python -m benchmarks.ranking [--games 100] [--bots swift,classic,...]

Each bot plays that many games solo and that many at tables, on two shipped and three generated boards. The exit status
is 1 if a planner has a refused action or a game without a winner.
"""

import sys
from collections.abc import Sequence
from statistics import fmean

import click

from benchmarks.methods import BOARDS, seat_of
from benchmarks.playing import played, with_interval
from benchmarks.stock import BOTS
from crayonrails import Board, load_board
from crayonrails.arena import Arena, Entrant, Fixture, named_entrants, schedule
from crayonrails.arena.report import Report
from crayonrails.arena.tables import with_bounds
from crayonrails.cli.options import split_list
from crayonrails.referee.deck import random_stream
from crayonrails.system.console import print_table

SEATS = 4


def tables(boards: Sequence[Board], entrants: Sequence[Entrant], games: int) -> list[Fixture]:
    """Each round seats the bots in a ring, and every four neighbours play a deal of their own."""
    fixtures = []
    for number in range(games // SEATS):
        ring = random_stream(0, "ring", number).sample(entrants, len(entrants))
        for first in range(len(ring)):
            table = [ring[(first + seat) % len(ring)] for seat in range(SEATS)]
            fixtures += schedule(boards[number % len(boards)], table, 1, seed=len(fixtures))
    return fixtures


@click.command(help=__doc__)
@click.option("--games", default=100)
@click.option("--bots", default=BOTS)
def main(games: int, bots: str) -> None:
    boards, entrants = [load_board(name) for name in BOARDS], named_entrants(split_list(bots))
    rows, faults = [], 0
    with Arena() as arena:
        together = played(arena, tables(boards, entrants, games))
        report = Report.of([entrant.name for entrant in entrants], together, boards[0].rules.turn_limit)
        for bot, entrant in sorted(zip(report.bots, entrants, strict=True), key=lambda pair: -pair[0].rating):
            own = [record for record in together if any(player.name == bot.name for player in record.players)]
            row = [bot.name, with_bounds(bot.rating, bot.rating_interval, "z.0f"), f"{bot.wins} of {bot.games}"]
            if bot.name == "random":  # Alone, it never wins.
                rows.append([*row, "", "", "", ""])
                continue
            solo = played(
                arena, [game for board in boards for game in schedule(board, [entrant], games // len(boards))]
            )
            refused = sum(seat_of(record, bot.name).refused_actions for record in own + solo)
            unfinished = sum(not record.won_by_play or bool(seat_of(record, bot.name).failure) for record in own + solo)
            seconds = fmean(record.players[0].think_seconds for record in solo)
            turns = with_interval([each.turns for each in solo], len(boards))
            rows.append([*row, turns, f"{seconds:.2f}", unfinished, refused])
            faults += refused + unfinished
    print_table(["bot", "rating", "wins", "solo turns", "CPU s, solo", "unfinished", "refused"], rows)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
