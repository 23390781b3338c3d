"""Self-play for `train neural`: in each generation the networks explore, and then learn from those who did best."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from agent.bots.stock import Plain
from agent.papers.neural.chooser import NeuralChooser
from agent.papers.neural.dataset import Career, Choice, lessons
from agent.papers.neural.fit import fit
from agent.papers.neural.offers import INPUTS
from agent.papers.neural.strategist import Strategist
from agent.papers.neural.weights import NeuralWeights, untrained
from agent.parts.choosers import Tours
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.training.boards import seats_for
from agent.training.pool import Pool
from crayonrails import Board
from crayonrails.local import play_game
from crayonrails.referee.deck import random_stream

RIVALS = 4
_CONTESTS_A_BOARD = 10
_MOST_GENERATIONS = 12
_TABLE_EVERY = 10
"""Such a contest is one game at a table. The others are solo races on the same cards, where luck counts for less."""
_QUICK_TOURS = Tours({"kept_tours": 16, "kept_winners": 6, "styles": []})


class WithWeights(Part, frozen=True):
    """`NeuralStrategy`, for weights that are in no file."""

    seam = "chooser"
    weights: NeuralWeights
    temperature: float = 0.0
    seed: int = 0

    def fit(self, assembly: Assembly) -> None:
        seed = assembly.rng.getrandbits(64) ^ self.seed
        assembly.chooser = NeuralChooser(assembly.chooser, INPUTS, self.weights, self.temperature, seed)


def neural_with(weights: NeuralWeights) -> PlanningBot:
    return PlanningBot(*Plain.parts, WithWeights(weights))


def generations(
    board: Callable[[int], Board], games: int, seed: int, pool: Pool
) -> Iterator[tuple[int, NeuralWeights]]:
    """The weights after each generation, with the games played so far. `games` counts each seat's."""
    weights, contests = untrained(seed), math.ceil(games / RIVALS)
    batches = [
        range(first, min(first + _CONTESTS_A_BOARD, contests)) for first in range(0, contests, _CONTESTS_A_BOARD)
    ]
    size = max(math.ceil(len(batches) / _MOST_GENERATIONS), min(len(batches), 3))
    for number, first in enumerate(range(0, len(batches), size), 1):
        own = batches[first : first + size]
        jobs = [partial(_lessons_on, board, weights, seed, batch) for batch in own]
        taught = pool.run(f"generation {number} of {math.ceil(len(batches) / size)}", jobs)
        weights = fit(weights, [choice for batch in taught for choice in batch])
        yield RIVALS * own[-1].stop, weights


def _lessons_on(make_board: Callable[[int], Board], weights: NeuralWeights, seed: int, contests: range) -> list[Choice]:
    board = make_board(contests.start // _CONTESTS_A_BOARD)
    taught = []
    for contest in contests:
        rng = random_stream(seed, "neural", contest)
        explorers = (WithWeights(weights, 1.0, rng.getrandbits(64)) for _ in range(RIVALS))
        bots = [PlanningBot(AStar(), SparesByPayout(), _QUICK_TOURS, explorer) for explorer in explorers]
        at_a_table = (contest + 1) % _TABLE_EVERY == 0 or seats_for(board, 1) > 1
        taught += lessons((_table if at_a_table else _race)(board, bots, rng.getrandbits(64)))
    return taught


def _table(board: Board, bots: Sequence[PlanningBot], deal: int) -> list[Career]:
    bots = bots[: seats_for(board, len(bots))]
    end = play_game(board, bots, deal)
    return [
        _career(bot, end.round if end.players[seat].goal_met else None, seat == end.winner)
        for seat, bot in enumerate(bots)
    ]


def _race(board: Board, bots: Sequence[PlanningBot], deal: int) -> list[Career]:
    """As at a table, the first to the goal wins, and of several the richest."""
    ends = [play_game(board, [bot], deal) for bot in bots]
    best = min(ends, key=lambda end: (end.winner is None, end.round, -end.players[0].cash))
    return [
        _career(bot, None if end.winner is None else end.round, end is best and end.winner is not None)
        for bot, end in zip(bots, ends, strict=True)
    ]


def _career(bot: PlanningBot, goal_met_in: int | None, won: bool) -> Career:
    assert isinstance(bot.chooser, Strategist)
    return bot.chooser.career(goal_met_in, won)
