"""Default games of 1 to 6 seats, with events: no player may go broke, which is 25 turns without a delivery.

    python -m benchmarks.stranding [--games 2000] [--bot swift] [--first-seed 0]

The exit status is 1 if a player goes broke, is refused or forfeits.
"""

import sys
from collections import Counter
from io import StringIO
from itertools import pairwise

import click

from crayonrails import Board, load_board
from crayonrails.bot import BotType, find_bot
from crayonrails.events import Delivered, TurnBegan
from crayonrails.local import play_out
from crayonrails.log import Seat, parse_log
from crayonrails.match import Match
from crayonrails.rules import MAX_PLAYERS
from crayonrails.system.console import progress, say

BROKE = 25


def longest_waits(board: Board, bot: BotType, seed: int) -> tuple[list[int], int]:
    """Returns each seat's longest run of turns without a delivery, and the count of refusals and forfeits."""
    seats = range(seed % MAX_PLAYERS + 1)
    match = Match.begin(board, [Seat(f"seat-{seat}", bot.name) for seat in seats], seed, log=(log := StringIO()))
    drivers = play_out(match, [bot.create(seed, seat) for seat in seats])
    turn, deliveries = 1, [[0] for _ in seats]
    for _, entry in parse_log(log.getvalue().encode()).entries:
        for event in entry.events:
            if isinstance(event, TurnBegan):
                turn = event.round
            elif isinstance(event, Delivered):
                deliveries[event.seat].append(turn)
    waits = [max(later - earlier for earlier, later in pairwise([*turns, turn])) for turns in deliveries]
    return waits, sum(match.refused_actions) + sum(driver.failure is not None for driver in drivers)


@click.command(help=__doc__)
@click.option("--games", default=2000)
@click.option("--bot", "name", default="swift")
@click.option("--first-seed", default=0)
def main(games: int, name: str, first_seed: int) -> None:
    board, bot, faults = load_board(), find_bot(name), 0
    waits: Counter[int] = Counter()
    with progress("games", games) as advance:
        for seed in range(first_seed, first_seed + games):
            by_seat, failed = longest_waits(board, bot, seed)
            if failed or max(by_seat) >= BROKE - 7:
                say(f"seed {seed}: longest waits {by_seat}, {failed} refusals and forfeits")
            waits.update(by_seat)
            faults += failed
            advance()
    broke = sum(count for wait, count in waits.items() if wait >= BROKE)
    say(f"{waits.total():,} players in {games:,} games: {broke} broke, and the longest wait was {max(waits)} turns")
    sys.exit(broke + faults > 0)


if __name__ == "__main__":
    main()
