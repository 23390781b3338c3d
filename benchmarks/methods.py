"""What the experiments of `hpa`, `waypoints`, `biome` and `chaser` share."""

import gc
import random
import time
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TypeVar

import numpy as np

from agent.parts.planning_bot import PlanningBot
from agent.routing.network import EdgeWeights, Network
from agent.routing.router import Router
from benchmarks.playing import played, with_interval
from crayonrails import Board, load_board
from crayonrails.arena import Arena, Entrant, GameRecord, SeatRecord, named_entrants, schedule
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.system.console import print_table

BOARDS = ("north-america", "simple", "generated:1", "generated:2", "generated:3")
RIVALS = ("swift", "greedy", "random")

Query = tuple[int, int]
T = TypeVar("T")


def generated(side: int, seed: int = 41) -> Board:
    return load_board(f"generated:{seed}:{side}x{side}")


def queries_on(graph: Graph, count: int) -> list[Query]:
    """From a major, where track may start, to any other city."""
    rng, queries = random.Random(0), []
    while len(queries) < count:
        major, city = rng.choice(graph.majors), rng.randrange(len(graph.cities))
        if major != city:
            queries.append((int(graph.arcs.centre[major]), city))
    return queries


def timed(search: Callable[[int, int], T], queries: Sequence[Query]) -> tuple[float, list[T]]:
    """Returns the CPU microseconds per query, and the answers."""
    gc.collect()  # A full collection during the queries would take as long as all of them.
    started = time.process_time()
    answers = [search(*query) for query in queries]
    return 1e6 * (time.process_time() - started) / len(queries), answers


class Exact:
    """The times of the exact searches on an empty board, and the weights of the optimal paths."""

    def __init__(self, graph: Graph, queries: Sequence[Query]) -> None:
        router = Router(Network(graph, EdgeWeights()))
        self.dijkstra, _ = timed(lambda start, city: router.route(start, city, heuristic="none"), queries)
        self.by_hex, routes = timed(lambda start, city: router.route(start, city, heuristic="hex"), queries)
        self.filling_tables, _ = timed(router.route, queries)
        self.by_table, _ = timed(router.route, queries)
        self.expanded = fmean(route.expanded for route in routes if route)
        self._optimal = [route.weight if route else 0 for route in routes]

    def excess(self, weight: Ints, paths: Sequence[Ints | None]) -> str:
        """The mean share by which the paths outweigh the optimal ones."""
        ratios = [
            weight[path].sum() / optimal for path, optimal in zip(paths, self._optimal, strict=True) if path is not None
        ]
        missing = f" ({len(paths) - len(ratios)} not found)" if len(ratios) < len(paths) else ""
        return f"{np.mean(ratios) - 1:.1%}{missing}"


class KeepBots:
    """A bot factory that keeps its bots, so that their counters can be read after the games."""

    def __init__(self, make: Callable[[], PlanningBot]) -> None:
        self._make = make
        self._bots: list[PlanningBot] = []

    def __call__(self) -> PlanningBot:
        self._bots.append(self._make())
        return self._bots[-1]

    def played(self) -> list[PlanningBot]:
        """Leaves out the one that the arena makes only to warm it up."""
        return [bot for bot in self._bots if hasattr(bot, "chooser")]


def seat_of(record: GameRecord, name: str) -> SeatRecord:
    return next(player for player in record.players if player.name == name)


def print_fallbacks(name: str, make: Callable[[], PlanningBot], games: int) -> None:
    """Prints how often a leg fell back to the exact search, solo and at a table of four."""
    boards, rows = [load_board(board) for board in BOARDS], []
    for label, rivals in (("solo", ()), ("against " + ", ".join(RIVALS), RIVALS)):
        kept = KeepBots(make)
        table = [Entrant(name, kept), *named_entrants(rivals)]
        with Arena(0) as arena:
            played(arena, [game for board in boards for game in schedule(board, table, games // len(boards))])
        tallies = [bot.chooser.evaluator.router.tally for bot in kept.played()]
        legs, unlawful, not_found = np.sum([(each.legs, each.unlawful, each.not_found) for each in tallies], axis=0)
        rows.append([label, legs, f"{unlawful / legs:.1%}", f"{not_found / legs:.1%}"])
    print_table([name, "legs", "unlawful", "not found"], rows)


def against_swift(name: str, make: Callable[[], PlanningBot], sides: Sequence[int], deals: int) -> None:
    """Prints a paired test: the bot and `swift` play the same deals solo, on two generated boards of each side."""
    pair, rows = [Entrant(name, make), *named_entrants(["swift"])], []
    for side in sides:
        boards = [generated(side, seed) for seed in (41, 42)]
        with Arena(0) as arena:
            records = played(arena, [game for board in boards for game in schedule(board, pair, deals, seats=1)])
        ours, swifts = records[::2], records[1::2]
        rows.append(
            [
                side,
                len(ours),
                sum(not record.winner for record in records),
                *(f"{fmean(record.turns for record in each):.1f}" for each in (ours, swifts)),
                with_interval([a.turns - b.turns for a, b in zip(ours, swifts, strict=True)]),
                *(f"{fmean(record.players[0].think_seconds for record in each):.2f}" for each in (ours, swifts)),
            ]
        )
    print_table(["side", "deals", "unfinished", "turns", "swift's", "turns behind", "CPU s", "swift's"], rows)
