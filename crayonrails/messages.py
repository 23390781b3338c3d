"""The game server's protocol: one JSON object per WebSocket message, tagged by `type`. See docs/protocol.md."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from crayonrails.actions import Action, Coordinate, snake_case
from crayonrails.boardfile import BoardFile
from crayonrails.errors import CrayonError
from crayonrails.events import Event
from crayonrails.frames import Frame, Setting
from crayonrails.hexgrid import Milepost
from crayonrails.local import MAX_ACTIONS_A_TURN
from crayonrails.log import MAX_REASONS_BYTES, Refused, Seat
from crayonrails.match import Result
from crayonrails.names import MAX_NAME_LENGTH
from crayonrails.position import Position
from crayonrails.reasons import Reasons
from crayonrails.rules import MAX_PLAYERS

PROTOCOL = 1
MIN_TOKEN_LENGTH = 16
MAX_TOKEN_LENGTH = 200
HUMAN = "human"
"""The `bot` of a seat that a person plays."""
MORE_RULES = ("right_of_access",)
"""Rules added within this protocol version. They are sent apart, since some clients refuse an unknown rule."""

_Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
_Token = Annotated[str, Meta(min_length=MIN_TOKEN_LENGTH, max_length=MAX_TOKEN_LENGTH)]
_Actions = Annotated[tuple[Action, ...], Meta(max_length=MAX_ACTIONS_A_TURN)]
_Milepost = tuple[Coordinate, Coordinate]


class Limits(Struct, frozen=True):
    """What a server allows."""

    message_bytes: int = 2**20
    nesting: int = 32
    messages_a_second: int = 20
    message_burst: int = 100
    unread_bytes: int = 4 * 2**20
    connections: int = 700
    games: int = 256
    watchers_a_game: int = 64
    mileposts_a_board: int = 30_000
    mileposts_in_all: int = 500_000
    actions_a_turn: int = MAX_ACTIONS_A_TURN
    actions_a_player: int = 5_000
    reasons_bytes: int = MAX_REASONS_BYTES
    turn_seconds: float | None = 600
    hello_seconds: float = 10
    empty_game_seconds: float = 60
    casual_games: int = 64
    casual_seconds: float | None = 30 * 24 * 3600
    work_seconds_a_minute: float = 30
    advice_at_once: int = 4
    review_seconds: float = 60
    log_bytes_a_player: int = 4 * 2**20
    mileposts_for_bots: int = 1_200_000
    games_a_client: int = 32
    log_bytes_a_client: int = 10**9
    log_bytes_in_all: int | None = 10 * 10**9


class Setup(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A new game. `board` is a name or a whole board, and `players` includes the server's `bots`.

    A `casual` game is for people: it holds their seats while they are away, and can be joined only by name. `hints`
    defaults to the value of `casual`.
    """

    board: _Name | BoardFile | None = None
    rules: dict[str, Any] = field(default_factory=dict)
    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)] | None = None
    bots: Annotated[tuple[_Name, ...], Meta(max_length=MAX_PLAYERS)] = ()
    seed: int | None = None
    casual: bool = False
    pause_seconds: Annotated[float, Meta(ge=0, le=5)] = 0
    hints: bool | None = None


class _Request(Struct, frozen=True, tag=snake_case, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Hello(_Request, frozen=True, forbid_unknown_fields=False):
    """The first message on every connection. Unknown fields are allowed, so that any version gets a clear answer."""

    protocol: int
    key: str = ""


class ListGames(_Request, frozen=True):
    """Asks for the waiting and running games, and for those in which `token` holds a seat."""

    token: _Token | None = None


class ListFinished(_Request, frozen=True):
    """Asks for the most recently finished games."""


class Create(_Request, frozen=True):
    """Opens a game and watches it, without taking a seat."""

    setup: Setup = field(default_factory=Setup)


class Join(_Request, frozen=True):
    """Takes a seat: the one that `token` holds, else one in `game`, else one in a game like `setup`."""

    name: _Name
    bot: _Name = HUMAN
    token: _Token | None = None
    game: _Name | None = None
    setup: Setup | None = None


class Watch(_Request, frozen=True):
    """Follows a game without a seat."""

    game: _Name


class Leave(_Request, frozen=True):
    """Gives up a seat in a game that has not begun."""


class Act(_Request, frozen=True):
    """Plays an action. `step` is that of the last `state` or `update`, so no action is taken twice.

    `reasons` go into the log, and nobody is shown them before the game ends.
    """

    step: int
    action: Action
    reasons: Reasons | None = None


class ListActions(_Request, frozen=True):
    """Asks for this seat's legal actions."""


class GetLog(_Request, frozen=True):
    """Asks for the log of a finished game."""

    game: _Name


class GetFrames(_Request, frozen=True):
    """Asks for a game as a page shows it. Frame 0 is the deal, and frame N follows the action that made step N."""

    game: _Name
    start: Annotated[int, Meta(ge=0)] = 0


class Rehearse(_Request, frozen=True):
    """Asks what would happen after `actions`, without playing them."""

    step: int
    actions: _Actions = ()


class GetQuote(_Request, frozen=True):
    """Asks for a route to build or to run `to` a milepost, in the position `after` some rehearsed actions."""

    step: int
    job: Literal["build", "run"]
    to: _Milepost
    start: _Milepost | None = None
    after: _Actions = ()


class GetHint(_Request, frozen=True):
    """Asks what a strong bot would do in this seat, `after` some rehearsed actions. The log counts each hint."""

    step: int
    after: _Actions = ()


class GetReview(_Request, frozen=True):
    """Asks for a player's costliest decisions in a finished game."""

    game: _Name
    seat: Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]


Query = ListFinished | GetFrames | Rehearse | GetQuote | GetHint | GetReview
Request = Hello | ListGames | Create | Join | Watch | Leave | Act | ListActions | GetLog | Query


