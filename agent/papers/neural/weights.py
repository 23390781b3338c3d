"""The networks, one for each phase and question, and their weights file (format 1)."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Meta, Struct

from crayonrails.graph.arrays import Floats
from crayonrails.system.files import read_json

Phase = Literal["early", "middle", "late"]
PHASES: tuple[Phase, ...] = get_args(Phase)
Question = Literal["upgrade", "invest", "major"]
INPUTS: dict[Question, tuple[str, ...]] = {
    "upgrade": ("faster", "roomier", "upgraded", "delay", "cash", "reserve", "progress"),
    "invest": ("amount", "for_the_tour", "upgraded", "cash", "progress", "joining", "pressure", "crowding"),
    "major": ("price", "detour", "coverage", "in_hand", "rivals"),
}
MAX_WEIGHTS_BYTES = 2**20
_HIDDEN = 4
_DECIMALS = 4

_Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]


class NetworkWeights(Struct, frozen=True, forbid_unknown_fields=True):
    """An option's score is `tanh(inputs @ hidden + biases) @ output + offset`."""

    inputs: tuple[str, ...]
    hidden: list[list[_Weight]]
    biases: Annotated[list[_Weight], Meta(min_length=1, max_length=64)]
    output: list[_Weight]
    offset: _Weight

    def __post_init__(self) -> None:
        widths = {len(self.biases), len(self.output), *map(len, self.hidden)}
        if len(self.hidden) != len(self.inputs) or len(widths) > 1:
            raise ValueError("the sizes of the layers do not fit together")


class NeuralWeights(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    networks: dict[Phase, dict[Question, NetworkWeights]]

    def __post_init__(self) -> None:
        for phase in PHASES:
            for question, inputs in INPUTS.items():
                if question not in self.networks.get(phase, {}):
                    raise ValueError(f"networks.{phase}.{question} is missing")
                if self.networks[phase][question].inputs != inputs:
                    raise ValueError(f"networks.{phase}.{question} was trained on other inputs; train it again")


def read_weights(path: Path) -> NeuralWeights:
    return read_json(path, NeuralWeights, MAX_WEIGHTS_BYTES)


def untrained(seed: int) -> NeuralWeights:
    """Returns weights that score all options alike, so that the bot chooses at random."""
    rng = np.random.default_rng(seed % 2**64)

    def layers(inputs: tuple[str, ...]) -> NetworkWeights:
        hidden = rng.normal(0, len(inputs) ** -0.5, (len(inputs), _HIDDEN)).round(_DECIMALS).tolist()
        return NetworkWeights(inputs, hidden, [0.0] * _HIDDEN, [0.0] * _HIDDEN, 0.0)

    return NeuralWeights(1, {phase: {name: layers(inputs) for name, inputs in INPUTS.items()} for phase in PHASES})


class Perceptron(NamedTuple):
    """A network with one hidden layer, as arrays."""

    hidden: Floats
    biases: Floats
    output: Floats
    offset: Floats

    @classmethod
    def of(cls, layers: NetworkWeights) -> "Perceptron":
        return cls(*map(np.array, (layers.hidden, layers.biases, layers.output, [layers.offset])))

    def as_weights(self, inputs: tuple[str, ...]) -> NetworkWeights:
        hidden, biases, output, offset = (array.round(_DECIMALS).tolist() for array in self)
        return NetworkWeights(inputs, hidden, biases, output, offset[0])

    def scores(self, rows: Floats) -> Floats:
        scores: Floats = np.tanh(rows @ self.hidden + self.biases) @ self.output + self.offset
        return scores

    def gradient(self, rows: Floats, errors: Floats) -> "Perceptron":
        """Back-propagates a loss's derivative by each row's score, to give its derivative by each weight."""
        activations = np.tanh(rows @ self.hidden + self.biases)
        delta = errors[:, None] * self.output * (1 - activations**2)
        return Perceptron(rows.T @ delta, delta.sum(axis=0), errors @ activations, errors.sum(keepdims=True))

    def flat(self) -> Floats:
        return np.concatenate([array.ravel() for array in self])

    def unflatten(self, flat: Floats) -> "Perceptron":
        pieces = np.split(flat, np.cumsum([array.size for array in self])[:-1])
        return Perceptron(*(piece.reshape(array.shape) for piece, array in zip(pieces, self, strict=True)))
