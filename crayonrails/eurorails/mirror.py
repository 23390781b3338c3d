"""One seat's copy of the game, kept up to date from the server's states."""

import re

from crayonrails.actions import Cause
from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError
from crayonrails.eurorails.decode import decode_view, events_between
from crayonrails.eurorails.mapping import BoardMapping
from crayonrails.eurorails.messages import ServerState, StateUpdate
from crayonrails.events import Drew, Ending, Event, TurnBegan
from crayonrails.match import Result, Standing
from crayonrails.names import numbered
from crayonrails.view import View

_WIN = re.compile(r"(.*) wins the game!|Multiple players met victory conditions\. (.*) wins with ECU \d+M!", re.DOTALL)


class GameMirror:
    def __init__(self, imported: Board, start: ServerState, token: str) -> None:
        seats = [player.id for player in start.players]
        if token not in seats:
            raise CrayonError("the server began the game without a seat for this player")
        self.seat = seats.index(token)
        self.names = numbered(player.name for player in start.players)
        self.mapping = BoardMapping(imported, start.game_settings)
        self.state = start
        self.ending: Ending | None = None
        self._winner: int | None = None
        self._turns_passed = 0
        """This includes the turns that the server skipped."""
        self._events: list[Event] = []
        self._last_view: View | None = None
        self.observe(StateUpdate(state=start))

    @property
    def round(self) -> int:
        return self._turns_passed // len(self.names) + 1

    @property
    def is_own_turn(self) -> bool:
        return self.state.current_player_index == self.seat

    def observe(self, update: StateUpdate) -> None:
        if self.ending:
            return
        try:
            self._update(update)
        except (LookupError, ValueError, BadInput) as error:
            raise CrayonError(
                f"the server's game does not fit the board ({error}); import it from the version that the server runs"
            ) from None

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def result(self, bot_name: str, refused_actions: int, exit_cause: Cause | None) -> Result:
        """Rivals have 0 refused actions, since the server does not report theirs."""
        players = [
            Standing(name, player.difficulty, player.cash, 0, player.abandoned)
            for name, player in zip(self.names, self.state.players, strict=True)
        ]
        own = players[self.seat]
        players[self.seat] = Standing(own.name, bot_name, own.cash, refused_actions, exit_cause is not None, exit_cause)
        winner = None if self._winner is None else self.names[self._winner]
        return Result(winner, min(self.round, self.mapping.board.rules.turn_limit), self.ending, players)

    def _update(self, update: StateUpdate) -> None:
        state, ui_event, before = update.state, update.ui_event, self._last_view
        winner = _winner_of(update)
        passed = max(state.turn - self.state.turn, ui_event.type == "turnChanged" and winner is None)
        if passed:
            # The server's count leaves out the turns that it skips. A game ends in the last seat's turn.
            on_turn = state.current_player_index if winner is None else len(self.names) - 1
            passed += (on_turn - self.state.current_player_index - passed) % len(self.names)
        self._turns_passed += passed
        acted = not passed and before is not None and (before.position.turn.acted or bool(ui_event.type))
        self.view = self._last_view = decode_view(self.mapping, state, self.seat, self.round, acted)
        self.state = state

        if before is None:
            self._events += [Drew(self.seat, card) for card in self.view.hand]
        else:
            self._events += events_between(self.mapping, before, self.view, ui_event)
        if passed or before is None:
            self._events.append(TurnBegan(state.current_player_index, self.round))

        if winner is not None:
            # Two players may have the winner's name.
            named = [seat for seat, player in enumerate(state.players) if player.name == winner]
            self.ending, self._winner = "goal", max(named, key=lambda seat: state.players[seat].cash)
        elif self.round > self.mapping.board.rules.turn_limit:
            self.ending = "turn_limit"


def _winner_of(update: StateUpdate) -> str | None:
    """The winner's name, if the game is over.

    No `gameOver` comes if the server's timer ended the last turn or the client was away, so the game log is read too.
    """
    if update.ui_event.type not in ("turnChanged", ""):
        return update.ui_event.winner
    names = {player.name for player in update.state.players}
    wins = (found[1] or found[2] for found in map(_WIN.fullmatch, update.state.game_log) if found)
    return next((name for name in wins if name in names), None)
