"""All the games of a server. Like a table, it is told the time and never waits."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from crayonrails.bot import BotType
from crayonrails.errors import CrayonError
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.messages import Act, Error, Join, Left, Limits, Listing, Rejected, Seated
from crayonrails.names import clean_name
from server_stub.plans import Plan, weight_of
from server_stub.room import Guest, Peer, Room, token_hash
from server_stub.storage.archive import Archive, SavedGame, Secrets
from server_stub.table import Letter, Table

logger = logging.getLogger(__name__)

BotSeater = Callable[["Lobby", BotType, Plan, int], Peer]
"""Makes the peer that plays one of the server's bots. The number is the game's seed."""


class Lobby:
    """A peer is at one game at most. A request that is not carried out raises `Rejected` and changes nothing."""

    def __init__(self, limits: Limits, archive: Archive | None, seat_bot: BotSeater) -> None:
        self.rooms: dict[str, Room] = {}
        self._limits = limits
        self._archive = archive
        self._seat_bot = seat_bot
        self._room_of: dict[Peer, Room] = {}

    def listings(self) -> list[Listing]:
        return [room.listing() for room in self.rooms.values()]

    def games_of(self, token: str) -> tuple[str, ...]:
        hashed = token_hash(token)
        return tuple(room.game_id for room in self.rooms.values() if room.guest_with(hashed))

    def room_for(self, join: Join, plan: Plan | None = None) -> Room | None:
        """Where a `join` that names no game belongs: with its token, or in the oldest game that waits for it."""
        if join.token:
            hashed = token_hash(join.token)
            for room in self.rooms.values():
                if room.guest_with(hashed) or (room.opener == hashed and room.free_seats):
                    return room
        for room in self.rooms.values():
            is_open = room.free_seats and room.peers() and not room.plan.casual
            if is_open and (join.setup is None or (plan and room.plan.is_like(plan))):
                return room
        return None

    def check_space(self) -> None:
        if len(self.rooms) >= self._limits.games:
            raise Rejected("server_full", f"the server holds its limit of {self._limits.games} games; try again later")

    def check_unseated(self, peer: Peer) -> None:
        if (room := self._room_of.get(peer)) and room.seat_of(peer) is not None:
            raise Rejected("already_seated", f"this connection has a seat in game {room.game_id}")

    def create(self, peer: Peer, plan: Plan, now: float) -> None:
        self.check_unseated(peer)
        self.watch(peer, self._open(plan, now), now)

    def watch(self, peer: Peer, room: Room, now: float) -> None:
        self.check_unseated(peer)
        if len(room.watchers - {peer}) >= self._limits.watchers_a_game:
            raise Rejected("game_full", f"game {room.game_id} has its limit of {self._limits.watchers_a_game} watchers")
        self._enter(peer, room)
        room.watchers.add(peer)
        if room.table or room.free_seats:
            room.brief([peer], now)
        else:
            self._start(room, now)

    def join(self, peer: Peer, join: Join, place: Room | Plan, now: float) -> None:
        """Seats `peer` in a room, or in a new one made to a plan."""
        self.check_unseated(peer)
        seat = Seat(clean_name(join.name, "player"), clean_name(join.bot, "bot"))
        token = join.token or secrets.token_urlsafe()
        hashed = token_hash(token)
        if isinstance(place, Room):
            room = place
        elif len(place.bots) < place.players:
            room = self._open(place, now, opener=hashed)
        else:
            raise Rejected("game_full", "the bots of this setup take every seat")

        guest = room.guest_with(hashed)
        if guest is None and not room.free_seats:
            raise Rejected("game_full", f"game {room.game_id} has no free seat, and none that this token holds")
        if guest is None and room.free_seats > 1:
            self._keep_waiting(room, [*room.guests, Guest(seat, hashed)])
        self._enter(peer, room)
        if guest is None:
            room.guests.append(guest := Guest(seat, hashed))
        elif guest.peer:
            del self._room_of[guest.peer]
            guest.peer.send(Error("replaced", "another connection has taken this seat with its token"))
        guest.peer = peer
        peer.send(Seated(room.game_id, token))
        if room.table:
            room.brief([peer], now)
        elif room.free_seats:
            room.brief(room.peers(), now)
        else:
            self._start(room, now)

    def leave(self, peer: Peer) -> None:
        if room := self._room_of.pop(peer, None):
            room.remove(peer)

    def give_up_seat(self, peer: Peer, now: float) -> None:
        room = self._room_of.get(peer)
        if room is None or room.table or room.seat_of(peer) is None:
            raise Rejected("bad_request", "this connection has no seat in a game that waits")
        staying = [guest for guest in room.guests if guest.peer is not peer]
        self._keep_waiting(room, staying)
        room.guests = staying
        del self._room_of[peer]
        peer.send(Left())
        room.brief(room.peers(), now)
        if not room.guests and not room.peers():
            self._close(room)

    def seat_of(self, peer: Peer) -> tuple[Table, int]:
        room = self._room_of.get(peer)
        if room is None or room.table is None or (seat := room.seat_of(peer)) is None:
            raise Rejected("not_playing", "this connection has no seat in a running game")
        return room.table, seat

    def act(self, peer: Peer, act: Act, now: float) -> None:
        table, seat = self.seat_of(peer)
        self._play(self._room_of[peer], table, lambda: table.act(seat, act, now))

    def tick(self, now: float) -> None:
        """Runs the clocks."""
        for room in list(self.rooms.values()):
            if room.table:
                self._play(room, room.table, partial(room.table.enforce_limits, now))
            elif room.peers():
                room.last_occupied = now
            else:
                patience = self._limits.casual_seconds if room.guests else self._limits.empty_game_seconds
                if patience is not None and now - room.last_occupied > patience:
                    self._stop_waiting(room)
                    self._close(room)

    def resume(self, saved: SavedGame, now: float) -> None:
        """Takes over a game that is dealt. Its clients come to it with their tokens."""
        match, hidden = saved.match, saved.secrets
        plan = Plan(match.game.board, len(match.seats), saved.bots, None, hidden.casual, hidden.pause_seconds)
        room = Room(saved.game_id, plan, now)
        room.guests = list(map(Guest, match.seats, hidden.token_hashes))
        self.rooms[room.game_id] = room
        self._run(room, saved, now)

    def close(self) -> None:
        for room in list(self.rooms.values()):
            self._close(room)

    def _open(self, plan: Plan, now: float, opener: str | None = None) -> Room:
        self.check_space()
        limits, plans = self._limits, [plan, *(room.plan for room in self.rooms.values())]
        if plan.casual and sum(each.casual for each in plans) > limits.casual_games:
            raise Rejected("server_full", f"the server holds its limit of {limits.casual_games} casual games")
        if sum(map(weight_of, {each.board for each in plans})) > limits.mileposts_in_all:
            raise Rejected("server_full", "the server has no room for another board; try again later")
        if plan.bots and sum(len(each.bots) * len(each.board.terrain) for each in plans) > limits.mileposts_for_bots:
            raise Rejected("server_full", "the server has no room for more of its bots; try again later")
        room = Room(secrets.token_hex(6), plan, now, opener=opener)
        self.rooms[room.game_id] = room
        return room

    def _keep_waiting(self, room: Room, guests: list[Guest]) -> None:
        if not guests:
            self._stop_waiting(room)
        elif self._archive and room.plan.casual:
            self._archive.waiting.save(room, guests)

    def _stop_waiting(self, room: Room) -> None:
        if self._archive:
            with suppress(OSError):
                self._archive.waiting.strike(room.game_id)

    def _enter(self, peer: Peer, room: Room) -> None:
        self.leave(peer)
        self._room_of[peer] = room

    def _start(self, room: Room, now: float) -> None:
        plan = room.plan
        # Too many seeds to search for the one that gives the cards seen so far.
        seed = secrets.randbits(128) if plan.seed is None else plan.seed
        hidden = Secrets(seed, tuple(guest.token_hash for guest in room.guests), plan.casual, plan.pause_seconds)
        try:
            log = self._archive.begin(room.game_id, hidden) if self._archive else None
            match = Match.begin(plan.board, room.seats(), seed, log=log)
        except (CrayonError, OSError) as error:
            self._suspend(room, error)
        else:
            self._stop_waiting(room)
            self._run(room, SavedGame(room.game_id, match, hidden, plan.bots), now)

    def _run(self, room: Room, saved: SavedGame, now: float) -> None:
        limits = replace(self._limits, turn_seconds=self._limits.casual_seconds) if room.plan.casual else self._limits
        room.table = Table(room.game_id, saved.match, limits, now, saved.past)
        if room.table.is_over:
            self._finish(room, room.table)
            return
        names = ", ".join(seat.name for seat in saved.match.seats)
        logger.info(
            "game %s %s on %s: %s", room.game_id, "goes on" if saved.past else "begins", room.plan.board.name, names
        )
        room.bots = [self._seat_bot(self, bot, room.plan, saved.secrets.seed) for bot in saved.bots]
        self._room_of |= dict.fromkeys(room.bots, room)
        room.brief(room.peers(), now)

    def _play(self, room: Room, table: Table, change: Callable[[], list[Letter]]) -> None:
        try:
            letters = change()
        except Rejected:
            raise
        except Exception as error:
            self._suspend(room, error)
            return
        if table.is_over:
            self._finish(room, table)  # First, so that whoever hears of the end can have the log.
        room.deliver(letters)

    def _finish(self, room: Room, table: Table) -> None:
        result = table.match.result()
        logger.info("game %s ends on turn %d: %s wins", room.game_id, result.turns, result.winner or "nobody")
        if self._archive:
            with suppress(OSError):  # The next start finds the game over, and tries again.
                self._archive.finish(room.game_id)
        self._close(room)

    def _suspend(self, room: Room, error: Exception) -> None:
        """The game may be ahead of its log, so nothing more is acknowledged. A restart goes on from the log."""
        expected = isinstance(error, OSError | CrayonError)
        logger.error("game %s is suspended: %s", room.game_id, error, exc_info=None if expected else error)
        cause = "its log cannot be written" if expected else "of a fault in the server"
        for peer in room.peers():
            peer.send(Error("server_fault", f"game {room.game_id} is suspended because {cause}"))
        self._close(room)

    def _close(self, room: Room) -> None:
        del self.rooms[room.game_id]
        for peer in room.peers():
            del self._room_of[peer]
        if self._archive:
            with suppress(OSError):
                self._archive.waiting.release(room.game_id)
                if room.table and (log := room.table.match.log):
                    log.close()
