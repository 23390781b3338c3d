"""The learned value function: a small neural network from `FEATURES` to the turns that are still needed to win."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from agent.core.features import FEATURES
from crayonrails.graph.arrays import Floats, Longs
from crayonrails.graph.jit import kernel

_RANGE_MARGIN = 0.15


class DenseLayer(Struct, frozen=True, forbid_unknown_fields=True):
    weights: list[list[float]]
    """A row for each input, and a column for each output."""
    biases: list[float]


class ValueWeights(Struct, frozen=True, forbid_unknown_fields=True):
    """The weights file. Each feature is clipped to between `lows` and `highs`, the range that was seen in training."""

    features: tuple[str, ...]
    lows: list[float]
    highs: list[float]
    layers: list[DenseLayer]
    direct: list[float]
    """A linear term beside the network. It is not clipped, so a more distant goal always counts for more turns."""

    def __post_init__(self) -> None:
        if unknown := set(self.features) - set(FEATURES):
            raise ValueError(f"this release has no feature {min(unknown)!r:.80}; train the weights again")
        widths = [len(self.features), *(len(layer.biases) for layer in self.layers)]
        fits = all(
            len(layer.weights) == inputs and {len(row) for row in layer.weights} == {len(layer.biases)}
            for inputs, layer in zip(widths, self.layers, strict=False)
        )
        if (
            not fits
            or not self.layers
            or not self.features
            or widths[-1] != 1
            or {len(self.lows), len(self.highs), len(self.direct)} != {widths[0]}
        ):
            raise ValueError("the sizes of the layers do not fit together")


class ValueArrays(NamedTuple):
    """The network for this release's features. Networks of any shape have the same type, and so the same kernel."""

    lows: Floats
    highs: Floats
    direct: Floats
    widths: Longs
    """The number of inputs, and then of each layer's units."""
    parameters: Floats
    """For each layer in turn, its biases and then its weights from each input."""


@kernel
def turns_left(value: ValueArrays, features: Floats) -> Floats:
    """The estimate for each row of `features`."""
    widths = value.widths
    inputs, sums, turns = np.empty(widths.max()), np.empty(widths.max()), np.zeros(len(features))
    for row in range(len(features)):
        for column in range(widths[0]):
            inputs[column] = min(max(features[row, column], value.lows[column]), value.highs[column])
            turns[row] += features[row, column] * value.direct[column]
        start = 0
        for layer in range(1, len(widths)):
            units = widths[layer]
            for unit in range(units):
                sums[unit] = value.parameters[start + unit]
            for column in range(widths[layer - 1]):
                start += units
                weights, signal = value.parameters[start : start + units], inputs[column]
                for unit in range(units):
                    sums[unit] += signal * weights[unit]
            start += units
            for unit in range(units):
                inputs[unit] = 1 - 2 / (np.exp(2 * sums[unit]) + 1)  # This is tanh, and faster than the library's.
        turns[row] += sums[0]
    return turns


class ValueNetwork:
    def __init__(self, weights: ValueWeights) -> None:
        # This maps the file's features on to this release's. A feature that the file lacks gets no weight.
        selection = (np.array(weights.features)[:, None] == FEATURES).astype(float)
        lows, highs, direct = np.array([weights.lows, weights.highs, weights.direct]) @ selection
        layers = [np.array([layer.biases, *layer.weights], float) for layer in weights.layers]
        layers[0] = np.vstack((layers[0][0], selection.T @ layers[0][1:]))
        widths = np.array([len(FEATURES), *(layer.shape[1] for layer in layers)], np.int64)
        self.arrays = ValueArrays(lows, highs, direct, widths, np.concatenate(layers, axis=None))

    def has_seen(self, leading: Floats) -> bool:
        """Whether these values of the first few features lie within the range of training, or close to it."""
        lows, highs = self.arrays.lows[: len(leading)], self.arrays.highs[: len(leading)]
        return bool(((leading >= lows * (1 - _RANGE_MARGIN)) & (leading <= highs * (1 + _RANGE_MARGIN))).all())

    def turns_left(self, features: Floats) -> Floats:
        return turns_left(self.arrays, features)
