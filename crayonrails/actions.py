"""What a player may ask the referee to do. Messages and logs carry the same values, tagged by `type`."""

import re
import reprlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from crayonrails.errors import MalformedAction
from crayonrails.names import MAX_NAME_LENGTH

Coordinate = Annotated[int, Meta(ge=0, le=100_000)]
_Milepost = tuple[Coordinate, Coordinate]
_Path = Annotated[tuple[_Milepost, ...], Meta(min_length=2, max_length=200)]
_Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
_Index = Annotated[int, Meta(ge=0, le=2)]

Cause = Literal["resignation", "clock", "error", "limit"]
"""Why a player left a game: by choice, out of time, after a bot's error, or at a limit on actions or on the log."""


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class _Action(Struct, frozen=True, tag=snake_case, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Place(_Action, frozen=True):
    """Puts the train on a city's milepost, once (R11)."""

    at: _Milepost


class Move(_Action, frozen=True):
    """Runs the train along `path`, which starts at the train. `borrow` takes a loan for any shortfall (R51)."""

    path: _Path
    borrow: bool = False


class Cross(_Action, frozen=True):
    """Takes the ferry from the train's milepost to its other end (R17)."""

    to: _Milepost
    borrow: bool = False


class PickUp(_Action, frozen=True):
    """Loads one of the city's goods (R19)."""

    good: _Name


class Drop(_Action, frozen=True):
    """Unloads a good in a city without payment (R20)."""

    good: _Name


class Deliver(_Action, frozen=True):
    """Fills one demand of one card in hand, both counted from 0 (R21)."""

    card: _Index
    demand: _Index


class Build(_Action, frozen=True):
    """Lays a section between each milepost of `path` and the next (R24)."""

    path: _Path
    borrow: bool = False


class BuildFerry(_Action, frozen=True):
    """Builds the ferry from `start` to `end` (R31)."""

    start: _Milepost
    end: _Milepost
    borrow: bool = False


class Upgrade(_Action, frozen=True):
    """Upgrades or crossgrades to the named train (R33, R34)."""

    train: _Name


class Discard(_Action, frozen=True):
    """Replaces the whole hand, which takes the turn (R9)."""


class Backtrack(_Action, frozen=True):
    """Turns the train round, which takes the turn (R52)."""

    borrow: bool = False


class LoseLoad(_Action, frozen=True):
    """Names the load that a derailment takes, and ends the lost turn (R38)."""

    good: _Name


class EndTurn(_Action, frozen=True):
    """Ends the turn."""


class Resign(_Action, frozen=True):
    """Leaves the game for good (R55). Any `cause` but a resignation makes it a forfeit."""

    cause: Cause = "resignation"


_Operating = Place | Move | Cross | PickUp | Drop | Deliver
Building = Build | BuildFerry | Upgrade
Action = _Operating | Building | Discard | Backtrack | LoseLoad | EndTurn | Resign

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Action).decode
_brief = reprlib.Repr()
_brief.maxother = 100


def well_formed(action: object) -> Action:
    """Validates `action` by encoding and decoding it, since constructors check nothing. Raises `MalformedAction`."""
    try:
        checked: Action = _decode(_encode(action))
    except (msgspec.MsgspecError, TypeError, ValueError, OverflowError, RecursionError) as error:
        shown = _brief.repr_instance(action, 0)  # Unlike repr, it never raises.
        raise MalformedAction(f"{shown} is not a well-formed action: {error}") from None
    return checked
