"""The results of an action, as the referee reports them. Messages and logs tag each event by `type`."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from crayonrails.actions import snake_case
from crayonrails.boardfile import Card, Demand
from crayonrails.hexgrid import Edge, Milepost

Ending = Literal["goal", "sudden_death", "last_player", "turn_limit", "abandoned"]


class _Event(Struct, frozen=True, tag=snake_case):
    pass


class _SeatEvent(_Event, frozen=True):
    seat: int


class TurnBegan(_SeatEvent, frozen=True):
    round: int


class Placed(_SeatEvent, frozen=True):
    at: Milepost


class Moved(_SeatEvent, frozen=True):
    to: Milepost
    steps: int


class Crossed(_SeatEvent, frozen=True):
    to: Milepost


class Backtracked(_SeatEvent, frozen=True):
    pass


class RentPaid(_SeatEvent, frozen=True):
    owner: int
    amount: int


class Borrowed(_SeatEvent, frozen=True):
    amount: int


class PickedUp(_SeatEvent, frozen=True):
    good: str


class Dropped(_SeatEvent, frozen=True):
    good: str


class Delivered(_SeatEvent, frozen=True):
    """`repaid` is the part of the payout that went to the bank (R51)."""

    demand: Demand
    repaid: int


class Discarded(_SeatEvent, frozen=True):
    """A card left the hand. `card` is null to those who may not see the hand (R6)."""

    card: Card | None


class Drew(_SeatEvent, frozen=True):
    """A card joined the end of the hand. `card` is null to those who may not see the hand (R6)."""

    card: Card | None


class Reshuffled(_Event, frozen=True):
    """The discards became the deck (R5)."""


class Built(_SeatEvent, frozen=True):
    path: tuple[Milepost, ...]
    price: int


class FerryBuilt(_SeatEvent, frozen=True):
    ends: Edge
    price: int


class Upgraded(_SeatEvent, frozen=True):
    train: str
    price: int


class EventDrawn(_SeatEvent, frozen=True):
    """`card` is an index into the board's `events`."""

    card: int


class EventSetAside(_Event, frozen=True):
    """An event card came up before the trains run, and has no effect (R5)."""

    card: int


class EventEnded(_Event, frozen=True):
    card: int


class Taxed(_SeatEvent, frozen=True):
    amount: int


class Derailed(_SeatEvent, frozen=True):
    pass


class LoadLost(_SeatEvent, frozen=True):
    good: str


class WashedOut(_Event, frozen=True):
    """A flood removed the sections on these edges (R41)."""

    edges: tuple[Edge, ...]


class Resigned(_SeatEvent, frozen=True):
    pass


class GoalMet(_SeatEvent, frozen=True):
    pass


class GoalRaised(_Event, frozen=True):
    cash_to_win: int


class GameOver(_Event, frozen=True):
    """`winner` is a seat."""

    winner: int | None
    ending: Ending


_Movement = Placed | Moved | Crossed | Backtracked | RentPaid | Borrowed
_LoadsAndCards = PickedUp | Dropped | Delivered | Discarded | Drew | Reshuffled
Purchase = Built | FerryBuilt | Upgraded
_EventCards = EventDrawn | EventSetAside | EventEnded | Taxed | Derailed | LoadLost | WashedOut
Event = TurnBegan | _Movement | _LoadsAndCards | Purchase | _EventCards | Resigned | GoalMet | GoalRaised | GameOver


def without_rivals_cards(events: Iterable[Event], seat: int | None) -> list[Event]:
    """The events as `seat` sees them when hands are closed (R6). A spectator's seat is None."""
    return [
        type(event)(event.seat, None) if isinstance(event, Drew | Discarded) and event.seat != seat else event
        for event in events
    ]
