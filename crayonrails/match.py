"""A game with its seats, its counts of refusals and its log. The server, the arena and replay all use it."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from crayonrails.actions import Action, Cause, Resign, well_formed
from crayonrails.board import Board
from crayonrails.boardfile import DeckCard
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Ending, Event
from crayonrails.log import MAX_REASONS_BYTES_PER_SEAT, Entry, Header, LogSink, Refused, Seat, make_header, write_line
from crayonrails.reasons import Reasons
from crayonrails.referee.game import Game, new_deck


class Standing(Struct, frozen=True):
    """A player's result. `resigned` is true for any player who left, `cause` says why, and `hints` is a count."""

    name: str
    bot: str
    cash: int
    refused_actions: int
    resigned: bool
    cause: Cause | None = None
    hints: int = 0


class Result(Struct, frozen=True):
    """`winner` is a player's name. `ending` is null for a game that has not ended."""

    winner: str | None
    turns: int
    ending: Ending | None
    players: list[Standing]


class Match:
    def __init__(self, game: Game, seats: Sequence[Seat], log: LogSink | None = None) -> None:
        """Continues `game`. If `log` is given, it already holds the game so far."""
        self.game = game
        self.seats = tuple(seats)
        self.log = log
        self.second_log: LogSink | None = None
        """A second sink, which gets the same lines as `log`."""
        self.refused_actions = [0] * len(seats)
        self.causes: list[Cause | None] = [None] * len(seats)
        self.hints = [0] * len(seats)
        self.logged_bytes = [0] * len(seats)
        """The size of each seat's lines without reasons. It is counted even with no log, so that play is the same."""
        self._stacked: Sequence[DeckCard] | None = None
        self._reasons_bytes = [0] * len(seats)

    @classmethod
    def begin(
        cls,
        board: Board,
        seats: Sequence[Seat],
        seed: int,
        stacked: Sequence[DeckCard] | None = None,
        log: LogSink | None = None,
    ) -> "Match":
        match = cls(Game(board, len(seats), new_deck(board, seed, stacked)), seats, log)
        match._stacked = stacked
        if log:
            write_line(log, match.header())
        return match

    def header(self) -> Header:
        return make_header(self.game.board, self.seats, self._stacked, self.game.deal)

    def submit(self, seat: int, action: Action, reasons: Reasons | None = None, hints: int = 0) -> list[Event]:
        """Like `Game.apply`, but also logs the action, even a refused one, with the `hints` given since the last."""
        if not 0 <= seat < len(self.seats):
            raise BadInput(f"the game has no seat {seat}")
        action = well_formed(action)
        if reasons:
            # Reasons beyond the seat's limit are dropped, so that the log stays small enough to be read.
            self._reasons_bytes[seat] += len(msgspec.json.encode(reasons))
            reasons = reasons if self._reasons_bytes[seat] <= MAX_REASONS_BYTES_PER_SEAT else None
        try:
            events = self.game.apply(seat, action)
        except Refusal as refusal:
            self.refused_actions[seat] += 1
            self._record(Entry(seat, action, [], Refused.of(refusal), reasons, hints))
            raise
        if isinstance(action, Resign):
            self.causes[seat] = action.cause
        self._record(Entry(seat, action, events, None, reasons, hints))
        return events

    def result(self) -> Result:
        position = self.game.position
        players = [
            Standing(seat.name, seat.bot, player.cash, refused, player.resigned, cause, hints)
            for seat, player, refused, cause, hints in zip(
                self.seats, position.players, self.refused_actions, self.causes, self.hints, strict=True
            )
        ]
        winner = None if position.winner is None else self.seats[position.winner].name
        return Result(winner, position.round, position.ending, players)

    def _record(self, entry: Entry) -> None:
        self.hints[entry.seat] += entry.hints
        self.logged_bytes[entry.seat] += len(msgspec.json.encode(replace(entry, reasons=None))) + 1
        for log in (self.log, self.second_log):
            if log:
                write_line(log, entry)
