"""The state that the referee's functions read and change."""

from crayonrails.board import Board
from crayonrails.errors import Refusal
from crayonrails.events import Borrowed, Event
from crayonrails.position import Player, Position
from crayonrails.referee.deck import Deck
from crayonrails.referee.hazards import NO_HAZARDS, Hazards, hazards_of
from crayonrails.rules import LOAN_LIMIT
from crayonrails.track import Track


class GameState:
    """A state without a deck, such as a `View`, never draws a card."""

    __slots__ = ("_hazards", "_opening_rounds", "board", "deck", "position", "track")

    def __init__(self, board: Board, position: Position, track: Track, deck: Deck | None = None) -> None:
        self.board = board
        self.position = position
        self.track = track
        self.deck = deck
        self._opening_rounds = board.rules.opening_rounds
        self._hazards: tuple[object, Hazards] = (), NO_HAZARDS

    @property
    def player(self) -> Player:
        """The player on turn."""
        position = self.position
        return position.players[position.turn.seat]

    @property
    def in_opening(self) -> bool:
        return self.position.round <= self._opening_rounds

    @property
    def hazards(self) -> Hazards:
        active = self.position.active_events
        if active is not self._hazards[0]:
            self._hazards = active, hazards_of(self.board, active) if active else NO_HAZARDS
        return self._hazards[1]

    @property
    def credit(self) -> int:
        """What the player on turn may still borrow (R51)."""
        return LOAN_LIMIT - (self.player.debt + 1) // 2 if self.board.rules.borrowing else 0

    def check_funds(self, price: int, what: str, borrow: bool = False) -> None:
        player = self.player
        if borrow and not self.board.rules.borrowing:
            raise Refusal("R51", "option_off", "borrowing is not part of this game")
        if price <= player.cash:
            return
        if not borrow:
            raise Refusal("R10", "no_cash", f"{what} costs {price}, and cash is {player.cash}")
        if price - player.cash > self.credit:
            reason = f"{what} costs {price}, cash is {player.cash}, and {self.credit} may be borrowed"
            raise Refusal("R51", "loan_limit", reason)

    def pay(self, price: int) -> list[Event]:
        """Charges a price that `check_funds` has accepted, with a loan for any shortfall."""
        player = self.player
        if (shortfall := price - player.cash) > 0:
            player.cash, player.debt = 0, player.debt + 2 * shortfall
            return [Borrowed(self.position.turn.seat, shortfall)]
        player.cash -= price
        return []

    def slow_down(self) -> None:
        """Halves the steps left, at most once a turn (R16)."""
        turn = self.position.turn
        if not turn.half_rate:
            turn.half_rate = True
            turn.steps_left = self.board.rules.halve(turn.steps_left)

    def apply_weather(self) -> None:
        if self.position.active_events and self.player.at in self.hazards.slow:
            self.slow_down()
