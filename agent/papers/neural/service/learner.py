"""What the weights service asks of the package that owns the networks: the service `weights-learner`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from crayonrails.plugins import SERVICES

MAX_WEIGHTS_BYTES = 2**20


class Trial(Struct, frozen=True):
    """A paired test of new weights against the current ones."""

    seed: int
    deals: int
    turns_saved: float
    p_value: float
    won: bool


class Learner(Protocol):
    """Weights are passed as the text of their file."""

    def first_weights(self) -> str: ...

    def check(self, weights: str) -> None:
        """Raises `BadInput` unless a bot can play with them."""

    def retrain(self, weights: str, logs: Sequence[Path], refinements: int) -> str:
        """Each of the `refinements` lowers the threshold at which the fit stops."""

    def trial(self, candidate: str, current: str, deals: int, seed: int) -> Trial: ...


def installed_learner() -> Learner:
    learner: Learner = SERVICES.load("weights-learner")()
    return learner
