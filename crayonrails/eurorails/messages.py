"""What the adapter reads of the server's messages.

Fields that are not listed here are never read. That drops what the server leaks: its bots' plans, and the card
that a rival has just drawn.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from crayonrails.errors import CrayonError
from crayonrails.rules import MAX_PLAYERS

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0, le=1_000_000)]

Order = dict[str, Any]
"""The payload of one `action` message."""


class _Part(Struct, frozen=True, rename="camel", kw_only=True):
    pass


class Settings(_Part, frozen=True):
    win_cash_threshold: Count
    win_major_cities_required: Count
    speed_tier: Literal["Standard", "Faster", "Fastest"]


class Demand(_Part, frozen=True):
    good: str
    to: str
    payout: Count


class Card(_Part, frozen=True):
    demands: tuple[Demand, Demand, Demand] | None = None
    """None on a rival's card."""


class Member(_Part, frozen=True):
    id: str
    """The player's secret token. It serves only to find the adapter's own seat."""
    color: str | None = None
    is_host: bool = False


class Room(_Part, frozen=True):
    players: list[Member]


class ListedRoom(_Part, frozen=True):
    room_code: str


class Player(_Part, frozen=True):
    id: str
    name: str
    color: str
    cash: int
    train_type: str
    movement: Count
    loads: tuple[str, ...]
    demand_cards: tuple[Card, ...]
    train_location: Count | None = None
    debt_remaining: Count = 0
    difficulty: str = ""
    """Empty unless the player is one of the server's bots."""
    abandoned: bool = False


class Section(_Part, frozen=True):
    start: Count = field(name="from")
    to: Count
    color: str


class EventCard(_Part, frozen=True):
    title: str


class ActiveEvent(_Part, frozen=True):
    card: EventCard
    drawing_player_index: Count
    drawing_player_turn_ended: bool = False


class State(_Part, frozen=True):
    players: Annotated[list[Player], Meta(min_length=1, max_length=MAX_PLAYERS)]
    current_player_index: Count
    turn: Count
    phase: Literal["initialBuilding", "operate", "build"]
    tracks: list[Section]
    ferry_ownership: dict[str, list[str]]
    demand_card_deck: Count
    building_this_turn: Count
    major_cities_this_turn: Count
    trackage_rights_paid_this_turn: dict[str, bool]
    active_events: list[ActiveEvent]
    derailed_players: dict[str, Count]
    game_settings: Settings
    game_log: tuple[str, ...] = ()
    """Read only for the line that names the winner."""


class Drawer(_Part, frozen=True):
    color: str


class Happening(_Part, frozen=True):
    """What brought a state about."""

    type: str = ""
    winner: str | None = None
    drawn_by: Drawer | None = None
    drawn_events: tuple[EventCard, ...] = ()
    delivery_good: str = ""
    delivery_to: str = ""
    delivery_payout: Count = 0
    delivery_repayment: Count = 0


class Update(_Part, frozen=True):
    state: State
    ui_event: Happening = Happening()


class Answer(_Part, frozen=True):
    success: bool
    error: str = "no reason given"
    room_code: str = ""
    session_token: str = ""
    state: State | None = None


def read(payload: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(payload, shape)
    except msgspec.ValidationError as error:
        raise CrayonError(f"the server sent what no Eurorails server does: {error}") from None
