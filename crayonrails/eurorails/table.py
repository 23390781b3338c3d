"""Follows a game from the server's states, for one seat."""

import re

from crayonrails.actions import Cause
from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError
from crayonrails.eurorails.atlas import Atlas
from crayonrails.eurorails.messages import State, Update
from crayonrails.eurorails.news import news_between
from crayonrails.eurorails.views import view_of
from crayonrails.events import Drew, Ending, Event, TurnBegan
from crayonrails.match import Result, Standing
from crayonrails.names import numbered
from crayonrails.view import View

_WIN = re.compile(r"(.*) wins the game!|Multiple players met victory conditions\. (.*) wins with ECU \d+M!", re.DOTALL)


class Table:
    def __init__(self, imported: Board, start: State, token: str) -> None:
        seats = [player.id for player in start.players]
        if token not in seats:
            raise CrayonError("the server began the game without a seat for this player")
        self.seat = seats.index(token)
        self.names = numbered(player.name for player in start.players)
        self.atlas = Atlas(imported, start.game_settings)
        self.state = start
        self.ending: Ending | None = None
        self._winner: int | None = None
        self._turns_passed = 0
        """Those that the server skipped included."""
        self._news: list[Event] = []
        self._view: View | None = None
        self.observe(Update(state=start))

    @property
    def round(self) -> int:
        return self._turns_passed // len(self.names) + 1

    @property
    def is_own_turn(self) -> bool:
        return self.state.current_player_index == self.seat

    @property
    def view(self) -> View:
        assert self._view is not None
        return self._view

    def observe(self, update: Update) -> None:
        if self.ending:
            return
        try:
            self._follow(update)
        except (LookupError, ValueError, BadInput) as error:
            raise CrayonError(
                f"the server's game does not fit the board ({error}); import it from the version that the server runs"
            ) from None

    def take_news(self) -> list[Event]:
        news, self._news = self._news, []
        return news

    def result(self, bot_name: str, refused_actions: int, left_by: Cause | None) -> Result:
        """The server does not tell of rivals' refusals."""
        players = [
            Standing(name, player.difficulty, player.cash, 0, player.abandoned)
            for name, player in zip(self.names, self.state.players, strict=True)
        ]
        own = players[self.seat]
        players[self.seat] = Standing(own.name, bot_name, own.cash, refused_actions, left_by is not None, left_by)
        winner = None if self._winner is None else self.names[self._winner]
        return Result(winner, min(self.round, self.atlas.board.rules.turn_limit), self.ending, players)

    def _follow(self, update: Update) -> None:
        state, happening, before = update.state, update.ui_event, self._view
        winner = _winner_of(update)
        passed = max(state.turn - self.state.turn, happening.type == "turnChanged" and winner is None)
        if passed:
            # The server's count leaves out the turns that it skips. A game ends in the last seat's turn.
            on_turn = state.current_player_index if winner is None else len(self.names) - 1
            passed += (on_turn - self.state.current_player_index - passed) % len(self.names)
        self._turns_passed += passed
        acted = not passed and before is not None and (before.position.turn.acted or bool(happening.type))
        self.state, self._view = state, view_of(self.atlas, state, self.seat, self.round, acted)

        if before is None:
            self._news += [Drew(self.seat, card) for card in self.view.hand]
        else:
            self._news += news_between(self.atlas, before, self.view, happening)
        if passed or before is None:
            self._news.append(TurnBegan(state.current_player_index, self.round))

        if winner is not None:
            # Two players may bear the winner's name.
            named = [seat for seat, player in enumerate(state.players) if player.name == winner]
            self.ending, self._winner = "goal", max(named, key=lambda seat: state.players[seat].cash)
        elif self.round > self.atlas.board.rules.turn_limit:
            self.ending = "turn_limit"


def _winner_of(update: Update) -> str | None:
    """The winner's name, if the game is over.

    There is no `gameOver` if the server's timer ended the last turn, or for a client that was away. The log tells.
    """
    if update.ui_event.type not in ("turnChanged", ""):
        return update.ui_event.winner
    names = {player.name for player in update.state.players}
    wins = (found[1] or found[2] for found in map(_WIN.fullmatch, update.state.game_log) if found)
    return next((name for name in wins if name in names), None)
