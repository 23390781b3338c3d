"""Trains `neural` by self-play: in each generation the networks explore, and then imitate whoever did best."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np
from scipy.optimize import minimize

from agent.bots.stock import Plain
from agent.papers.neural.chooser import Answer, History, NeuralChooser, StrategyLayer
from agent.papers.neural.weights import (
    INPUTS,
    PHASES,
    NetworkWeights,
    NeuralWeights,
    Perceptron,
    Phase,
    Question,
    untrained,
)
from agent.parts.choosers import Tours
from agent.parts.knowledge import SparesByPayout
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.parts.routers import AStar
from agent.training.boards import TrainingConfig, seats_for
from agent.training.self_play import Episode, SelfPlayRunner, batches, play_table
from crayonrails import Board
from crayonrails.graph.arrays import Floats
from crayonrails.referee.deck import random_stream

RIVALS = 4
_CONTESTS_A_BOARD = 10
_MAX_GENERATIONS = 12
_TABLE_EVERY = 10
"""Every tenth contest is a game at one table. The others are solo races on one deal, where luck counts for less."""
_QUICK_PARTS = AStar(), SparesByPayout(), Tours({"kept_tours": 16, "kept_winners": 6, "styles": []})
DEFAULT_THRESHOLD = 1e-3
_L2_PULL = 2.0
"""The weight of an L2 penalty towards the previous weights, which stand for all the earlier examples."""
_MAX_STEPS = 500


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


def examples(rivals: Sequence[History]) -> list[Answer]:
    """Returns all of a winner's answers, and a loser's in a phase that it finished sooner than everyone else."""
    winners = [history for history in rivals if history.won]
    chosen = [answer for history in winners for answer in history.answers]
    for phase in PHASES:
        to_beat = min((history.turns.get(phase, 0) for history in winners), default=0)
        quickest = min(rivals, key=lambda history: history.turns.get(phase, to_beat))
        if quickest.turns.get(phase, to_beat) < to_beat:
            chosen += [answer for answer in quickest.answers if answer.phase == phase]
    return chosen


def fit(weights: NeuralWeights, answers: Sequence[Answer], threshold: float = DEFAULT_THRESHOLD) -> NeuralWeights:
    """Each network has its own thread, and stops when no component of its mean gradient is above `threshold`."""

    def fitted(phase: Phase, question: Question) -> NetworkWeights:
        own = [answer for answer in answers if (answer.phase, answer.offer.question) == (phase, question)]
        layers = weights.networks[phase][question]
        return _descend(Perceptron.of(layers), own, threshold).as_weights(layers.inputs) if own else layers

    with ThreadPoolExecutor(len(PHASES) * len(INPUTS)) as threads:
        jobs = {phase: {question: threads.submit(fitted, phase, question) for question in INPUTS} for phase in PHASES}
    return NeuralWeights(1, {phase: {name: job.result() for name, job in each.items()} for phase, each in jobs.items()})


class CrossEntropy:
    """The loss of the options taken, under a softmax over the scores of each question's options."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._declines = float(answers[0].offer.may_decline)
        self._rows = np.concatenate([answer.offer.rows for answer in answers])
        self._counts = np.array([len(answer.offer.rows) for answer in answers])
        self._starts = self._counts.cumsum() - self._counts
        row_taken = np.array([answer.taken for answer in answers]) - int(self._declines)
        self._taken = np.zeros(len(self._rows))
        self._taken[(self._starts + row_taken)[row_taken >= 0]] = 1

    def __call__(self, network: Perceptron) -> tuple[float, Floats]:
        """Returns the total loss, and its gradient by the flattened weights."""
        scores = network.scores(self._rows)
        totals = np.logaddexp.reduceat(scores, self._starts)
        if self._declines:
            totals = np.logaddexp(totals, 0.0)
        errors = np.exp(scores - totals.repeat(self._counts)) - self._taken
        return float(totals.sum() - scores @ self._taken), network.gradient(self._rows, errors).flat()


def _descend(network: Perceptron, answers: Sequence[Answer], threshold: float) -> Perceptron:
    start, loss = network.flat(), CrossEntropy(answers)

    def objective(flat: Floats) -> tuple[float, Floats]:
        total, gradient = loss(network.unflatten(flat))
        drift = flat - start
        return float(total + _L2_PULL / 2 * drift @ drift) / len(answers), (gradient + _L2_PULL * drift) / len(answers)

    options = {"gtol": threshold, "ftol": 0, "maxiter": _MAX_STEPS}
    return network.unflatten(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)
