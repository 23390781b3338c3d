"""Fits each network to its lessons: the options taken should be the likeliest."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.optimize import minimize

from agent.papers.neural.dataset import Choice
from agent.papers.neural.network import Perceptron
from agent.papers.neural.offers import INPUTS, MAY_DECLINE, Question
from agent.papers.neural.phases import PHASES, Phase
from agent.papers.neural.weights import Layers, NeuralWeights
from crayonrails.graph.arrays import Floats

USUAL_THRESHOLD = 1e-3
_LOYALTY = 2.0
"""The pull towards the weights so far, which stand for all that was learned before."""
_MOST_STEPS = 500


def fit(weights: NeuralWeights, choices: Sequence[Choice], threshold: float = USUAL_THRESHOLD) -> NeuralWeights:
    """Each network has its own thread, and stops when no slope of its mean loss is above `threshold`."""

    def fitted(phase: Phase, question: Question) -> Layers:
        own = [choice for choice in choices if (choice.phase, choice.offer.question) == (phase, question)]
        layers = weights.networks[phase][question]
        return _descend(Perceptron.of(layers), own, threshold).as_layers(layers.inputs) if own else layers

    with ThreadPoolExecutor(len(PHASES) * len(INPUTS)) as threads:
        jobs = {phase: {question: threads.submit(fitted, phase, question) for question in INPUTS} for phase in PHASES}
    return NeuralWeights(1, {phase: {name: job.result() for name, job in each.items()} for phase, each in jobs.items()})


class Loss:
    """The cross-entropy of the options taken, under a softmax of the scores of each choice's options."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        self._declines = float(choices[0].offer.question in MAY_DECLINE)
        self._rows = np.concatenate([choice.offer.rows for choice in choices])
        self._counts = np.array([len(choice.offer.rows) for choice in choices])
        self._starts = self._counts.cumsum() - self._counts
        row_taken = np.array([choice.taken for choice in choices]) - int(self._declines)
        self._taken = np.zeros(len(self._rows))
        self._taken[(self._starts + row_taken)[row_taken >= 0]] = 1

    def __call__(self, network: Perceptron) -> tuple[float, Floats]:
        """The sum over the choices, and its slope by each weight."""
        scores = network.scores(self._rows)
        totals = np.logaddexp.reduceat(scores, self._starts)
        if self._declines:
            totals = np.logaddexp(totals, 0.0)
        errors = np.exp(scores - totals.repeat(self._counts)) - self._taken
        return float(totals.sum() - scores @ self._taken), network.gradient(self._rows, errors).flat()


def _descend(network: Perceptron, choices: Sequence[Choice], threshold: float) -> Perceptron:
    start, loss = network.flat(), Loss(choices)

    def objective(flat: Floats) -> tuple[float, Floats]:
        total, slope = loss(network.refilled(flat))
        drift = flat - start
        return float(total + _LOYALTY / 2 * drift @ drift) / len(choices), (slope + _LOYALTY * drift) / len(choices)

    options = {"gtol": threshold, "ftol": 0, "maxiter": _MOST_STEPS}
    return network.refilled(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)
