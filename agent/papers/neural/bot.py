"""The part `neural`, and the bot of that name."""

from functools import cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from agent.bots.stock import Plain
from agent.models.store import weights_path
from agent.papers.neural.chooser import NeuralChooser
from agent.papers.neural.weights import INPUTS, NeuralWeights, Question, read_weights
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot


class NeuralStrategy(Part, frozen=True):
    """Decides by small networks when and how to upgrade, how much track to lay ahead, and towards which major."""

    seam = "chooser"
    layer = True
    weights: Path | None = None
    """None for the learned weights. With a `service`, this file keeps the last download."""
    decides: tuple[Question, ...] = tuple(INPUTS)
    temperature: Annotated[float, Meta(ge=0, le=100)] = 0.0
    service: str = ""
    """The address of a weights service, to be asked once before the first game."""
    user: str = ""
    ca: Path | None = None

    def __post_init__(self) -> None:
        if self.service and not (self.user and self.weights):
            raise ValueError("service needs a user, and a weights file to keep the download in")
        if "major" in self.decides and "invest" not in self.decides:
            raise ValueError("major needs invest, which pays for the line to it")

    def warm_up(self) -> None:
        self._loaded()

    def fit(self, assembly: Assembly) -> None:
        seed = assembly.rng.getrandbits(64)
        assembly.chooser = NeuralChooser(assembly.chooser, self.decides, self._loaded(), self.temperature, seed)

    def _loaded(self) -> NeuralWeights:
        if self.weights and (not self.service or _download(self.service, self.user, self.ca, self.weights)):
            return _read(self.weights)
        return _read(weights_path("neural"))


_read = cache(read_weights)


@cache
def _download(service: str, user: str, authority: Path | None, path: Path) -> bool:
    """Returns whether there are weights in `path` now."""
    from agent.papers.neural.service.fetch import fetch_before_play

    fetch_before_play(service, user, authority, path)
    return path.exists()


class Neural(PlanningBot):
    """Makes its long-term decisions by networks that learned from winners."""

    parts = (*Plain.parts, NeuralStrategy())
