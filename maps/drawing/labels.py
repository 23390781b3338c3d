"""Chooses a board's labels, and places each clear of the others and of the cities."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from crayonrails.board import Board
from crayonrails.boardfile import City
from maps.drawing import outlines, symbols
from maps.drawing.canvas import container, element, pixel
from maps.plane import ROW_HEIGHT, Point

_LINE_HEIGHT = 1.08
_CELL = 100  # pixels
# A label reads best below or above its symbol, even off centre. The sides and the corners are tried after those.
_DIRECTIONS = (*product((0, 0.3, -0.3, 0.6, -0.6), (1, -1)), (1, 0), (-1, 0), *product((1, -1), repeat=2))
_GAPS = 1.5, 7, 14
_RANK = {"major": 0, "medium": 1, "small": 2}
_SQUEEZED = 0.75
# The largest scale of lettering at which each of these is still labelled.
_GOODS_UP_TO, _RIVERS_UP_TO, _TOWNS_UP_TO = 1.2, 1.6, 3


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


def label_board(board: Board, frame: Box, scale: float = 1) -> str:
    """A large `scale` is for a zoomed-out picture. It leaves out minor labels and any that do not fit."""
    labels, is_complete = _Layout(frame), scale <= _GOODS_UP_TO
    cities = [city for city in board.file.cities if city.size == "major" or scale <= _TOWNS_UP_TO]
    boxes = {city: _box_of(board, city) for city in sorted(cities, key=lambda city: _RANK[city.size])}
    for box in boxes.values():
        labels.reserve(box)
    straits = (edge for water in board.file.crossings if water.kind != "river" for edge in water.edges)
    for point in (*map(pixel, board.ferry_links), *map(outlines.middle, (*straits, *board.ferries))):
        if is_complete:
            labels.reserve(Box.around(point, 5, 5))
    for city, box in boxes.items():
        name = Text(city.name, scale * (15 if city.size == "major" else 12), symbols.INK, "bold")
        goods = [Text(good, scale * 10.5, symbols.GOODS) for good in city.goods if is_complete]
        if not labels.add([name, *goods], [box], optional=not is_complete):
            labels.add([name._replace(size=_SQUEEZED * name.size)], [box], optional=True)
    for ferry in board.file.ferries if scale <= _TOWNS_UP_TO else ():
        cost = Text(str(ferry.cost), scale * 12, symbols.FERRY, "bold")
        labels.add([cost], [Box.around(outlines.middle(ferry.ends), 5, 5)], optional=not is_complete)
    for crossing in board.file.crossings:
        if crossing.kind == "river" and scale <= _RIVERS_UP_TO:
            name = Text(crossing.name, scale * 11, symbols.WATER_NAME, style="italic")
            lower_half = crossing.edges[len(crossing.edges) // 2 :]
            labels.add([name], (Box.around(outlines.middle(edge), 2, 2) for edge in lower_half[:8]), optional=True)
    return labels.markup(halo=3 * scale)


def _box_of(board: Board, city: City) -> Box:
    radius = symbols.city_radius(city.size, board.rules.major_city_radius)
    return Box.around(pixel(city.at), radius, radius * (ROW_HEIGHT if city.size == "major" else 1))


class _Layout:
    """Places labels greedily inside `frame`, in the order that they are added."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._taken: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        self._placed: list[tuple[Box, Sequence[Text]]] = []

    def reserve(self, box: Box) -> None:
        for cell in _cells(box):
            self._taken[cell].append(box)

    def add(self, lines: Sequence[Text], anchors: Iterable[Box], *, optional: bool = False) -> bool:
        """Puts `lines` beside an anchor and returns whether it did. An `optional` label needs a clear place."""
        candidates = [box for anchor in anchors for box in _places(lines, anchor)]
        box = next((box for box in candidates if not self._overlap(box)), None)
        if box is None and not optional:
            box = min(candidates, key=self._overlap)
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
        return container("g", *texts, id="labels", stroke=symbols.LAND, stroke_width=halo, paint_order="stroke")

    def _overlap(self, box: Box) -> float:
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
