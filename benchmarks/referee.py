"""How many actions a CPU second the referee checks and applies, beside catanatron, a fast simulator of Catan.

    python -m benchmarks.referee [--games N] [--repeats N]

Both sides play recorded games again, with every action validated. Dealing and deciding are not timed.
catanatron is no dependency of the project: `pip install catanatron` adds its row.
"""

import io
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from statistics import median
from typing import Any, NamedTuple

import click

from crayonrails.board import Board
from crayonrails.bot import find_bot
from crayonrails.loader.load import load_board
from crayonrails.local import play_out
from crayonrails.log import Seat, parse_log
from crayonrails.match import Match
from crayonrails.referee.game import Game, new_deck
from crayonrails.system.console import note, print_table

PLAYERS = 4


class Recording(NamedTuple):
    """`deal` sets the game up afresh, and returns the function that takes each of `calls` as its arguments."""

    deal: Callable[[], Callable[..., object]]
    calls: Sequence[tuple[Any, ...]]


def record_swift(board: Board, seed: int) -> Recording:
    swift = find_bot("swift")
    swift.cls.warm_up()
    seats = [Seat(f"swift-{seat}", swift.name) for seat in range(PLAYERS)]
    log = io.StringIO()
    play_out(Match.begin(board, seats, seed, log=log), [swift.create(seed, seat) for seat in range(PLAYERS)])
    calls = [(entry.seat, entry.action) for _, entry in parse_log(log.getvalue().encode()).entries if not entry.refused]
    return Recording(lambda: Game(board, PLAYERS, new_deck(board, seed)).apply, calls)


def record_catanatron(seed: int) -> Recording:
    catanatron = import_module("catanatron")

    def new_game() -> Any:
        return catanatron.Game([catanatron.RandomPlayer(colour) for colour in catanatron.Color], seed=seed)

    # The dice come from the global stream, which a new game seeds. Choosing from another keeps them repeatable.
    choose = random.Random(seed).choice
    calls = []

    def decide(player: object, game: object, playable: Sequence[object]) -> object:
        calls.append((action := choose(playable),))
        return action

    new_game().play(decide_fn=decide)
    return Recording(lambda: new_game().execute, calls)


def cpu_seconds(recording: Recording) -> float:
    apply = recording.deal()
    started = time.process_time()
    for arguments in recording.calls:
        apply(*arguments)
    return time.process_time() - started


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(1), default=10, show_default=True)
@click.option("--repeats", type=click.IntRange(1), default=5, show_default=True, help="The median pass is shown.")
def main(games: int, repeats: int) -> None:
    recorders: dict[str, Callable[[int], Recording]] = {
        "crayonrails": partial(record_swift, load_board("north-america")),
        "crayonrails, events=false": partial(record_swift, load_board("north-america", {"events": False})),
    }
    if find_spec("catanatron"):
        recorders[f"catanatron {version('catanatron')}"] = record_catanatron
    else:
        note("catanatron is not installed, so it is left out: pip install catanatron")
    recordings = {}
    for name, record in recorders.items():
        note(f"{name}: recording {games} games")
        recordings[name] = [record(seed) for seed in range(1, games + 1)]

    # The passes alternate, so that a busy machine slows every row alike.
    passes = [{name: sum(map(cpu_seconds, played)) for name, played in recordings.items()} for _ in range(repeats)]
    rows = []
    for name, played in recordings.items():
        actions = sum(len(recording.calls) for recording in played)
        rows.append((name, f"{actions:,}", f"{actions / median(seconds[name] for seconds in passes):,.0f}"))
    print_table(("referee", "actions", "actions a CPU second"), rows)


if __name__ == "__main__":
    main()
