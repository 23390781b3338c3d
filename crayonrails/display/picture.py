"""What the page draws: a board's picture, a game's setting, and a frame for each action. The page needs no rules."""

from msgspec import Struct


class Lettering(Struct, frozen=True):
    """The labels, as SVG markup, for a picture that is shown at `least_zoom` or larger."""

    least_zoom: float
    markup: str


class Picture(Struct, frozen=True):
    """A board in layers. Milepost (0, 0) is `margin` pixels from the left and the top, and neighbours `step` apart.

    `ground`, `towns` (drawn over the track) and each symbol of `legend` (centred on the origin) are SVG markup.
    `letterings` go from the closest zoom to the farthest. `areas` has SVG path data for each event card: its outline,
    its river, or nothing.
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
