"""The learned value function: a small neural network from `FEATURES` to the turns that are still needed to win."""

import numpy as np
from msgspec import Struct

from agent.core.features import FEATURES
from crayonrails.graph.arrays import Floats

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


class ValueNetwork:
    def __init__(self, weights: ValueWeights) -> None:
        # This maps the file's features on to this release's. A feature that the file lacks gets no weight.
        selection = (np.array(weights.features)[:, None] == FEATURES).astype(float)
        self._lows, self._highs, self._direct = np.array([weights.lows, weights.highs, weights.direct]) @ selection
        (first, biases), *rest = ((np.array(layer.weights), np.array(layer.biases)) for layer in weights.layers)
        self._layers = [(selection.T @ first, biases), *rest]

    def has_seen(self, leading: Floats) -> bool:
        """Whether these values of the first few features lie within the range of training, or close to it."""
        lows, highs = self._lows[: len(leading)], self._highs[: len(leading)]
        return bool(((leading >= lows * (1 - _RANGE_MARGIN)) & (leading <= highs * (1 + _RANGE_MARGIN))).all())

    def turns_left(self, features: Floats) -> Floats:
        """The estimate for each row of `features`."""
        activations = np.minimum(np.maximum(features, self._lows), self._highs)
        for weights, biases in self._layers[:-1]:
            activations = np.tanh(activations @ weights + biases)
        weights, biases = self._layers[-1]
        turns: Floats = activations @ weights[:, 0] + biases + features @ self._direct
        return turns
