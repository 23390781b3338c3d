"""A network with one hidden layer, as arrays."""

from typing import NamedTuple

import numpy as np

from agent.papers.neural.weights import Layers
from crayonrails.graph.arrays import Floats

_DECIMALS = 4


class Perceptron(NamedTuple):
    hidden: Floats
    biases: Floats
    output: Floats
    offset: Floats
    """One number."""

    @classmethod
    def of(cls, layers: Layers) -> "Perceptron":
        return cls(*map(np.array, (layers.hidden, layers.biases, layers.output, [layers.offset])))

    def as_layers(self, inputs: tuple[str, ...]) -> Layers:
        hidden, biases, output, offset = (array.round(_DECIMALS).tolist() for array in self)
        return Layers(inputs, hidden, biases, output, offset[0])

    def activations(self, rows: Floats) -> Floats:
        signal: Floats = np.tanh(rows @ self.hidden + self.biases)
        return signal

    def scores(self, rows: Floats) -> Floats:
        scores: Floats = self.activations(rows) @ self.output + self.offset
        return scores

    def gradient(self, rows: Floats, errors: Floats) -> "Perceptron":
        """Back-propagation: from a loss's slope by each row's score, its slope by each weight."""
        signal = self.activations(rows)
        blame = errors[:, None] * self.output * (1 - signal**2)
        return Perceptron(rows.T @ blame, blame.sum(axis=0), errors @ signal, errors.sum(keepdims=True))

    def flat(self) -> Floats:
        return np.concatenate([array.ravel() for array in self])

    def refilled(self, flat: Floats) -> "Perceptron":
        pieces = np.split(flat, np.cumsum([array.size for array in self])[:-1])
        return Perceptron(*(piece.reshape(array.shape) for piece, array in zip(pieces, self, strict=True)))