class Listing(Struct, frozen=True):
    """A game in the lobby. `seats` lists the seats that are taken, and `round` is 0 until the game starts.

    `rules` has the rules that differ from the server's own, and `hints` is whether hints are allowed.
    """

    game: str
    board: str
    players: int
    seats: tuple[Seat, ...]
    round: int
    rules: dict[str, Any] = field(default_factory=dict)
    hints: bool = False


class _Reply(Struct, frozen=True, tag=snake_case):
    pass


class Welcome(_Reply, frozen=True):
    """Answers `hello`, with the names that a setup may use."""

    protocol: int
    boards: list[str]
    bots: list[str]
    limits: Limits


class Games(_Reply, frozen=True):
    """Answers `list_games`, oldest first. `yours` names the games in which the token holds a seat."""

    games: list[Listing]
    yours: tuple[str, ...] = ()


class Ended(Struct, frozen=True):
    game: str
    board: str
    result: Result


class Finished(_Reply, frozen=True):
    """Answers `list_finished`, latest first."""

    games: list[Ended]


class Left(_Reply, frozen=True):
    """Answers `leave`."""


class Seated(_Reply, frozen=True):
    """Answers `join`. Whoever has `token` has the seat."""

    game: str
    token: str


class Waiting(_Reply, frozen=True):
    """The game still has free seats. This is sent again whenever its seats change."""

    listing: Listing


class State(_Reply, frozen=True):
    """The whole game so far, sent when it starts and to anyone who comes later. A watcher's `seat` is null.

    `rules` and `more_rules` together are the rules in force. `hints` is whether hints are allowed.
    """

    game: str
    seat: int | None
    seats: tuple[Seat, ...]
    board: BoardFile
    rules: dict[str, Any]
    step: int
    events: list[Event]
    position: Position
    refused: Refused | None
    seconds_left: float | None
    more_rules: dict[str, Any] = field(default_factory=dict)
    hints: bool = False


class Update(_Reply, frozen=True):
    """An action of `actor` has been logged. Only the actor is told why it was `refused`.

    `forfeit` gives the reason if the actor has left the game other than by choice.
    """

    step: int
    actor: int
    events: list[Event]
    position: Position
    refused: Refused | None
    seconds_left: float | None
    forfeit: str | None


class Paused(_Reply, frozen=True):
    """The server cannot save the game. The clock stops, and the game's messages are held until `resumed`."""

    game: str
    reason: str


class Resumed(_Reply, frozen=True):
    """The game is saved, and the messages that were held back follow."""

    game: str


class LegalActions(_Reply, frozen=True):
    """Answers `list_actions`. It is empty in another player's turn."""

    step: int
    actions: list[Action]


class Over(_Reply, frozen=True):
    """The game has ended, and the connection is free for another."""

    game: str
    result: Result


class GameLog(_Reply, frozen=True):
    """Answers `get_log` with the text of the log file."""

    game: str
    text: str


class Frames(_Reply, frozen=True):
    """Answers `get_frames`, with the `setting` if `start` is 0. Once a game has `ended`, its frames hide nothing."""

    game: str
    start: int
    setting: Setting | None
    frames: list[Frame]
    more: bool
    ended: bool


class Choice(Struct, frozen=True):
    """A legal action and its price."""

    action: Action
    price: int


class Rehearsal(_Reply, frozen=True):
    """Answers `rehearse`, with a frame for each action up to one that is `refused` or `binding`.

    A binding action would draw a card or end the turn. If there is none, the other fields say what could follow: the
    `choices` that need no milepost, the mileposts in the train's `reach`, and the `budget` for building.
    """

    step: int
    frames: list[Frame]
    refused: Refused | None
    binding: bool
    choices: list[Choice]
    reach: list[tuple[int, int]]
    budget: int


class Offer(Struct, frozen=True):
    """A route and its price. `actions` follow `path` as far as is legal now, for `price`, of which `loan` is borrowed.

    `unbuilt` is the price of the track that `path` would still lack, and `stopped_by` is why the actions end early.
    """

    path: tuple[Milepost, ...]
    actions: list[Action]
    price: int = 0
    loan: int = 0
    unbuilt: int = 0
    stopped_by: Refused | None = None


class Quote(_Reply, frozen=True):
    """Answers `get_quote`. `offers` is empty if there is no route."""

    step: int
    offers: list[Offer]


class Advice(Struct, frozen=True):
    """The `actions` up to the next card or the end of the turn. `story` describes them, and `plan` is their aim."""

    plan: str
    actions: list[Action]
    story: str
    reasons: Reasons


class Hint(_Reply, frozen=True):
    """Answers `get_hint`."""

    step: int
    advice: Advice


class Progress(_Reply, frozen=True):
    """The share of a review that is `done`."""

    done: float


class Lesson(Struct, frozen=True):
    """A costly decision, made in `turn` when the log held `step` actions. `story` describes what was `played`."""

    step: int
    turn: int
    turns_lost: float
    played: list[Action]
    story: str
    better: Advice


class Review(_Reply, frozen=True):
    """Answers `get_review`, costliest first."""

    game: str
    seat: int
    lessons: list[Lesson]


class Error(_Reply, frozen=True):
    """A message was not carried out. `code` is for programs and `reason` for people."""

    code: str
    reason: str


_LobbyReply = Welcome | Games | Finished | Seated | Left | Waiting
_GameReply = State | Update | Paused | Resumed | LegalActions | Over | GameLog
_QueryReply = Frames | Rehearsal | Quote | Hint | Progress | Review
Reply = _LobbyReply | _GameReply | _QueryReply | Error


class Rejected(CrayonError):
    """An `error` message as an exception, at either end of the socket."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
