"""The parts of the server's messages that the adapter reads.

Other fields are dropped, and with them what the server leaks: its bots' plans and the card that a rival just drew.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from crayonrails.errors import CrayonError
from crayonrails.rules import MAX_PLAYERS

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0, le=1_000_000)]

ActionMessage = dict[str, Any]
"""The payload of one `action` message."""


class _Message(Struct, frozen=True, rename="camel", kw_only=True):
    pass


class GameSettings(_Message, frozen=True):
    win_cash_threshold: Count
    win_major_cities_required: Count
    speed_tier: Literal["Standard", "Faster", "Fastest"]


class ServerDemand(_Message, frozen=True):
    good: str
    to: str
    payout: Count


class ServerCard(_Message, frozen=True):
    demands: tuple[ServerDemand, ServerDemand, ServerDemand] | None = None
    """This is None on a rival's card."""


class RoomMember(_Message, frozen=True):
    id: str
    """The player's secret token, used only to find the adapter's own seat."""
    color: str | None = None
    is_host: bool = False


class RoomUpdate(_Message, frozen=True):
    players: list[RoomMember]


class ListedRoom(_Message, frozen=True):
    room_code: str


class ServerPlayer(_Message, frozen=True):
    id: str
    name: str
    color: str
    cash: int
    train_type: str
    movement: Count
    loads: tuple[str, ...]
    demand_cards: tuple[ServerCard, ...]
    train_location: Count | None = None
    debt_remaining: Count = 0
    difficulty: str = ""
    """Empty unless the player is one of the server's bots."""
    abandoned: bool = False


class ServerSection(_Message, frozen=True):
    start: Count = field(name="from")
    to: Count
    color: str


class ServerEventCard(_Message, frozen=True):
    title: str


class ServerActiveEvent(_Message, frozen=True):
    card: ServerEventCard
    drawing_player_index: Count
    drawing_player_turn_ended: bool = False


class ServerState(_Message, frozen=True):
    players: Annotated[list[ServerPlayer], Meta(min_length=1, max_length=MAX_PLAYERS)]
    current_player_index: Count
    turn: Count
    phase: Literal["initialBuilding", "operate", "build"]
    tracks: list[ServerSection]
    ferry_ownership: dict[str, list[str]]
    demand_card_deck: Count
    building_this_turn: Count
    major_cities_this_turn: Count
    trackage_rights_paid_this_turn: dict[str, bool]
    active_events: list[ServerActiveEvent]
    derailed_players: dict[str, Count]
    game_settings: GameSettings
    game_log: tuple[str, ...] = ()
    """Only the line that names the winner is read."""


class DrawnBy(_Message, frozen=True):
    color: str


class UiEvent(_Message, frozen=True):
    """What led to a state."""

    type: str = ""
    winner: str | None = None
    drawn_by: DrawnBy | None = None
    drawn_events: tuple[ServerEventCard, ...] = ()
    delivery_good: str = ""
    delivery_to: str = ""
    delivery_payout: Count = 0
    delivery_repayment: Count = 0


class StateUpdate(_Message, frozen=True):
    state: ServerState
    ui_event: UiEvent = UiEvent()


class Ack(_Message, frozen=True):
    success: bool
    error: str = "no reason given"
    room_code: str = ""
    session_token: str = ""
    state: ServerState | None = None


def decode(payload: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(payload, shape)
    except msgspec.ValidationError as error:
        raise CrayonError(f"the server sent a message that no Eurorails server does: {error}") from None
