"""Who is in one game, from its opening to its end, and the messages that are held for them."""

import asyncio
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol

from crayonrails.log import Seat
from crayonrails.messages import HUMAN, Listing, Over, Paused, Reply, Resumed, Waiting
from crayonrails.names import numbered
from server_stub.admission import ClientQuota
from server_stub.game_config import GameConfig
from server_stub.storage.game_files import GameFiles
from server_stub.table import Envelope, Table


class Peer(Protocol):
    """A client's connection, or one of the server's bots."""

    def send(self, message: Reply) -> None:
        """Must not wait, or call back into the lobby."""


class Outbox:
    """Holds a game's messages back until the events that they report are saved."""

    def __init__(self) -> None:
        self.released = asyncio.Event()
        """Set while nothing is held."""
        self.released.set()
        self._held: list[tuple[Peer, Reply]] = []
        self._pause: Paused | None = None
        self._notified: set[Peer] = set()

    @property
    def is_holding(self) -> bool:
        return not self.released.is_set()

    @property
    def is_paused(self) -> bool:
        return self._pause is not None

    def send(self, peer: Peer, message: Reply) -> None:
        if self.is_holding:
            self._held.append((peer, message))
            self._send_pause(peer)
        else:
            peer.send(message)

    def hold(self) -> None:
        self.released.clear()

    def pause(self, peers: Iterable[Peer], notice: Paused) -> None:
        """Tells `peers`, and anyone who comes later, why the wait will be long."""
        self._pause = notice
        for peer in peers:
            self._send_pause(peer)

    def release(self) -> None:
        if self._pause:
            for peer in self._notified:
                peer.send(Resumed(self._pause.game))
        for peer, message in self._held:
            peer.send(message)
        self.discard()

    def discard(self) -> None:
        self._held, self._pause, self._notified = [], None, set()
        self.released.set()

    def forget(self, peer: Peer) -> None:
        self._held = [each for each in self._held if each[0] is not peer]
        self._notified.discard(peer)

    def _send_pause(self, peer: Peer) -> None:
        if self._pause and peer not in self._notified:
            self._notified.add(peer)
            peer.send(self._pause)


class Priority(IntEnum):
    """Who is waiting for a game's bots. The lowest number goes first."""

    PEOPLE = 0
    PROGRAMS = 1
    BACKGROUND = 2


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@dataclass
class Occupant:
    """A client who holds a seat. `peer` is None while the client is away."""

    seat: Seat
    token_hash: str
    peer: Peer | None = None


@dataclass(eq=False)
class Room:
    """Clients sit in the order in which they joined, and the server's bots after them."""

    game_id: str
    config: GameConfig
    quota: ClientQuota
    """The quota of the client who opened the game."""
    changed_rules: dict[str, Any]
    """The rules that differ from the server's own."""
    last_occupied: float
    occupants: list[Occupant] = field(default_factory=list)
    bots: list[Peer] = field(default_factory=list)
    watchers: set[Peer] = field(default_factory=set)
    opener: str | None = None
    """The token hash of the client who opened the game, so that it finds the game again after reconnecting."""
    has_waiting_file: bool = False
    table: Table | None = None
    files: GameFiles | None = None
    outbox: Outbox = field(default_factory=Outbox)
    bot_is_queued: bool = False
    """Whether the server's bot on turn is waiting for a thread."""
    is_closed: bool = False

    @property
    def free_seats(self) -> int:
        return self.config.players - len(self.config.bots) - len(self.occupants)

    @property
    def is_deserted(self) -> bool:
        """Whether no client has a seat or is watching."""
        return not self.occupants and not self.watchers

    @property
    def is_attended(self) -> bool:
        """Whether a client is connected, or has a seat to come back to."""
        return bool(self.watchers or self._still_playing() or any(occupant.peer for occupant in self.occupants))

    @property
    def priority(self) -> Priority | None:
        """None if the game's bots should not play at all."""
        if present := [occupant.seat.bot for occupant in self._still_playing() if occupant.peer]:
            return Priority.PEOPLE if HUMAN in present else Priority.PROGRAMS
        return None if self.is_deserted else Priority.BACKGROUND

    def seats(self) -> tuple[Seat, ...]:
        seats = [occupant.seat for occupant in self.occupants] + [Seat(bot.name, bot.name) for bot in self.config.bots]
        names = numbered(seat.name for seat in seats)
        return tuple(Seat(name, seat.bot) for name, seat in zip(names, seats, strict=True))

    def listing(self) -> Listing:
        config, round_ = self.config, self.table.match.game.position.round if self.table else 0
        return Listing(
            self.game_id, config.board.name, config.players, self.seats(), round_, self.changed_rules, config.hints
        )

    def occupant_for(self, hashed_token: str) -> Occupant | None:
        return next((occupant for occupant in self.occupants if occupant.token_hash == hashed_token), None)

    def seat_of(self, peer: Peer) -> int | None:
        seated = self._seated()
        return seated.index(peer) if peer in seated else None

    def peers(self) -> list[Peer]:
        return [peer for peer in (*self._seated(), *self.watchers) if peer]

    def remove(self, peer: Peer) -> None:
        """Before the start, a client who leaves gives the seat up, unless the game is casual."""
        self.watchers.discard(peer)
        self.outbox.forget(peer)
        for occupant in self.occupants:
            if occupant.peer is peer:
                occupant.peer = None
                if not self.table and not self.config.casual:
                    self.occupants.remove(occupant)
                    self.send_state(self.peers(), self.last_occupied)
                return

    def send_state(self, peers: Iterable[Peer], now: float) -> None:
        table = self.table
        for peer in peers:
            self.outbox.send(peer, table.state_for(self.seat_of(peer), now) if table else Waiting(self.listing()))
            if table and table.is_over:
                self.outbox.send(peer, Over(self.game_id, table.match.result()))

    def deliver(self, envelopes: Iterable[Envelope]) -> None:
        seated = self._seated()
        for seat, message in envelopes:
            for peer in self.watchers if seat is None else [seated[seat]]:
                if peer:
                    self.outbox.send(peer, message)

    def _still_playing(self) -> list[Occupant]:
        causes = self.table.match.causes if self.table else None
        return [occupant for seat, occupant in enumerate(self.occupants) if not (causes and causes[seat])]

    def _seated(self) -> list[Peer | None]:
        return [*(occupant.peer for occupant in self.occupants), *self.bots]
