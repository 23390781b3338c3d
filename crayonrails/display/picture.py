"""A board's picture in layers, for a page to put track between and to zoom."""

from msgspec import Struct


class Lettering(Struct, frozen=True):
    """The labels for a picture that is shown at `least_zoom` or larger, as SVG markup."""

    least_zoom: float
    markup: str


class Picture(Struct, frozen=True):
    """Milepost (0, 0) is `margin` pixels from the left and the top, and neighbours are `step` apart.

    `ground` is SVG markup. So are `towns`, which go over the track, and each symbol of `legend`, round the origin.
    `letterings` go from the nearest to the farthest. `areas` has path data for each event card: its outline, its
    river, or nothing.
    """

    width: float
    height: float
    margin: float
    step: float
    ground: str
    towns: str
    letterings: list[Lettering]
    legend: dict[str, str]
    areas: list[str]
