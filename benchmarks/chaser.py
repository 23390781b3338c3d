"""Moving-target search in mazes, and as a way to block rivals.

python -m benchmarks.chaser mazes | damage | paired
"""

import gc
import time
from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean, median
from typing import NamedTuple, get_args

import click

from agent.bots.stock import Swift
from agent.papers.chaser.bot import Chaser, MovingTargetSearch
from agent.papers.chaser.chooser import ChaseChooser
from agent.papers.chaser.search import Algorithm, MTSSettings
from agent.parts.planning_bot import PlanningBot
from benchmarks.maze import Maze
from benchmarks.methods import KeepBots, generated
from benchmarks.playing import percent_won, played, with_interval
from crayonrails import Action, Bot, EndTurn, View
from crayonrails.actions import Resign
from crayonrails.arena import Arena, Entrant, Fixture, schedule
from crayonrails.system.console import print_table

_MAX_MOVES_PER_STATE = 200
_ALGORITHMS = get_args(Algorithm)
_BOARD_SEEDS = range(41, 46)
_CHASE_HEADINGS = ("chases", "captures", "spent", "moves by the search")
VARIANTS = {
    "stock": MovingTargetSearch(),
    "thrifty": MovingTargetSearch(detection_range=1, spend=5, sure_captures=True),
}


class Run(NamedTuple):
    captured: bool
    chasing_moves: int
    exploring_moves: int
    slowest_seconds: float
    max_expanded: int
    searched_moves: int
    """The chasing moves that followed a plan. AMTS makes the others, towards states that it has not visited."""


def run(
    maze: Maze, search: MTSSettings, starts: tuple[int, int], detection_range: int, slowness: int, seed: int
) -> Run:
    """The target's walk depends on the seed alone, so each search meets the same one."""
    hunter, here = search.new_search(maze, Random(seed)), starts[0]
    moves, slowest, max_expanded, searched = 0, 0.0, 0, 0
    for target in maze.wander(starts[1], slowness, Random(seed)):
        if here != target:
            seen = target if maze.in_range(here, target, detection_range) else None
            exploring, expanded, started = hunter.exploring_moves, hunter.expanded, time.thread_time()
            here = hunter.move(here, seen)
            if hunter.exploring_moves == exploring:
                slowest = max(slowest, time.thread_time() - started)
                max_expanded = max(max_expanded, hunter.expanded - expanded)
            moves += 1
            searched += not hunter.explored
        if here == target or moves >= _MAX_MOVES_PER_STATE * len(maze.states):
            break
    return Run(here == target, moves - hunter.exploring_moves, hunter.exploring_moves, slowest, max_expanded, searched)


class Idle(Bot):
    """Keeps a game alive when only one other player is left."""

    def act(self, view: View) -> Action:
        return EndTurn()


class Retiring(PlanningBot):
    """Resigns where it would meet the goal, so that its rival always plays to the end."""

    def act(self, view: View) -> Action:
        action = super().act(view)
        return Resign() if isinstance(action, EndTurn) and view.after(action).me.goal_met else action


def on_generated_boards(table: Sequence[Entrant], games: int) -> list[Fixture]:
    each = games // len(_BOARD_SEEDS)
    return [game for seed in _BOARD_SEEDS for game in schedule(generated(60, seed), table, each, seed)]


def chase_columns(kept: KeepBots) -> list[str]:
    """Chases, captures and money a game, and the share of the hunter's moves that its search chose."""
    found = [bot.chooser.stats for bot in kept.played() if isinstance(bot.chooser, ChaseChooser)]
    means = [f"{fmean(getattr(stats, field) for stats in found):.1f}" for field in ("chases", "captures", "spent")]
    moves = sum(stats.moves for stats in found)
    return [*means, f"{1 - sum(stats.exploring_moves for stats in found) / max(moves, 1):.1%} of {moves}"]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--side", "sides", multiple=True, type=int, default=range(50, 301, 50))
@click.option("--runs", default=100)
@click.option("--range", "detection_range", default=10)
@click.option("--slowness", default=2, help="The hunter's moves for each of the target's.")
@click.option("--search", "algorithms", multiple=True, type=click.Choice(_ALGORITHMS), default=_ALGORITHMS)
def mazes(
    sides: tuple[int, ...], algorithms: tuple[Algorithm, ...], runs: int, detection_range: int, slowness: int
) -> None:
    """Moves to capture and the slowest move. Each side has one maze and one pair of starts."""
    gc.disable()  # A collection would pass for the slowest move.
    rows = []
    for side in sides:
        rng = Random(side)
        maze = Maze(side, rng)
        starts = maze.far_apart(rng)
        for algorithm in algorithms:
            done = [run(maze, MTSSettings(algorithm), starts, detection_range, slowness, seed) for seed in range(runs)]
            captured, chasing, exploring, slowest, expanded, searched = zip(*done, strict=True)
            rows.append(
                [
                    *(side, algorithm.upper(), sum(captured), with_interval(chasing), f"{median(chasing):.0f}"),
                    *(f"{fmean(exploring):.0f}", f"{1e6 * fmean(slowest):.0f}", f"{fmean(expanded):.0f}"),
                    f"{sum(searched) / sum(chasing):.0%}",
                ]
            )
    moves = ["chasing moves", "median", "exploring moves"]
    work = ["slowest move, µs", "most states expanded in a move"]
    print_table(["side", "search", "captured", *moves, *work, "chasing moves by the search"], rows)


@main.command()
@click.option("--games", "count", default=300)
def damage(count: int) -> None:
    """The turns that swift needs beside the chaser, less those that it needs beside swift, on the same deals."""
    kept = KeepBots(partial(Retiring, *Chaser.parts))
    turns = []
    with Arena(0) as arena:
        for blocker in (partial(Retiring, *Swift.parts), kept):
            table = [Entrant("blocker", blocker), Entrant("rival", Swift), Entrant("idle", Idle)]
            turns.append([record.turns for record in played(arena, on_generated_boards(table, count))])
    differences = [chased - free for free, chased in zip(*turns, strict=True)]
    # Each deal is played once from each of the three seats.
    lost = with_interval([fmean(differences[first : first + 3]) for first in range(0, len(differences), 3)])
    row = [len(turns[0]), *(f"{fmean(each):.1f}" for each in turns), lost, *chase_columns(kept)]
    print_table(["games", "beside swift", "beside chaser", "turns lost", *_CHASE_HEADINGS], [row])


@main.command()
@click.option("--games", "count", default=400)
def paired(count: int) -> None:
    """swift with the chaser against swift, with each deal played from both seats."""
    rows = []
    with Arena(0) as arena:
        for name, part in VARIANTS.items():
            kept = KeepBots(partial(PlanningBot, *Swift.parts, part))
            records = played(arena, on_generated_boards([Entrant(name, kept), Entrant("swift", Swift)], count))
            wins = [record.winner == name for record in records]
            rows.append([name, len(records), percent_won(wins, 2), *chase_columns(kept)])
    print_table(["chaser", "games", "% won", *_CHASE_HEADINGS], rows)


if __name__ == "__main__":
    main()
