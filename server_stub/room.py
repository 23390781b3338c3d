"""Who is at one game, from its opening to its end."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from crayonrails.log import Seat
from crayonrails.messages import HUMAN, Listing, Over, Waiting
from crayonrails.names import numbered
from server_stub.admission import Share
from server_stub.outbox import Outbox, Peer
from server_stub.plans import Plan
from server_stub.storage.game_files import GameFiles
from server_stub.table import Envelope, Table


class Priority(IntEnum):
    """Who waits for a game's bots. The lowest number goes first."""

    PEOPLE = 0
    PROGRAMS = 1
    BACKGROUND = 2


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass
class Guest:
    """A client's seat. `peer` is None while the client is away."""

    seat: Seat
    token_hash: str
    peer: Peer | None = None


@dataclass(eq=False)
class Room:
    """Clients sit in the order of their coming, and the server's bots after them."""

    game_id: str
    plan: Plan
    share: Share
    """That of the client who opened it."""
    changed_rules: dict[str, Any]
    """Those that differ from the server's own."""
    last_occupied: float
    guests: list[Guest] = field(default_factory=list)
    bots: list[Peer] = field(default_factory=list)
    watchers: set[Peer] = field(default_factory=set)
    opener: str | None = None
    """The token hash of the client who opened it, which leads back here after a dropped connection."""
    has_waiting_file: bool = False
    table: Table | None = None
    files: GameFiles | None = None
    outbox: Outbox = field(default_factory=Outbox)
    bot_is_queued: bool = False
    """The server's bot on turn has yet to be given a thread."""
    is_closed: bool = False

    @property
    def free_seats(self) -> int:
        return self.plan.players - len(self.plan.bots) - len(self.guests)

    @property
    def is_deserted(self) -> bool:
        """No client has a seat in it, and none is watching."""
        return not self.guests and not self.watchers

    @property
    def is_attended(self) -> bool:
        """A client is connected to it, or has a seat to come back to."""
        return bool(self.watchers or self._guests_in_play() or any(guest.peer for guest in self.guests))

    @property
    def priority(self) -> Priority | None:
        """None if its bots do not play at all."""
        if present := [guest.seat.bot for guest in self._guests_in_play() if guest.peer]:
            return Priority.PEOPLE if HUMAN in present else Priority.PROGRAMS
        return None if self.is_deserted else Priority.BACKGROUND

    def seats(self) -> tuple[Seat, ...]:
        seats = [guest.seat for guest in self.guests] + [Seat(bot.name, bot.name) for bot in self.plan.bots]
        names = numbered(seat.name for seat in seats)
        return tuple(Seat(name, seat.bot) for name, seat in zip(names, seats, strict=True))

    def listing(self) -> Listing:
        plan, round_ = self.plan, self.table.match.game.position.round if self.table else 0
        return Listing(
            self.game_id, plan.board.name, plan.players, self.seats(), round_, self.changed_rules, plan.hints
        )

    def guest_with(self, hashed_token: str) -> Guest | None:
        return next((guest for guest in self.guests if guest.token_hash == hashed_token), None)

    def seat_of(self, peer: Peer) -> int | None:
        seated = self._seated()
        return seated.index(peer) if peer in seated else None

    def peers(self) -> list[Peer]:
        return [peer for peer in (*self._seated(), *self.watchers) if peer]

    def remove(self, peer: Peer) -> None:
        """Before the start, a client who leaves gives the seat up, unless the game is casual."""
        self.watchers.discard(peer)
        self.outbox.forget(peer)
        for guest in self.guests:
            if guest.peer is peer:
                guest.peer = None
                if not self.table and not self.plan.casual:
                    self.guests.remove(guest)
                    self.brief(self.peers(), self.last_occupied)
                return

    def brief(self, peers: Iterable[Peer], now: float) -> None:
        """Tells each how the game stands."""
        table = self.table
        for peer in peers:
            self.outbox.send(peer, table.state_for(self.seat_of(peer), now) if table else Waiting(self.listing()))
            if table and table.is_over:
                self.outbox.send(peer, Over(self.game_id, table.match.result()))

    def deliver(self, letters: Iterable[Envelope]) -> None:
        seated = self._seated()
        for seat, message in letters:
            for peer in self.watchers if seat is None else [seated[seat]]:
                if peer:
                    self.outbox.send(peer, message)

    def _guests_in_play(self) -> list[Guest]:
        causes = self.table.match.causes if self.table else None
        return [guest for seat, guest in enumerate(self.guests) if not (causes and causes[seat])]

    def _seated(self) -> list[Peer | None]:
        return [*(guest.peer for guest in self.guests), *self.bots]
