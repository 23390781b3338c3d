"""A board's picture in separate layers, for the page."""

from collections.abc import Iterator
from functools import lru_cache

from crayonrails.board import Board
from crayonrails.boardfile import Flood, InlandStrike
from crayonrails.frames import Lettering, Picture
from maps.drawing import outlines, symbols
from maps.drawing.canvas import MARGIN, STEP, pixel
from maps.drawing.labels import label_board
from maps.drawing.picture import draw_ground, frame_of, legend_entries

_MAX_AREA_BYTES = 4 * 2**20
"""A thousand event cards may each cover the board. Areas past this limit are not drawn."""

_LETTER_SCALES = {1.6: 0.7, 1.15: 0.9, 0.88: 1.1, 0.7: 1.3, 0.56: 1.55, 0.42: 1.75, 0.34: 2.2, 0.26: 2.8, 0.14: 5, 0: 9}
"""Maps a minimum zoom to a scale. Letters grow as the page zooms out, so that they stay legible."""


@lru_cache(maxsize=8)
def draw_layers(board: Board) -> Picture:
    frame = frame_of(board)
    letterings = [Lettering(zoom, label_board(board, frame, scale)) for zoom, scale in _LETTER_SCALES.items()]
    areas = list(_areas(board))
    ground = "\n".join(draw_ground(board, frame))
    towns = "".join(symbols.city(city.size, pixel(city.at)) for city in board.file.cities if city.size != "major")
    return Picture(frame.right, frame.bottom, MARGIN, STEP, ground, towns, letterings, legend_entries(board), areas)


def _areas(board: Board) -> Iterator[str]:
    room, land = _MAX_AREA_BYTES, board.terrain.keys()
    for index, card in enumerate(board.file.events):
        area = board.event_areas.get(index, frozenset())
        if room <= 0:
            path = ""
        elif isinstance(card, Flood):
            path = outlines.waterway(board.crossing_edges[card.river], land)
        else:
            path = outlines.shores(land - area if isinstance(card, InlandStrike) else area)
        room -= len(path)
        yield path
