"""Mixed games of 1 to 6 planning bots on shipped and generated boards: each needs a winner and no refused action.

    python -m benchmarks.soak [--games 1000] [--events] [--bots swift,classic,greedy]

The exit status is 1 if any game fails.
"""

import sys
from collections import Counter

import click

from benchmarks.playing import played
from crayonrails import load_board
from crayonrails.arena import Arena, named_entrants, schedule
from crayonrails.cli.options import split_list
from crayonrails.referee.deck import random_stream
from crayonrails.system.console import say

SIZES = ["", "", "", "", "", "", ":30x30", ":44x36", ":40x80", ":80x70"]


@click.command(help=__doc__)
@click.option("--games", default=1000)
@click.option("--events", is_flag=True)
@click.option("--bots", default="swift,classic,greedy")
@click.option("--seed", default=0)
def main(games: int, events: bool, bots: str, seed: int) -> None:
    rng = random_stream(seed, "soak")
    names = ["north-america", "simple", *(f"generated:{rng.randrange(10**6)}{size}" for size in SIZES)]
    boards = [load_board(name, {"events": events}) for name in names]
    fixtures = []
    for game in range(games):
        entrants = named_entrants(rng.choices(split_list(bots), k=game % 6 + 1))
        fixtures += schedule(rng.choice(boards), entrants, 1, rng.getrandbits(48))
    with Arena() as arena:
        records = played(arena, fixtures)

    faults: Counter[str] = Counter()
    for fixture, record in zip(fixtures, records, strict=True):
        found = Counter(
            unfinished=int(not record.won_by_play),
            refused=sum(player.refused_actions for player in record.players),
            forfeits=sum(player.failure is not None for player in record.players),
        )
        if found.total():
            say(f"{names[boards.index(fixture.board)]}: {record}")
        faults.update(found)
    say(f"{games} games on {len(boards)} boards: " + ", ".join(f"{count} {kind}" for kind, count in faults.items()))
    sys.exit(faults.total() > 0)


if __name__ == "__main__":
    main()
