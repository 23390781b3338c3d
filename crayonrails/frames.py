"""What the page draws: a board's picture, a game's setting, and a frame for each action. The page needs no rules."""

from typing import Any

from msgspec import Struct

from crayonrails.boardfile import City
from crayonrails.events import Event
from crayonrails.hexgrid import Milepost
from crayonrails.log import Seat
from crayonrails.reasons import Reasons
from crayonrails.rules import Train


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


class EventSummary(Struct, frozen=True):
    """An event card, with its `effect` in words."""

    kind: str
    name: str
    effect: str


class Setting(Struct, frozen=True):
    """What does not change during a game. `city_mileposts` is in the order of `cities`."""

    board: str
    seats: tuple[Seat, ...]
    terrain: tuple[str, ...]
    cities: tuple[City, ...]
    city_mileposts: list[tuple[Milepost, ...]]
    events: list[EventSummary]
    trains: tuple[Train, ...]
    majors_to_win: int
    opening_rounds: int
    spending_limit: int
    picture: Picture


class Frame(Struct, frozen=True, omit_defaults=True):
    """The deal, or an action of `seat`. `story` describes it, and `path` is the train's if it ran.

    `position` has the fields of the position that changed, and `players` those of each player, by seat. A player has
    three extra fields: the `sections` owned, the `majors` joined and, after leaving the game, the `cause`.
    """

    seat: int | None
    story: str
    events: list[Event]
    position: dict[str, Any]
    players: dict[int, dict[str, Any]]
    path: tuple[Milepost, ...] = ()
    reasons: Reasons | None = None
