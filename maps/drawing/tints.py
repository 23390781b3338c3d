"""A board's regions as a layer of tints, with a key."""

from colorsys import hls_to_rgb

from crayonrails.board import Board
from maps.drawing import outlines, symbols
from maps.drawing.canvas import container, element
from maps.drawing.labels import Text
from maps.drawing.legend import draw_legend
from maps.drawing.picture import draw_board, frame_of
from maps.regions import Division

_OPACITY = "0.4"
_ROW = 24
_PADDING = 20
_SWATCH = 16
_GOLDEN_TURN = 0.382
"""Of the circle of hues. Each new hue falls in the widest gap that is left."""


def draw_regions(board: Board, division: Division) -> str:
    """The board as an SVG document."""
    frame = frame_of(board)
    width, top = round(frame.right), round(frame.bottom + draw_legend(board, frame.bottom, frame.right)[1])
    captions = [Text(f"{each.name}: richness {each.richness:.1f}", 12, symbols.INK) for each in division.regions]
    column = max(caption.width for caption in captions) + _SWATCH + 2 * _PADDING
    columns = max(int((width - _PADDING) // column), 1)
    height = -(-len(captions) // columns) * _ROW + _PADDING
    tints, key = [], [element("rect", width=width, height=height, fill=symbols.LAND, stroke=symbols.INK)]
    for index, (region, caption) in enumerate(zip(division.regions, captions, strict=True)):
        paint = {"fill": _colour(index), "fill_opacity": _OPACITY, "stroke": _colour(index)}
        tints.append(element("path", d=outlines.shores(set(region.mileposts)), fill_rule="evenodd", **paint))
        x, y = _PADDING + index % columns * column, (_PADDING + _ROW - _SWATCH) / 2 + index // columns * _ROW
        key.append(element("rect", x=x, y=y, width=_SWATCH, height=_SWATCH, **paint))
        key.append(caption.markup(x + _SWATCH + 6, y + 12, "start"))
    document = container(
        "svg",
        draw_board(board, container("g", *tints, id="regions")),
        container("g", *key, id="key", transform=f"translate(0 {top})"),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {top + height}",
        width=width,
        height=top + height,
        font_family="Helvetica, Arial, sans-serif",
    )
    return document + "\n"


def _colour(index: int) -> str:
    channels = hls_to_rgb((0.14 + index * _GOLDEN_TURN) % 1, (0.5, 0.32, 0.62)[index % 3], 0.8)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
