"""Finds each label a place clear of the other labels and of the cities."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from maps.drawing.canvas import container, element
from maps.drawing.symbols import LAND
from maps.plane import Point

_LINE_HEIGHT = 1.08
_CELL = 100  # pixels
# Below and above first, where a label is most plainly its symbol's, even off centre; then beside, then at the corners.
_DIRECTIONS = (*product((0, 0.3, -0.3, 0.6, -0.6), (1, -1)), (1, 0), (-1, 0), *product((1, -1), repeat=2))
_GAPS = 1.5, 7, 14


class Text(NamedTuple):
    words: str
    size: float
    colour: str
    weight: str = "normal"
    style: str = "normal"

    @property
    def width(self) -> float:
        """A generous guess, since the viewer chooses the font."""
        wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw" for letter in self.words)
        return self.size * ((0.58 if self.weight == "bold" else 0.52) * len(self.words) + 0.45 * wide)

    def markup(self, x: float, baseline: float, anchor: str = "middle") -> str:
        font = {"font_size": f"{self.size:.3g}", "font_weight": self.weight, "font_style": self.style}
        return element("text", self.words, x=x, y=baseline, text_anchor=anchor, fill=self.colour, **font)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, half_width: float, half_height: float) -> "Box":
        return cls(centre[0] - half_width, centre[1] - half_height, centre[0] + half_width, centre[1] + half_height)

    def overlap(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)


class Labels:
    """Labels are placed first come, first served, inside `frame`."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._taken: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        self._placed: list[tuple[Box, Sequence[Text]]] = []

    def reserve(self, box: Box) -> None:
        for cell in _cells(box):
            self._taken[cell].append(box)

    def add(self, lines: Sequence[Text], symbols: Iterable[Box], *, optional: bool = False) -> bool:
        """Puts `lines` beside one of `symbols`. With no clear place it takes the best, or none if `optional`.

        Returns whether it found a place.
        """
        candidates = [box for symbol in symbols for box in _places(lines, symbol)]
        box = next((box for box in candidates if not self._clash(box)), None)
        if box is None and not optional:
            box = min(candidates, key=self._clash)
        if box is not None:
            self.reserve(box)
            self._placed.append((box, lines))
        return box is not None

    def markup(self, halo: float) -> str:
        texts = []
        for box, lines in self._placed:
            top = box.top
            for text in lines:
                texts.append(text.markup((box.left + box.right) / 2, top + 0.85 * text.size))
                top += _LINE_HEIGHT * text.size
        return container("g", *texts, id="labels", stroke=LAND, stroke_width=halo, paint_order="stroke")

    def _clash(self, box: Box) -> float:
        near = dict.fromkeys(other for cell in _cells(box) for other in self._taken.get(cell, ()))
        return box.overlap(box) - box.overlap(self._frame) + sum(map(box.overlap, near))


def _places(lines: Sequence[Text], symbol: Box) -> Iterator[Box]:
    half_width = max(text.width for text in lines) / 2
    half_height = _LINE_HEIGHT * sum(text.size for text in lines) / 2
    x, y = (symbol.left + symbol.right) / 2, (symbol.top + symbol.bottom) / 2
    for gap, (dx, dy) in product(_GAPS, _DIRECTIONS):
        centre = x + dx * (symbol.right - x + gap + half_width), y + dy * (symbol.bottom - y + gap + half_height)
        yield Box.around(centre, half_width, half_height)


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = (math.floor(side / _CELL) for side in box)
    return product(range(left, right + 1), range(top, bottom + 1))
