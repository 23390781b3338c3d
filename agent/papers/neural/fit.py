"""Fits each network to its examples by maximum likelihood."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.optimize import minimize

from agent.papers.neural.dataset import Answer
from agent.papers.neural.phases import PHASES, Phase
from agent.papers.neural.weights import INPUTS, MAY_DECLINE, NetworkWeights, NeuralWeights, Perceptron, Question
from crayonrails.graph.arrays import Floats

DEFAULT_THRESHOLD = 1e-3
_L2_PULL = 2.0
"""The weight of an L2 penalty towards the previous weights, which stand for all the earlier examples."""
_MAX_STEPS = 500


def fit(weights: NeuralWeights, answers: Sequence[Answer], threshold: float = DEFAULT_THRESHOLD) -> NeuralWeights:
    """Each network has its own thread, and stops when no component of its mean gradient is above `threshold`."""

    def fitted(phase: Phase, question: Question) -> NetworkWeights:
        own = [answer for answer in answers if (answer.phase, answer.offer.question) == (phase, question)]
        layers = weights.networks[phase][question]
        return _descend(Perceptron.of(layers), own, threshold).as_layers(layers.inputs) if own else layers

    with ThreadPoolExecutor(len(PHASES) * len(INPUTS)) as threads:
        jobs = {phase: {question: threads.submit(fitted, phase, question) for question in INPUTS} for phase in PHASES}
    return NeuralWeights(1, {phase: {name: job.result() for name, job in each.items()} for phase, each in jobs.items()})


class CrossEntropy:
    """The loss of the options taken, under a softmax over the scores of each question's options."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._declines = float(answers[0].offer.question in MAY_DECLINE)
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
