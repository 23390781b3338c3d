"""Puts a board's picture together."""

from collections import defaultdict
from collections.abc import Iterator

from crayonrails.board import Board
from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN
from crayonrails.hexgrid import Milepost
from maps.areas import regions
from maps.drawing import outlines, symbols
from maps.drawing.canvas import MARGIN, STEP, container, element, line, pixel
from maps.drawing.labels import Box
from maps.drawing.legend import draw_legend
from maps.drawing.lettering import label_board
from maps.plane import Point

_LEAST_WIDTH = 360
# Enough to carry the land out of the frame.
_ROWS_BEYOND = 3
_BLOCK = 12


def draw_board(board: Board, overlay: str = "") -> str:
    """The board as an SVG document.

    `overlay` is SVG markup, such as track, to go over the mileposts and under the labels. It is not escaped.
    `canvas.pixel` gives its coordinates.
    """
    frame = frame_of(board)
    legend, legend_height = draw_legend(board, frame.bottom, frame.right)
    width, height = round(frame.right), round(frame.bottom + legend_height)
    document = container(
        "svg",
        element("title", board.name),
        *draw_ground(board, frame),
        container("g", overlay, id="overlay"),
        label_board(board, frame),
        legend,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family="Helvetica, Arial, sans-serif",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return document + "\n"


def frame_of(board: Board) -> Box:
    right, bottom = (max(axis) + MARGIN for axis in zip(*map(pixel, board.terrain), strict=True))
    return Box(0, 0, max(right, _LEAST_WIDTH), bottom)


def draw_ground(board: Board, frame: Box) -> Iterator[str]:
    """All but the labels and the legend."""
    land = _drawn_land(board)
    shores = outlines.shores(land)
    yield element("rect", width=frame.right, height=frame.bottom, fill=symbols.SEA)
    yield line(shores, symbols.SHALLOWS, 0.6 * STEP)
    yield element("path", d=shores, fill=symbols.LAND, fill_rule="evenodd", stroke=symbols.WATER, stroke_width=1.2)
    for marks, colour in (((MOUNTAIN, ALPINE), symbols.UPLAND), ((ALPINE,), symbols.HIGHLAND)):
        for region in sorted(regions(at for at, mark in board.terrain.items() if mark in marks), key=min):
            yield element("path", d=outlines.shores(region), fill=colour, fill_rule="evenodd")
    for crossing in board.file.crossings:
        yield symbols.water(crossing.kind, outlines.waterway(crossing.edges, land))
    yield symbols.barrier(outlines.walls(board.file.barriers))
    yield from _marks(board)


def _drawn_land(board: Board) -> set[Milepost]:
    """Land on the first or the last row goes on out of the picture, as a continent does."""
    land = set(board.terrain)
    last = len(board.file.terrain) - 1
    for col, row in board.terrain:
        if row in (0, last):
            land.update((col, row + (beyond if row else -beyond)) for beyond in range(1, _ROWS_BEYOND + 1))
    return land


def _marks(board: Board) -> Iterator[str]:
    for ferry in board.file.ferries:
        yield symbols.ferry(*map(pixel, ferry.ends))
    for city in board.file.cities:
        yield symbols.city(city.size, pixel(city.at), symbols.city_radius(city.size, board.rules.major_city_radius))
    # A path for each block lets a browser skip the blocks that are out of sight.
    blocks: defaultdict[tuple[str, int, int], list[Point]] = defaultdict(list)
    for at, mark in board.terrain.items():
        blocks[CLEAR if at in board.stations else mark, at[0] // _BLOCK, at[1] // _BLOCK].append(pixel(at))
    for (mark, _, _), points in blocks.items():
        yield symbols.mileposts(mark, points)
