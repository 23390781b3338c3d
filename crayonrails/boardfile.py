"""The schema of a board file (format 1) and of a deck file."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from crayonrails.hexgrid import Milepost
from crayonrails.rules import SPENDING_LIMIT, Money

MAX_SIDE = 1000
MAX_CITIES = 2000
MAX_CARDS = 20_000

CLEAR, MOUNTAIN, ALPINE, NO_MILEPOST = ".", "^", "A", " "
MARK_OF = {"mountain": MOUNTAIN, "alpine": ALPINE}

Size = Literal["small", "medium", "major"]
Cost = Annotated[int, Meta(ge=0, le=SPENDING_LIMIT)]


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Demand(_Part, frozen=True):
    good: str
    city: str
    payout: Money


Card = tuple[Demand, Demand, Demand]

DeckCard = Card | int
"""A demand card, or the index of one of the board's event cards."""


class City(_Part, frozen=True):
    name: str
    at: Milepost
    size: Size
    goods: Annotated[tuple[str, ...], Meta(max_length=20)] = ()


class Crossing(_Part, frozen=True):
    name: str
    kind: Literal["river", "lake", "inlet"]
    cost: Cost
    edges: tuple[tuple[Milepost, Milepost], ...]


class Ferry(_Part, frozen=True):
    name: str
    ends: tuple[Milepost, Milepost]
    cost: Cost


class Area(_Part, frozen=True):
    """Every milepost within `radius` of one of the cities' centres or of the coast's mileposts (R36)."""

    radius: Annotated[int, Meta(ge=0, le=50)]
    cities: tuple[str, ...] = ()
    coast: tuple[Milepost, ...] = ()


class _EventCard(_Part, frozen=True, tag_field="kind"):
    name: str


class DockStrike(_EventCard, frozen=True, tag="dock_strike"):
    area: Area


class InlandStrike(_EventCard, frozen=True, tag="inland_strike"):
    """Strikes the cities outside `area`."""

    area: Area


class RailStrike(_EventCard, frozen=True, tag="rail_strike"):
    pass


class Derailment(_EventCard, frozen=True, tag="derailment"):
    area: Area


class Snow(_EventCard, frozen=True, tag="snow"):
    area: Area
    closes: tuple[Literal["mountain", "alpine"], ...] = ()


class Fog(_EventCard, frozen=True, tag="fog"):
    area: Area


class Storm(_EventCard, frozen=True, tag="storm"):
    area: Area
    derails: bool = False


class Flood(_EventCard, frozen=True, tag="flood"):
    river: str


class Tax(_EventCard, frozen=True, tag="tax"):
    pass


EventCard = DockStrike | InlandStrike | RailStrike | Derailment | Snow | Fog | Storm | Flood | Tax


class BoardFile(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    format: Literal[1]
    name: str
    rules: dict[str, Any] = field(default_factory=dict)
    terrain: Annotated[tuple[Annotated[str, Meta(max_length=MAX_SIDE)], ...], Meta(max_length=MAX_SIDE)]
    cities: Annotated[tuple[City, ...], Meta(max_length=MAX_CITIES)]
    chips: dict[str, Annotated[int, Meta(ge=1, le=1000)]]
    crossings: tuple[Crossing, ...] = ()
    barriers: tuple[tuple[Milepost, Milepost], ...] = ()
    ferries: Annotated[tuple[Ferry, ...], Meta(max_length=1000)] = ()
    cards: Annotated[tuple[Card, ...], Meta(max_length=MAX_CARDS)]
    events: Annotated[tuple[EventCard, ...], Meta(max_length=1000)] = ()
