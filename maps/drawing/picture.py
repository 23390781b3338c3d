"""Draws a whole board, with its legend and optionally its regions."""

from collections import defaultdict
from collections.abc import Iterator
from colorsys import hls_to_rgb

from crayonrails.board import CITY_PRICE, TERRAIN_PRICE, Board
from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN
from crayonrails.hexgrid import Milepost
from maps.areas import connected_parts
from maps.drawing import outlines, symbols
from maps.drawing.canvas import MARGIN, STEP, container, element, line, pixel, xy
from maps.drawing.labels import Box, Text, label_board
from maps.plane import Point
from maps.regions import Division
from maps.serialize import TERRAIN_NAMES

_MIN_WIDTH = 360
_ROWS_BEYOND = 3  # These are enough to carry the land out of the frame.
_BLOCK = 12
_PADDING, _LEGEND_ROW, _SYMBOL_WIDTH, _KEY_ROW, _SWATCH = 20, 26, 38, 24, 16  # pixels
_GOLDEN_ANGLE = 0.382  # As a share of the colour wheel. Each new hue falls in the widest gap.


def draw_board(board: Board, overlay: str = "") -> str:
    """The board as an SVG document.

    `overlay` is SVG markup, such as track, to go over the mileposts and under the labels. It is not escaped.
    `canvas.pixel` gives its coordinates.
    """
    frame = frame_of(board)
    legend, legend_height = _draw_legend(board, frame.bottom, frame.right)
    title, ground, labels = element("title", board.name), draw_ground(board, frame), label_board(board, frame)
    layers = title, *ground, container("g", overlay, id="overlay"), labels, legend
    width, height = round(frame.right), round(frame.bottom + legend_height)
    return _document(width, height, *layers, stroke_linecap="round", stroke_linejoin="round")


def _document(width: int, height: int, *markup: str, **style: str) -> str:
    root = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}"}
    font = "Helvetica, Arial, sans-serif"
    return container("svg", *markup, **root, width=width, height=height, font_family=font, **style) + "\n"


def frame_of(board: Board) -> Box:
    right, bottom = (max(axis) + MARGIN for axis in zip(*map(pixel, board.terrain), strict=True))
    return Box(0, 0, max(right, _MIN_WIDTH), bottom)


def draw_ground(board: Board, frame: Box) -> Iterator[str]:
    """Yields every layer but the labels and the legend."""
    land = _drawn_land(board)
    shores = outlines.shores(land)
    yield element("rect", width=frame.right, height=frame.bottom, fill=symbols.SEA)
    yield line(shores, symbols.SHALLOWS, 0.6 * STEP)
    yield element("path", d=shores, fill=symbols.LAND, fill_rule="evenodd", stroke=symbols.WATER, stroke_width=1.2)
    for marks, colour in (((MOUNTAIN, ALPINE), symbols.UPLAND), ((ALPINE,), symbols.HIGHLAND)):
        for region in sorted(connected_parts(at for at, mark in board.terrain.items() if mark in marks), key=min):
            yield element("path", d=outlines.shores(region), fill=colour, fill_rule="evenodd")
    for crossing in board.file.crossings:
        yield symbols.water(crossing.kind, outlines.waterway(crossing.edges, land))
    yield symbols.barrier(outlines.walls(board.file.barriers))
    yield from _marks(board)


def _drawn_land(board: Board) -> set[Milepost]:
    """Land on the first or the last row continues out of the picture."""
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


def _draw_legend(board: Board, top: float, width: float) -> tuple[str, float]:
    """Returns the strip under the map, with the board's name and prices, and the strip's height."""
    parts = [Text(board.name, 18, symbols.INK, "bold").markup(_PADDING, top + _LEGEND_ROW, "start")]
    x: float = _PADDING
    y = top + 2 * _LEGEND_ROW - 4
    for caption, symbol in legend_entries(board).items():
        text = Text(caption, 12, symbols.INK)
        room = _SYMBOL_WIDTH + text.width + _PADDING
        if x + room > width:
            x, y = _PADDING, y + _LEGEND_ROW
        parts.append(container("g", symbol, transform=f"translate({xy((x + _SYMBOL_WIDTH / 2, y))})"))
        parts.append(text.markup(x + _SYMBOL_WIDTH + 2, y + 4, "start"))
        x += room
    height = y + _PADDING - top
    paper = element("rect", y=top, width=width, height=height, fill=symbols.LAND, stroke=symbols.INK)
    return container("g", paper, *parts, id="legend"), height


def legend_entries(board: Board) -> dict[str, str]:
    """Maps each caption to its symbol, drawn at the origin. Only what the board has is listed."""
    file = board.file
    origin, ends, dash = (0, 0), ((-11, 0), (11, 0)), "M-10 0h20"
    marks = set(board.terrain.values())
    entries = {
        f"{name} {TERRAIN_PRICE[mark]}": symbols.mileposts(mark, [origin])
        for mark, name in TERRAIN_NAMES.items()
        if mark in marks
    }
    entries |= {f"{city.size} city {CITY_PRICE[city.size]}": symbols.city(city.size, origin) for city in file.cities}
    entries |= {f"{water.kind} +{water.cost}": symbols.water(water.kind, dash) for water in file.crossings}
    if file.ferries:
        entries["ferry, at the cost shown"] = symbols.ferry(*ends)
    if file.barriers:
        entries["no building"] = symbols.barrier(dash)
    return entries


def draw_regions(board: Board, division: Division) -> str:
    """The board as an SVG document, with its regions tinted and a key below."""
    frame = frame_of(board)
    width, top = round(frame.right), round(frame.bottom + _draw_legend(board, frame.bottom, frame.right)[1])
    captions = [Text(f"{each.name}: richness {each.richness:.1f}", 12, symbols.INK) for each in division.regions]
    column = max(caption.width for caption in captions) + _SWATCH + 2 * _PADDING
    columns = max(int((width - _PADDING) // column), 1)
    height = -(-len(captions) // columns) * _KEY_ROW + _PADDING
    tints, key = [], [element("rect", width=width, height=height, fill=symbols.LAND, stroke=symbols.INK)]
    for index, (region, caption) in enumerate(zip(division.regions, captions, strict=True)):
        paint = {"fill": _colour(index), "fill_opacity": "0.4", "stroke": _colour(index)}
        tints.append(element("path", d=outlines.shores(set(region.mileposts)), fill_rule="evenodd", **paint))
        x, y = _PADDING + index % columns * column, (_PADDING + _KEY_ROW - _SWATCH) / 2 + index // columns * _KEY_ROW
        key.append(element("rect", x=x, y=y, width=_SWATCH, height=_SWATCH, **paint))
        key.append(caption.markup(x + _SWATCH + 6, y + 12, "start"))
    picture = draw_board(board, container("g", *tints, id="regions"))
    return _document(width, top + height, picture, container("g", *key, id="key", transform=f"translate(0 {top})"))


def _colour(index: int) -> str:
    channels = hls_to_rgb((0.14 + index * _GOLDEN_ANGLE) % 1, (0.5, 0.32, 0.62)[index % 3], 0.8)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
