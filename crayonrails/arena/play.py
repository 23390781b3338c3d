"""Plays one fixture in this process, and records how it went."""

import io
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from crayonrails.actions import Action, Cause, Resign
from crayonrails.arena.entrants import warm_up_once
from crayonrails.arena.file_use import Digests, as_used, watching
from crayonrails.arena.finish_order import Finish, finishes
from crayonrails.arena.fixtures import Fixture
from crayonrails.bot import bot_traceback, seat_bot
from crayonrails.events import Ending
from crayonrails.local import Driver, drive
from crayonrails.log import Seat
from crayonrails.match import Match, Standing
from crayonrails.reason_buffer import ReasonBuffer
from crayonrails.view import View

_OnCall = Callable[[int, int], None]


class SeatRecord(Struct, frozen=True):
    """`failure` says why the bot forfeited, if it did. `place` and `cash_needed` are as in `Finish`."""

    name: str
    cash: int
    refused_actions: int
    think_seconds: float
    failure: str | None
    place: int | None = None
    cash_needed: int | None = None
    cause: Cause | None = None
    """Why the seat left the game, if it did."""


class GameRecord(Struct, frozen=True, omit_defaults=True):
    """`players` are in seat order. `log` is the text of the game's log, if it was asked for.

    `deal` is equal for games on the same board and the same order of cards.
    """

    game: int
    seed: int
    deck: str | None
    winner: str | None
    turns: int
    ending: Ending | None
    players: tuple[SeatRecord, ...]
    log: str | None = None
    deal: str | None = None

    @property
    def won_by_play(self) -> bool:
        """False if every rival resigned, which says nothing of how long a win takes."""
        return self.winner is not None and self.ending != "last_player"


class Crash(NamedTuple):
    """In an earlier try at the game, the bot brought its process down at this call. Call 0 is its constructor."""

    call: int
    failure: str
    cause: Cause = "error"


class PlayedGame(NamedTuple):
    record: GameRecord
    files: Digests
    """The digests of the bots' files, as the process that played the game saw them."""


def play_fixture(
    fixture: Fixture, files: Iterable[str], keep_log: bool, crashes: Mapping[int, Crash], on_call: _OnCall
) -> PlayedGame:
    """`files` are the bots' known files, `crashes` are by seat, and `on_call(seat, call)` precedes each bot call."""
    reasons, log = (ReasonBuffer(), io.StringIO()) if keep_log else (None, None)
    with watching(used := set(files), in_game=True):
        seats = [Seat(entrant.name, entrant.name) for entrant in fixture.seats]
        contestants = [_Contestant(fixture, seat, crashes.get(seat), on_call, reasons) for seat in range(len(seats))]
        match = Match.begin(fixture.board, seats, fixture.seed, fixture.stacked, log)
        drive(match, [contestant.decide for contestant in contestants], reasons)
        result = match.result()
        players = tuple(map(_Contestant.record, contestants, result.players, finishes(match.game)))
    outcome = result.winner, result.turns, result.ending, players, log.getvalue() if log else None
    return PlayedGame(GameRecord(fixture.game, fixture.seed, fixture.deck, *outcome, fixture.deal), as_used(used))


class _Contestant:
    """A seat's driver, which also resigns for a bot that cannot be made or that is about to crash."""

    def __init__(
        self, fixture: Fixture, seat: int, crash: Crash | None, on_call: _OnCall, reasons: ReasonBuffer | None
    ) -> None:
        self._seat, self._crash, self._on_call = seat, crash, on_call
        self._calls = 0
        self._driver: Driver | None = None
        self._failure: str | None = None
        self._cause: Cause = "error"
        if self._may_call():
            try:
                bot = seat_bot(fixture.seats[seat].make(), fixture.seed, seat)
                warm_up_once(type(bot))
                self._driver = Driver(reasons.attach(bot) if reasons else bot)
            except (Exception, SystemExit) as error:
                self._failure = bot_traceback(error)

    def decide(self, view: View) -> Action:
        return self._driver.decide(view) if self._driver and self._may_call() else Resign(self._cause)

    def record(self, player: Standing, finish: Finish) -> SeatRecord:
        failure = self._failure or (self._driver.failure if self._driver else None)
        if player.cause == "limit":
            failure = failure or "its actions filled its share of the log"
        seconds = self._driver.think_seconds if self._driver else 0.0
        return SeatRecord(player.name, player.cash, player.refused_actions, seconds, failure, *finish, player.cause)

    def _may_call(self) -> bool:
        if self._crash and self._calls >= self._crash.call:
            self._failure, self._cause = self._crash.failure, self._crash.cause
            return False
        self._on_call(self._seat, self._calls)
        self._calls += 1
        return True
