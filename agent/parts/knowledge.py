"""The knowledge that the stock planners use beyond the formula."""

from functools import cache, partial
from pathlib import Path

from agent.core.value import ValueNetwork, ValueWeights
from agent.models.store import weights_path
from agent.parts.part import Assembly, Part
from agent.tours.settings import VALUE_SETTINGS
from agent.tours.spare_loads import SpareLoads, SpareLoadsByPlace
from agent.tours.value_scorer import ValueScorer, is_in_training_range
from crayonrails.system.files import read_json


class LearnedValue(Part, frozen=True):
    """Scores tours in turns, by the first value that was trained on such boards. Failing that, by the formula."""

    seam = "knowledge"

    def warm_up(self) -> None:
        _values()

    def fit(self, assembly: Assembly) -> None:
        if value := next((value for value in _values() if is_in_training_range(value, assembly.graph)), None):
            assembly.make_scorer, assembly.value = partial(ValueScorer, value), value
            assembly.settings = VALUE_SETTINGS


def _values() -> list[ValueNetwork]:
    return [_value(weights_path(name)) for name in ("value", "broad-value")]


@cache
def _value(path: Path) -> ValueNetwork:
    return ValueNetwork(read_json(path, ValueWeights))


class SparesByPayout(Part, frozen=True):
    """Fills spare room with the goods that the board's cards pay most for."""

    seam = "knowledge"

    def fit(self, assembly: Assembly) -> None:
        assembly.spare_loads = SpareLoads(assembly.board)


class SparesByPlace(Part, frozen=True):
    """Fills spare room with the goods that save most where the next card will be drawn."""

    seam = "knowledge"

    def fit(self, assembly: Assembly) -> None:
        assembly.spare_loads = SpareLoadsByPlace(assembly.graph)
