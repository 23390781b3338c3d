"""Trains `neural` by self-play: in each generation the networks explore, and then imitate whoever did best."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain

from agent.bots.stock import Plain
from agent.papers.neural.chooser import NeuralChooser
from agent.papers.neural.dataset import Answer, History, examples
from agent.papers.neural.fit import fit
from agent.papers.neural.strategy import StrategyLayer
from agent.papers.neural.weights import INPUTS, NeuralWeights, untrained
from agent.parts.choosers import Tours
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.training.boards import TrainingConfig, seats_for
from agent.training.self_play import Episode, SelfPlayRunner, batches, play_table
from crayonrails import Board
from crayonrails.referee.deck import random_stream

RIVALS = 4
_CONTESTS_A_BOARD = 10
_MAX_GENERATIONS = 12
_TABLE_EVERY = 10
"""Every tenth contest is a game at one table. The others are solo races on one deal, where luck counts for less."""
_QUICK_PARTS = AStar(), SparesByPayout(), Tours({"kept_tours": 16, "kept_winners": 6, "styles": []})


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


def train_neural(config: TrainingConfig, runner: SelfPlayRunner) -> NeuralWeights:
    *_, (_, weights) = generations(config, runner)
    return weights


def generations(config: TrainingConfig, runner: SelfPlayRunner) -> Iterator[tuple[int, NeuralWeights]]:
    """Yields the games played so far, counting each seat's, and the weights after each generation."""
    weights, contests = untrained(config.seed), batches(range(math.ceil(config.games / RIVALS)), _CONTESTS_A_BOARD)
    size = max(math.ceil(len(contests) / _MAX_GENERATIONS), min(len(contests), 3))
    for number, boards in enumerate(schedule := batches(range(len(contests)), size), 1):
        jobs = [partial(_play_contests, config, weights, index, contests[index]) for index in boards]
        played = runner.run(f"generation {number} of {len(schedule)}", jobs, list[Answer], weights)
        weights = runner.step(f"fit {number}", partial(fit, weights, list(chain(*played))), NeuralWeights)
        yield RIVALS * contests[boards[-1]].stop, weights


def _play_contests(config: TrainingConfig, weights: NeuralWeights, index: int, contests: range) -> list[Answer]:
    board = config.board(index)
    return [answer for contest in contests for answer in examples(_contest(board, weights, config.seed, contest))]


def _contest(board: Board, weights: NeuralWeights, seed: int, number: int) -> list[History]:
    rng = random_stream(seed, "neural", number)
    bots = [(*_QUICK_PARTS, WithWeights(weights, 1.0, rng.getrandbits(64))) for _ in range(RIVALS)]
    deal = rng.getrandbits(64)
    if (number + 1) % _TABLE_EVERY == 0 or seats_for(board, 1) > 1:
        return [_history(each, each.won) for each in play_table(board, RIVALS, deal, bots.__getitem__)]
    # As at a table, the first to the goal wins, and of several the richest.
    solos = [play_table(board, 1, deal, [parts].__getitem__)[0] for parts in bots]
    best = min(solos, key=lambda each: (not each.won, each.turns, -each.cash))
    return [_history(each, each is best and each.won) for each in solos]


def _history(episode: Episode, won: bool) -> History:
    assert isinstance(episode.chooser, StrategyLayer)
    return episode.chooser.history(episode.turns if episode.goal_met else None, won)
