"""Plays a match in this process, with no socket."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crayonrails.actions import Action, Resign, well_formed
from crayonrails.board import Board
from crayonrails.boardfile import DeckCard
from crayonrails.bot import Bot, bot_traceback, seat_bot
from crayonrails.errors import MalformedAction, Refusal
from crayonrails.log import MAX_BYTES_PER_SEAT, Seat
from crayonrails.match import Match
from crayonrails.position import Position
from crayonrails.reason_buffer import ReasonBuffer
from crayonrails.view import Observer, View

MAX_ACTIONS_A_TURN = 200
"""Refused actions count too. No turn needs a quarter of these, so a bot that reaches the limit is looping."""


@dataclass
class Driver:
    """Asks one bot for its actions. A bot that fails forfeits, and `failure` says why."""

    bot: Bot
    think_seconds: float = 0.0
    """CPU time."""
    failure: str | None = None
    _prepared: bool = False
    _round: int = 0
    _actions_this_turn: int = 0

    def decide(self, view: View) -> Action:
        if view.position.round != self._round:
            self._round, self._actions_this_turn = view.position.round, 0
        self._actions_this_turn += 1
        if self._actions_this_turn >= MAX_ACTIONS_A_TURN:
            last = f"; the last was refused ({view.refusal})" if view.refusal else ""
            self.failure = f"it did not end its turn in {MAX_ACTIONS_A_TURN} actions{last}"
            return Resign("limit")
        started = time.thread_time()
        try:
            if not self._prepared:
                self._prepared = True
                self.bot.prepare(view.board)
            return well_formed(self.bot.act(view))
        except MalformedAction as error:
            self.failure = str(error)
        except (Exception, SystemExit) as error:
            self.failure = bot_traceback(error)
        finally:
            self.think_seconds += time.thread_time() - started
        return Resign("error")


def play_game(board: Board, bots: Sequence[Bot], seed: int, stacked: Sequence[DeckCard] | None = None) -> Position:
    """Deals and plays a whole game, and returns its last position. A bot that fails raises `RuntimeError`."""
    match = Match.begin(board, [Seat(str(seat), "learner") for seat in range(len(bots))], seed, stacked)
    for driver in play_out(match, [seat_bot(bot, seed, seat) for seat, bot in enumerate(bots)]):
        if driver.failure:
            raise RuntimeError(driver.failure)
    return match.game.position


def play_out(match: Match, bots: Sequence[Bot]) -> list[Driver]:
    """Plays a new match to its end, with one bot for each seat."""
    drivers = [Driver(bot) for bot in bots]
    drive(match, [driver.decide for driver in drivers])
    return drivers


def drive(match: Match, deciders: Sequence[Callable[[View], Action]], reasons: ReasonBuffer | None = None) -> None:
    """Plays a new match to its end, asking each seat's function for actions. `reasons` go into the log."""
    game = match.game
    observers = [Observer(game.board, len(deciders), seat) for seat in range(len(deciders))]
    events, refusal = game.deal, None
    while not game.position.ending:
        for seat, observer in enumerate(observers):
            observer.observe(game.events_for(seat, events))
        seat = game.position.turn.seat
        if match.logged_bytes[seat] >= MAX_BYTES_PER_SEAT:
            action: Action = Resign("limit")
        else:
            action = deciders[seat](observers[seat].view(game.position_for(seat), refusal))
        try:
            events, refusal = match.submit(seat, action, reasons.take() if reasons else None), None
        except Refusal as error:
            # Its traceback would lead a bot to the game, and so to the deck.
            events, refusal = [], Refusal(error.rule, error.code, error.reason)
