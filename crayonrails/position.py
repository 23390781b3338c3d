"""The state of a game apart from its track and its deck. Messages carry it unchanged."""

from msgspec import Struct
from msgspec.structs import replace

from crayonrails.boardfile import Card
from crayonrails.events import Ending
from crayonrails.hexgrid import Milepost


class Player(Struct):
    cash: int
    train: str
    hand: tuple[Card, ...] = ()
    """Empty for those who may not see it (R6)."""
    at: Milepost | None = None
    came_from: Milepost | None = None
    """Where the train's last step began. Going there next counts as reversing (R13)."""
    loads: tuple[str, ...] = ()
    debt: int = 0
    turns_to_lose: int = 0
    goal_met: bool = False
    resigned: bool = False


class Turn(Struct):
    """What the player on turn has done so far."""

    seat: int
    steps_left: int = 0
    lost: bool = False
    """Whether the turn is lost to a derailment (R38)."""
    acted: bool = False
    may_cross: bool = False
    """Whether the train was on the board when the turn began and has not moved since (R17)."""
    half_rate: bool = False
    rent_paid: tuple[int, ...] = ()
    """The seats that have been paid rent this turn."""
    building: bool = False
    """Whether the player has begun building, which ends operating (R8)."""
    spent: int = 0
    major_exits: int = 0
    train_changed: bool = False


class ActiveEvent(Struct, frozen=True):
    """An event card in force until `seat` has ended `turns_left` more turns (R35)."""

    card: int
    seat: int
    turns_left: int


class Position(Struct):
    round: int
    turn: Turn
    players: list[Player]
    chips: dict[str, int]
    """The free chips of each good."""
    cash_to_win: int
    cards_left: int = 0
    deck_ran_out: bool = False
    active_events: tuple[ActiveEvent, ...] = ()
    ending: Ending | None = None
    """Why the game is over, or null while it runs."""
    winner: int | None = None

    def copy(self) -> "Position":
        players = [replace(player) for player in self.players]
        return replace(self, turn=replace(self.turn), players=players, chips=self.chips.copy())
