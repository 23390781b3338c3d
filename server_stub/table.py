"""A running game as a plain object: a message and the time go in, addressed messages come out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from crayonrails.actions import Action, Cause, Resign
from crayonrails.errors import Refusal
from crayonrails.events import Event, TurnBegan
from crayonrails.log import Entry, Log, Refused
from crayonrails.match import Match
from crayonrails.messages import MORE_RULES, Act, Limits, Over, Rejected, Reply, State, Update
from crayonrails.reasons import Reasons
from crayonrails.view import View

_OWN_FORFEITS: dict[Cause, str] = {"error": "the bot raised an error", "limit": "the bot did not end its turn"}
"""The forfeits that a player reports itself."""


class Envelope(NamedTuple):
    """A message for a seat, or for every watcher if `seat` is None."""

    seat: int | None
    message: Reply


class Table:
    def __init__(
        self,
        game_id: str,
        match: Match,
        limits: Limits,
        now: float,
        past: Iterable[Entry] = (),
        allows_hints: bool = False,
        hints: Sequence[int] = (),
    ) -> None:
        """`past` holds the entries that `match` has already played, and `hints` counts the hints given so far."""
        self.game_id = game_id
        self.match = match
        self.step = 0
        """How many actions are in the log, refused ones included."""
        self.allows_hints = allows_hints
        self.hints = list(hints or match.hints)
        """Counts by seat. Hints that `match` has not counted yet are logged with the seat's next action."""
        self._game = match.game
        self._limits = limits
        self._audience = (*range(len(match.seats)), None)
        self._events = list(match.game.deal)
        self._entries: list[tuple[int, Entry]] = []
        self._refused: Refused | None = None
        self._turn_began = now
        self._actions_this_turn = 0
        self._actions_by_seat = [0] * len(match.seats)
        for entry in past:
            self._record(replace(entry, reasons=None), now)

    @property
    def is_over(self) -> bool:
        return self._game.position.ending is not None

    def state_for(self, seat: int | None, now: float) -> State:
        game = self._game
        rules = msgspec.to_builtins(game.board.rules)
        more_rules = {key: rules.pop(key) for key in MORE_RULES}
        return State(
            self.game_id,
            seat,
            self.match.seats,
            game.board.file,
            rules,
            self.step,
            list(game.events_for(seat, self._events)),
            game.position_for(seat),
            self._refused_for(seat),
            self._seconds_left(now),
            more_rules,
            self.allows_hints,
        )

    def view_for(self, seat: int) -> View:
        """A copy, which another thread may read while the game goes on."""
        game = self._game
        news = list(game.events_for(seat, self._events))
        return View(game.board, game.position_for(seat), game.track.copy(), seat, news)

    def log(self) -> Log:
        """The log without the bots' reasons. Its entries grow with the game, and another thread may read them."""
        return Log(self.match.header(), 1, True, self._entries)

    def check_move(self, seat: int, step: int) -> None:
        if step != self.step:
            raise Rejected("stale_step", f"the action is for step {step}, and the game is at step {self.step}")
        if seat != (on_turn := self._game.position.turn.seat):
            raise Rejected("out_of_turn", f"R8: it is the turn of seat {on_turn}, not of seat {seat}")

    def act(self, seat: int, act: Act, now: float) -> list[Envelope]:
        """Raises `Rejected`, with nothing logged, unless it is this seat's move at this step."""
        self.check_move(seat, act.step)
        if act.reasons and len(msgspec.json.encode(act.reasons)) > self._limits.reasons_bytes:
            raise Rejected("bad_request", f"an action's reasons take at most {self._limits.reasons_bytes:,} bytes")
        cause = act.action.cause if isinstance(act.action, Resign) else "resignation"
        if cause == "clock":
            raise Rejected("bad_request", "only the server's clock gives the cause 'clock'")
        return self._submit(seat, act.action, now, act.reasons, _OWN_FORFEITS.get(cause)) + self.enforce_limits(now)

    def delay_clock(self, seconds: float, now: float) -> None:
        """Does not charge the player on turn for the last `seconds`."""
        self._turn_began = min(self._turn_began + seconds, now)

    def enforce_limits(self, now: float) -> list[Envelope]:
        """Makes the player on turn forfeit if it is out of time or beyond a limit."""
        envelopes = []
        while not self.is_over and (reason := self._exceeded_limit(now)):
            forfeit = Resign("clock" if self._seconds_left(now) == 0 else "limit")
            envelopes += self._submit(self._game.position.turn.seat, forfeit, now, forfeit=reason)
        return envelopes

    def _exceeded_limit(self, now: float) -> str | None:
        limits, seat = self._limits, self._game.position.turn.seat
        if self._seconds_left(now) == 0:
            return f"the turn took more than {limits.turn_seconds:,.10g} seconds"
        if self._actions_this_turn >= limits.actions_a_turn:
            return f"the turn did not end in {limits.actions_a_turn} actions"
        if self._actions_by_seat[seat] >= limits.actions_a_player:
            return f"the player has used all {limits.actions_a_player} actions that a game allows"
        if self.match.logged_bytes[seat] >= limits.log_bytes_a_player:
            return f"the player has filled all {limits.log_bytes_a_player:,} bytes of log that a game allows"
        return None

    def _submit(
        self, actor: int, action: Action, now: float, reasons: Reasons | None = None, forfeit: str | None = None
    ) -> list[Envelope]:
        hints = self.hints[actor] - self.match.hints[actor]
        try:
            events, refused = self.match.submit(actor, action, reasons, hints), None
        except Refusal as refusal:
            events, refused = [], Refused.of(refusal)
        self._record(Entry(actor, action, events, refused, None, hints), now)
        envelopes = [Envelope(seat, self._update_for(seat, actor, events, now, forfeit)) for seat in self._audience]
        if self.is_over:
            envelopes += [Envelope(seat, Over(self.game_id, self.match.result())) for seat in self._audience]
        return envelopes

    def _record(self, entry: Entry, now: float) -> None:
        self.step += 1
        self._entries.append((self.step + 1, entry))
        self._events += entry.events
        self._refused = entry.refused
        self._actions_by_seat[entry.seat] += 1
        self._actions_this_turn += 1
        if any(isinstance(event, TurnBegan) for event in entry.events):
            self._turn_began, self._actions_this_turn = now, 0

    def _update_for(self, seat: int | None, actor: int, events: list[Event], now: float, forfeit: str | None) -> Update:
        seen, position = self._game.events_for(seat, events), self._game.position_for(seat)
        return Update(self.step, actor, seen, position, self._refused_for(seat), self._seconds_left(now), forfeit)

    def _refused_for(self, seat: int | None) -> Refused | None:
        """A refusal may quote a card in hand (R6), so only the refused player, who is still on turn, sees it."""
        return self._refused if seat == self._game.position.turn.seat else None

    def _seconds_left(self, now: float) -> float | None:
        allowed = self._limits.turn_seconds
        return None if allowed is None else max(0.0, round(self._turn_began + allowed - now, 3))
