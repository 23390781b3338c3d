"""What a strong bot can tell a person: the next move, and after the game where turns were lost."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from crayonrails.actions import Action
from crayonrails.display.reasons import Reasons
from crayonrails.log import Log
from crayonrails.plugins import SERVICES
from crayonrails.view import View


class Hint(Struct, frozen=True):
    """`actions` run from now to the next card or the end of the turn. `plan` tells in a sentence what they are for."""

    plan: str
    actions: list[Action]
    reasons: Reasons


class Mistake(Struct, frozen=True):
    """A stretch of a turn, up to a new card or the turn's end. It begins at `entry`, an index of `Log.entries`."""

    entry: int
    turn: int
    turns_lost: float
    played: list[Action]
    better: Hint
    view: View
    """What the player saw at its start."""


class Adviser(Protocol):
    """It sees what the player saw, and no more. Each call thinks for seconds, so keep it off the event loop."""

    def hint(self, view: View) -> Hint:
        """`view` is of the seat on turn. Its `news` should be all the events of the game so far."""

    def review(self, log: Log, seat: int, progress: Callable[[float], None] | None = None) -> list[Mistake]:
        """The costliest first. `progress` is told the share done, and may raise to stop the work."""


def installed_adviser() -> Adviser:
    adviser: Adviser = SERVICES.load("adviser")()
    return adviser
