"""All the games of a server. Like a table, it is told the time and never waits."""

import logging
import secrets
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.bot import BotType
from crayonrails.log import Seat
from crayonrails.match import Match
from crayonrails.messages import Act, Error, Join, Left, Limits, Listing, Rejected, Seated
from crayonrails.names import clean_name
from crayonrails.system.atomic import WriteError
from server_stub.admission import Share, check_capacity, check_share
from server_stub.outbox import Peer
from server_stub.plans import Plan
from server_stub.room import Guest, Room, token_hash
from server_stub.saver import Runner, Saver, at_once, cause_of
from server_stub.storage.archive import Archive, SavedGame
from server_stub.storage.game_files import Secrets
from server_stub.storage.game_ids import new_game_id
from server_stub.storage.waiting_list import WaitingGame
from server_stub.table import Envelope, Table

logger = logging.getLogger(__name__)

BotSeater = Callable[["Lobby", Room, BotType, int], Peer]
"""Makes the peer that plays one of the server's bots. The number is the game's seed."""


class Lobby:
    """A peer is at one game at most. A request that is not carried out raises `Rejected` and changes nothing."""

    def __init__(
        self, limits: Limits, usual: Board, archive: Archive | None, seat_bot: BotSeater, syncer: Runner = at_once
    ) -> None:
        """`usual` is the server's own board, with its rules. `syncer` runs the writes that wait for the disk."""
        self.rooms: dict[str, Room] = {}
        self._limits = limits
        self._usual = usual
        self._archive = archive
        self._seat_bot = seat_bot
        self._saver = Saver(syncer, self._after_saving, self._suspend)
        self._room_of: dict[Peer, Room] = {}
        self._ticked_at = 0.0

    @property
    def logs_are_full(self) -> bool:
        cap = self._limits.log_bytes_in_all
        return self._archive is not None and cap is not None and self._archive.log_bytes >= cap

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
            if is_open and (plan and room.plan.is_like(plan) if join.setup else room.plan.is_usual(self._usual)):
                return room
        return None

    def room_of(self, peer: Peer) -> Room | None:
        return self._room_of.get(peer)

    def check_space(self, share: Share, plan: Plan | None = None) -> None:
        """Deserted games count against their client, and not against the server, which stops them to make room."""
        if self.logs_are_full:
            raise Rejected("server_full", "the server's logs have reached their cap; its operator must make room")
        rooms = self.rooms.values()
        check_share(self._limits, share, [room.plan for room in rooms if room.share is share], plan)
        check_capacity(self._limits, [room.plan for room in rooms if not _can_give_way(room)], plan)

    def check_unseated(self, peer: Peer) -> None:
        if (room := self._room_of.get(peer)) and room.seat_of(peer) is not None:
            raise Rejected("already_seated", f"this connection has a seat in game {room.game_id}")

    def create(self, peer: Peer, share: Share, plan: Plan, now: float) -> None:
        self.check_unseated(peer)
        self.watch(peer, self._open(share, plan, now), now)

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

    def join(self, peer: Peer, share: Share, join: Join, place: Room | Plan, now: float) -> None:
        """Seats `peer` in a room, or in a new one made to a plan."""
        self.check_unseated(peer)
        seat = Seat(clean_name(join.name, "player"), clean_name(join.bot, "bot"))
        token = join.token or secrets.token_urlsafe()
        hashed = token_hash(token)
        if isinstance(place, Room):
            room = place
        elif len(place.bots) < place.players:
            room = self._open(share, place, now, opener=hashed)
        else:
            raise Rejected("game_full", "the bots of this setup take every seat")

        guest = room.guest_with(hashed)
        if guest is None and not room.free_seats:
            raise Rejected("game_full", f"game {room.game_id} has no free seat, and none that this token holds")
        if guest is None and room.free_seats > 1:
            try:
                self._keep_waiting(room, [*room.guests, Guest(seat, hashed)])
            except Rejected:
                if room is not place:
                    self._close(room)
                raise
        self._enter(peer, room)
        if guest is None:
            room.guests.append(guest := Guest(seat, hashed))
        elif guest.peer:
            del self._room_of[guest.peer]
            room.outbox.forget(guest.peer)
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

    def count_hint(self, room: Room, seat: int) -> None:
        if room.table and not room.is_closed:
            room.table.hints[seat] += 1
            if room.files:
                room.files.change_secrets(replace(room.files.secrets, hints=tuple(room.table.hints)))
                room.outbox.hold()
                self._saver.save(room)

    def tick(self, now: float) -> None:
        """Runs the clocks."""
        since, self._ticked_at = self._ticked_at, now
        for room in list(self.rooms.values()):
            if room.table:
                self._tick_running(room, room.table, now - since, now)
            elif room.peers():
                room.last_occupied = now
            else:
                patience = self._limits.casual_seconds if room.guests else self._limits.empty_game_seconds
                if patience is not None and now - room.last_occupied > patience:
                    self._stop_waiting(room)
                    self._close(room)
        self._saver.retry(list(self.rooms.values()), now)

    def resume(self, saved: SavedGame, now: float) -> None:
        """Takes over a game that is dealt. Its clients come to it with their tokens."""
        match, hidden = saved.match, saved.secrets
        hints = hidden.casual if hidden.allows_hints is None else hidden.allows_hints
        plan = Plan(match.game.board, len(match.seats), saved.bots, None, hidden.casual, hidden.pause_seconds, hints)
        room = self._add(saved.game_id, Share(self._limits), plan, now)
        room.guests = list(map(Guest, match.seats, hidden.token_hashes))
        self._run(room, saved, now)

    def resume_waiting(self, waiting: WaitingGame, now: float) -> None:
        room = self._add(waiting.game_id, Share(self._limits), waiting.plan, now)
        room.guests, room.has_waiting_file = [Guest(*guest) for guest in waiting.guests], True

    def close(self) -> None:
        for room in list(self.rooms.values()):
            self._close(room)

    def _open(self, share: Share, plan: Plan, now: float, opener: str | None = None) -> Room:
        self.check_space(share, plan)
        for deserted in list(filter(_can_give_way, self.rooms.values())):
            try:
                check_capacity(self._limits, [room.plan for room in self.rooms.values()], plan)
                break
            except Rejected:
                self._stop(deserted)
        room = self._add(new_game_id(), share, plan, now)
        room.opener = opener
        return room

    def _add(self, game_id: str, share: Share, plan: Plan, now: float) -> Room:
        room = self.rooms[game_id] = Room(game_id, plan, share, plan.rules_unlike(self._usual), now)
        return room

    def _keep_waiting(self, room: Room, guests: list[Guest]) -> None:
        if not guests:
            self._stop_waiting(room)
        elif self._archive and room.plan.casual:
            try:
                self._archive.waiting.save(
                    room.game_id, room.plan, [(guest.seat, guest.token_hash) for guest in guests]
                )
            except WriteError as error:
                logger.error("the seats of game %s cannot be saved: %s", room.game_id, error)
                raise Rejected("server_full", f"{cause_of(error)}; try again later") from None
            room.has_waiting_file = True

    def _stop_waiting(self, room: Room) -> None:
        if self._archive and room.has_waiting_file:
            self._archive.waiting.strike(room.game_id)
            room.has_waiting_file = False

    def _enter(self, peer: Peer, room: Room) -> None:
        self.leave(peer)
        self._room_of[peer] = room

    def _start(self, room: Room, now: float) -> None:
        plan = room.plan
        # Too many seeds to search for the one that gives the cards seen so far.
        seed = secrets.randbits(128) if plan.seed is None else plan.seed
        token_hashes = tuple(guest.token_hash for guest in room.guests)
        hidden = Secrets(seed, token_hashes, plan.casual, plan.pause_seconds, plan.hints)
        files = self._archive.begin(room.game_id, hidden) if self._archive else None
        try:
            match = Match.begin(plan.board, room.seats(), seed, log=files)
        except Exception as error:
            self._suspend(room, error)
        else:
            self._run(room, SavedGame(room.game_id, match, hidden, files, plan.bots), now)

    def _run(self, room: Room, saved: SavedGame, now: float) -> None:
        plan = room.plan
        limits = replace(self._limits, turn_seconds=self._limits.casual_seconds) if plan.casual else self._limits
        room.table = Table(room.game_id, saved.match, limits, now, saved.past, plan.hints, saved.secrets.hints)
        room.files, room.last_occupied = saved.files, now
        room.outbox.hold()
        if not room.table.is_over:
            names = ", ".join(seat.name for seat in saved.match.seats)
            logger.info(
                "game %s %s on %s: %s", room.game_id, "goes on" if saved.past else "begins", plan.board.name, names
            )
            room.bots = [self._seat_bot(self, room, bot, saved.secrets.seed) for bot in saved.bots]
            self._room_of |= dict.fromkeys(room.bots, room)
            room.brief(room.peers(), now)
        self._save(room, sync=True)

    def _tick_running(self, room: Room, table: Table, seconds: float, now: float) -> None:
        if room.is_attended:
            room.last_occupied = now
        elif now - room.last_occupied > self._limits.empty_game_seconds and not room.outbox.is_holding:
            self._stop(room)
            return
        if room.outbox.is_holding or room.bot_is_queued:
            table.delay_clock(seconds, now)  # The wait is the server's doing.
        else:
            self._play(room, table, partial(table.enforce_limits, now))

    def _play(self, room: Room, table: Table, change: Callable[[], list[Envelope]]) -> None:
        position = table.match.game.position
        turn = position.turn
        try:
            letters = change()
        except Rejected:
            raise
        except Exception as error:
            self._suspend(room, error)
            return
        if letters:
            room.outbox.hold()
            room.deliver(letters)
            self._save(room, sync=table.is_over or position.turn is not turn)

    def _save(self, room: Room, sync: bool) -> None:
        if room.files and self._archive:
            size = room.files.commit(sync)
            self._archive.log_bytes += size
            room.share.log_bytes.charge(size)
        self._saver.save(room)

    def _after_saving(self, room: Room) -> None:
        """It comes before anyone is told, so that whoever hears of the end can have the log."""
        self._stop_waiting(room)
        if room.table and room.table.is_over:
            result = room.table.match.result()
            logger.info("game %s ends on turn %d: %s wins", room.game_id, result.turns, result.winner or "nobody")
            self._close(room, for_good=True)

    def _stop(self, room: Room) -> None:
        logger.info("game %s is stopped, since nobody attends it", room.game_id)
        self._close(room, for_good=True)
        room.outbox.discard()

    def _suspend(self, room: Room, error: BaseException) -> None:
        """The game may be ahead of its log, so nothing more is acknowledged. A restart goes on from the log."""
        if not isinstance(error, WriteError):  # That is the log of `match`, which reports it.
            logger.error("game %s is suspended: %s", room.game_id, error, exc_info=error)
        for peer in room.peers():
            peer.send(Error("server_fault", f"game {room.game_id} is suspended because of a fault in the server"))
        self._close(room)
        room.outbox.discard()

    def _close(self, room: Room, for_good: bool = False) -> None:
        del self.rooms[room.game_id]
        room.is_closed = True
        for peer in room.peers():
            del self._room_of[peer]
        if room.files:
            room.files.close()
            if for_good:
                room.files.publish()


def _can_give_way(room: Room) -> bool:
    return room.is_deserted and room.table is not None
