"""Paired tests on generated boards that nothing was trained or tuned on, for `fuzzy` and `neural`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from statistics import fmean

from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from benchmarks.playing import percent_won, played, with_interval
from crayonrails import Board, Bot, load_board
from crayonrails.arena import Arena, Entrant, GameRecord, comparisons, schedule
from crayonrails.system.console import print_table, say

Maker = Callable[[], Bot]


def on_plain(chooser: Part) -> Maker:
    """`plain`, with another chooser."""
    return partial(PlanningBot, AStar(), SparesByPayout(), chooser)


@cache
def _boards() -> list[Board]:
    return [load_board(f"generated:{seed}") for seed in range(51, 56)]


def _play(entrants: Sequence[Entrant], games: int, seats: int) -> list[GameRecord]:
    each = games // len(_boards()) // seats * seats
    fixtures = [
        game for seed, board in enumerate(_boards()) for game in schedule(board, entrants, each, seed, seats=seats)
    ]
    with Arena(0) as arena:
        return played(arena, fixtures)


def solo(bots: Mapping[str, Maker], deals: int) -> None:
    """Prints how far each bot is behind the first, on the same deals."""
    names, limit = list(bots), _boards()[0].rules.turn_limit
    records = _play([Entrant(name, make) for name, make in bots.items()], deals * len(bots), 1)
    tests = {test.second: test for test in comparisons(names, records, limit) if test.first == names[0]}
    rows = []
    for index, name in enumerate(names):
        own = records[index :: len(names)]
        behind = [game.turns - first.turns for game, first in zip(own, records[:: len(names)], strict=True)]
        against = [with_interval(behind, len(_boards())), f"{tests[name].p_value:.3f}"] if index else ["", ""]
        turns = with_interval([game.turns for game in own], len(_boards()))
        seconds = fmean(game.players[0].think_seconds for game in own)
        rows.append([name, turns, *against, sum(not game.winner for game in own), f"{seconds:.3f}"])
    print_table([f"{deals} solo deals", "turns", f"behind {names[0]}", "p", "unfinished", "CPU s"], rows)


def at_table(bots: Mapping[str, Maker], games: int, seats: int) -> None:
    """Prints the first of two bots' share of the wins. They sit alternately, and each deal is played in each seat."""
    first, second = bots
    entrants = [Entrant(f"{name} {copy}", make) for copy in range(seats // 2) for name, make in bots.items()]
    wins = [game.winner in [each.name for each in entrants[::2]] for game in _play(entrants, games, seats)]
    say(f"{first} against {second}, {seats} seats: wins {percent_won(wins, seats)}% of {len(wins)} games")
