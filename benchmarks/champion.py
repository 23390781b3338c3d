"""What looking ahead is worth: solo turns against thinking time, and wins against three `plain`, with events.

    python -m benchmarks.champion [--deals 100] [--tables 200] [--plot FILE]

Every budget plays the same deals of north-america, which no shipped model was trained on.
"""

import time
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click

from agent.bots.stock import Champion, Plain
from agent.parts.choosers import USUAL_BUDGET
from agent.training.self_play import SelfPlayRunner
from benchmarks.playing import percent_won, with_interval
from crayonrails import Action, Board, View, load_board
from crayonrails.arena.intervals import mean_interval
from crayonrails.bot import Budget, seat_bot
from crayonrails.local import play_out
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.system.console import print_table, say

SAMPLES = (0, 30, 120, USUAL_BUDGET.samples)
_boards: dict[bool, Board] = {}


class Timed(Champion):
    slowest = 0.0

    def act(self, view: View) -> Action:
        started = time.thread_time()
        action = super().act(view)
        self.slowest = max(self.slowest, time.thread_time() - started)
        return action


class Outcome(NamedTuple):
    won: bool
    faults: int
    """Refused actions, forfeits, and one if nobody won."""
    turns: int
    seconds: float
    slowest: float


def play(samples: int, players: int, deal: int, seat: int) -> Outcome:
    Champion.warm_up()
    events = players > 1
    board = _boards.get(events) or _boards.setdefault(events, load_board("north-america", {"events": events}))
    champion = Timed()
    champion.budget = Budget(samples=samples)
    bots = [seat_bot(champion if index == seat else Plain(), deal, index) for index in range(players)]
    match = Match.begin(board, [Seat(str(index), "bot") for index in range(players)], deal)
    drivers = play_out(match, bots)
    position = match.game.position
    faults = sum(match.refused_actions) + sum(bool(driver.failure) for driver in drivers) + (position.winner is None)
    return Outcome(position.winner == seat, faults, position.round, drivers[seat].think_seconds, champion.slowest)


def costs(outcomes: list[Outcome]) -> list[object]:
    seconds, slowest = fmean(each.seconds for each in outcomes), max(each.slowest for each in outcomes)
    return [f"{seconds:.2f}", f"{slowest:.2f}", sum(each.faults for each in outcomes)]


def draw(curve: list[list[Outcome]], path: Path) -> None:
    from matplotlib.figure import Figure

    gaps = [[each.turns - first.turns for each, first in zip(outcomes, curve[0], strict=True)] for outcomes in curve]
    seconds = [fmean(each.seconds for each in outcomes) for outcomes in curve]
    turns = [fmean(each.turns for each in outcomes) for outcomes in curve]
    reach = [[abs((mean_interval(gap) or [fmean(gap)] * 2)[end] - fmean(gap)) for gap in gaps] for end in (0, 1)]
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(seconds, turns, reach, marker="o", capsize=4)
    for samples, place in zip(SAMPLES, zip(seconds, turns, strict=True), strict=True):
        axes.annotate(f"{samples} samples", place, xytext=(6, 6), textcoords="offset points")
    axes.margins(x=0.2)
    axes.set(xscale="log", xlabel="CPU seconds a game", ylabel="turns to win", title="champion on north-america")
    figure.savefig(path)


@click.command(help=__doc__)
@click.option("--deals", default=100, help="Solo games at each budget.")
@click.option("--tables", default=200, help="Games against three plain: each deal from all four seats.")
@click.option("--plot", type=Path)
def main(deals: int, tables: int, plot: Path | None) -> None:
    headings = ["CPU s a game", "slowest decision, s", "faults"]
    with SelfPlayRunner(None) as pool:
        if deals:
            curve = [
                pool.run(f"{samples} samples", [partial(play, samples, 1, deal, 0) for deal in range(deals)])
                for samples in SAMPLES
            ]
            rows = []
            for samples, outcomes in zip(SAMPLES, curve, strict=True):
                saved = [first.turns - each.turns for each, first in zip(outcomes, curve[0], strict=True)]
                turns = with_interval([each.turns for each in outcomes])
                rows.append([samples, turns, with_interval(saved), *costs(outcomes)])
            print_table(["samples", "turns", "saved, same deals", *headings], rows)
            if plot:
                draw(curve, plot)
        if tables:
            say("Against three plain, with events:")
            jobs = [partial(play, USUAL_BUDGET.samples, 4, game // 4, game % 4) for game in range(tables)]
            outcomes = pool.run("tables", jobs)
            won = percent_won([each.won for each in outcomes], 4)
            print_table(["games", "wins, %", *headings], [[tables, won, *costs(outcomes)]])


if __name__ == "__main__":
    main()
