"""Pixels, and the SVG elements drawn at them."""

import re
from html import escape

from crayonrails.hexgrid import Milepost, to_plane
from maps.plane import Point

STEP = 24
"""Pixels between neighbouring mileposts."""
MARGIN = 36
"""Pixels from the picture's left and top to milepost (0, 0)."""

_NOT_XML = re.compile("[\ufffe\uffff]")


def pixel(at: Milepost) -> Point:
    """The centre of a milepost in the picture's own coordinates."""
    return plane_pixel(to_plane(at))


def plane_pixel(point: Point) -> Point:
    return MARGIN + STEP * point[0], MARGIN + STEP * point[1]


def xy(point: Point) -> str:
    return f"{_number(point[0])} {_number(point[1])}"


def element(tag: str, text: str = "", /, **attributes: str | float) -> str:
    """An element that holds only text. An underscore in an attribute's name stands for a hyphen."""
    return container(tag, escape(_NOT_XML.sub("\ufffd", text)), **attributes)


def container(tag: str, /, *markup: str, **attributes: str | float) -> str:
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else _number(value)}"'
        for name, value in attributes.items()
    )
    inside = "\n".join(filter(None, markup))
    return f"<{tag}{written}>{inside}</{tag}>" if inside else f"<{tag}{written}/>"


def line(path: str, colour: str, width: float, **attributes: str | float) -> str:
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes) if path else ""


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
