"""The colours of the picture, and the symbols for terrain, cities, water and ferries."""

from collections.abc import Iterable

from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN, Size
from crayonrails.hexgrid import neighbours, to_plane
from maps.drawing.canvas import STEP, element, line, xy
from maps.landforms import WaterKind
from maps.plane import Point

SEA, SHALLOWS, WATER = "#b7d9ea", "#cfe8f2", "#4f9bc7"
LAND, INK, HILLS = "#f8f1dc", "#2e2a25", "#a3855c"
UPLAND, HIGHLAND, DOTS = "#ece0bf", "#dccba3", "#7d7565"
CITY, GOODS, FERRY, WATER_NAME = "#cf3b30", "#2f6b3c", "#1f4e79", "#2f74a0"
INNER_AREA = "#f0b3a2"

TOWN_RADIUS = 8


def mileposts(mark: str, points: Iterable[Point]) -> str:
    """One path for all the mileposts of a terrain, which keeps a large board's picture small."""
    shape = {CLEAR: "h0.1", MOUNTAIN: "m0 -4.5l4.5 7.5h-9z", ALPINE: "m0 -6l5.5 9.5h-11z"}[mark]
    path = "".join(f"M{xy(point)}{shape}" for point in points)
    if mark == CLEAR or not path:
        return line(path, DOTS, 3.2)
    return element("path", d=path, fill=HILLS) if mark == MOUNTAIN else element("path", d=path, fill="#fff", stroke=INK)


def city_radius(size: Size, major_city_radius: int) -> float:
    if size != "major":
        return TOWN_RADIUS
    return STEP + 3 if major_city_radius else STEP / 2


def city(size: Size, point: Point, radius: float = TOWN_RADIUS) -> str:
    """A circle, a square or a hexagon. `radius` is from the centre to the right-hand side."""
    x, y = point
    style = {"fill": CITY, "stroke": INK}
    if size == "small":
        return element("circle", cx=x, cy=y, r=radius, **style)
    if size == "medium":
        return element("rect", x=x - radius, y=y - radius, width=2 * radius, height=2 * radius, **style)
    corners = (xy((x + radius * dx, y + radius * dy)) for dx, dy in map(to_plane, neighbours((0, 0))))
    outline = f"M{'L'.join(corners)}Z"
    if radius < STEP:
        return element("path", d=outline, **style)
    # The inner area is pale, so that mileposts and trains show on it.
    return element("path", d=outline, fill=INNER_AREA, stroke=CITY, stroke_width=4) + city(size, point, STEP / 2.4)


def water(kind: WaterKind, path: str) -> str:
    return line(path, WATER, 2.4) if kind == "river" else line(path, WATER, 0.34 * STEP) + line(path, SHALLOWS, 5.5)


def barrier(path: str) -> str:
    return line(path, INK, 3)


def ferry(start: Point, end: Point) -> str:
    quays = (element("circle", cx=x, cy=y, r=4.5, fill="#fff", stroke=FERRY, stroke_width=2) for x, y in (start, end))
    return line(f"M{xy(start)}L{xy(end)}", FERRY, 2, stroke_dasharray="4 5") + "".join(quays)
