"""The weights file (format 1): plain arrays in JSON, one network for each phase and question."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from agent.papers.neural.offers import INPUTS, Question
from agent.papers.neural.phases import PHASES, Phase
from agent.papers.neural.service.learner import MAX_WEIGHTS_BYTES
from crayonrails.system.files import read_json

HIDDEN = 4

_Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Layers(Struct, frozen=True, forbid_unknown_fields=True):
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
    networks: dict[Phase, dict[Question, Layers]]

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
    """They score all options alike, so the bot chooses at random."""
    rng = np.random.default_rng(seed % 2**64)

    def layers(inputs: tuple[str, ...]) -> Layers:
        hidden = rng.normal(0, len(inputs) ** -0.5, (len(inputs), HIDDEN)).round(4).tolist()
        return Layers(inputs, hidden, [0.0] * HIDDEN, [0.0] * HIDDEN, 0.0)

    return NeuralWeights(1, {phase: {name: layers(inputs) for name, inputs in INPUTS.items()} for phase in PHASES})
