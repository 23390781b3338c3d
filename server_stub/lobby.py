"""All the games of a server. Like a table, the lobby does no network I/O: it is given the time and never waits."""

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
from server_stub.admission import ClientQuota, check_capacity, check_quota
from server_stub.game_config import GameConfig
from server_stub.room import Occupant, Peer, Room, token_hash
from server_stub.saver import JobRunner, Saver, disk_error_reason, run_now
from server_stub.storage.archive import Archive, SavedGame
from server_stub.storage.game_files import Secrets, new_game_id
from server_stub.storage.waiting_list import WaitingGame
from server_stub.table import Envelope, Table

logger = logging.getLogger(__name__)

BotSeater = Callable[["Lobby", Room, BotType, int], Peer]
"""Makes the peer that plays one of the server's bots. The int is the game's seed."""


class Lobby:
    """A peer is in at most one game. A request that is not carried out raises `Rejected` and changes nothing."""

    def __init__(
        self,
        limits: Limits,
        default_board: Board,
        archive: Archive | None,
        seat_bot: BotSeater,
        in_background: JobRunner = run_now,
    ) -> None:
        """`default_board` is the server's own board. `in_background` runs the writes that wait for the disk."""
        self.rooms: dict[str, Room] = {}
        self._limits = limits
        self._default_board = default_board
        self._archive = archive
        self._seat_bot = seat_bot
        self._saver = Saver(in_background, self._after_saving, self._suspend)
        self.room_of: dict[Peer, Room] = {}
        self._ticked_at = 0.0

    @property
    def logs_are_full(self) -> bool:
        cap = self._limits.log_bytes_in_all
        return self._archive is not None and cap is not None and self._archive.log_bytes >= cap

    def listings(self) -> list[Listing]:
        return [room.listing() for room in self.rooms.values()]

    def games_of(self, token: str) -> tuple[str, ...]:
        hashed = token_hash(token)
        return tuple(room.game_id for room in self.rooms.values() if room.occupant_for(hashed))

    def room_for(self, join: Join, config: GameConfig | None = None) -> Room | None:
        """The room for a `join` that names no game: the one with its token, or the oldest waiting game that suits."""
        if join.token:
            hashed = token_hash(join.token)
            for room in self.rooms.values():
                if room.occupant_for(hashed) or (room.opener == hashed and room.free_seats):
                    return room
        for room in self.rooms.values():
            if room.free_seats and room.peers() and not room.config.casual:
                offered = room.config
                if config and offered.matches(config) if join.setup else offered.is_default(self._default_board):
                    return room
        return None

    def check_space(self, quota: ClientQuota, config: GameConfig | None = None) -> None:
        """A deserted game counts against its client but not against the server, which can stop it to make room."""
        if self.logs_are_full:
            raise Rejected("server_full", "the server's logs have reached their cap; its operator must make room")
        rooms = self.rooms.values()
        check_quota(self._limits, quota, [room.config for room in rooms if room.quota is quota], config)
        check_capacity(self._limits, [room.config for room in rooms if not _is_evictable(room)], config)

    def check_unseated(self, peer: Peer) -> None:
        if (room := self.room_of.get(peer)) and room.seat_of(peer) is not None:
            raise Rejected("already_seated", f"this connection has a seat in game {room.game_id}")

    def create(self, peer: Peer, quota: ClientQuota, config: GameConfig, now: float) -> None:
        self.check_unseated(peer)
        self.watch(peer, self._open(quota, config, now), now)

    def watch(self, peer: Peer, room: Room, now: float) -> None:
        self.check_unseated(peer)
        if len(room.watchers - {peer}) >= self._limits.watchers_a_game:
            raise Rejected("game_full", f"game {room.game_id} has its limit of {self._limits.watchers_a_game} watchers")
        self._enter(peer, room)
        room.watchers.add(peer)
        if room.table or room.free_seats:
            room.send_state([peer], now)
        else:
            self._start(room, now)

    def join(self, peer: Peer, quota: ClientQuota, join: Join, place: Room | GameConfig, now: float) -> None:
        """Seats `peer` in the room `place`, or in a new room if `place` is a config."""
        self.check_unseated(peer)
        seat = Seat(clean_name(join.name, "player"), clean_name(join.bot, "bot"))
        token = join.token or secrets.token_urlsafe()
        hashed = token_hash(token)
        if isinstance(place, Room):
            room = place
        elif len(place.bots) < place.players:
            room = self._open(quota, place, now)
            room.opener = hashed
        else:
            raise Rejected("game_full", "the bots of this setup take every seat")

        occupant = room.occupant_for(hashed)
        if occupant is None and not room.free_seats:
            raise Rejected("game_full", f"game {room.game_id} has no free seat, and none that this token holds")
        if occupant is None and room.free_seats > 1:
            try:
                self._save_waiting(room, [*room.occupants, Occupant(seat, hashed)])
            except Rejected:
                if room is not place:
                    self._close(room)
                raise
        self._enter(peer, room)
        if occupant is None:
            room.occupants.append(occupant := Occupant(seat, hashed))
        elif occupant.peer:
            del self.room_of[occupant.peer]
            room.outbox.forget(occupant.peer)
            occupant.peer.send(Error("replaced", "another connection has taken this seat with its token"))
        occupant.peer = peer
        peer.send(Seated(room.game_id, token))
        if room.table:
            room.send_state([peer], now)
        elif room.free_seats:
            room.send_state(room.peers(), now)
        else:
            self._start(room, now)

    def leave(self, peer: Peer) -> None:
        if room := self.room_of.pop(peer, None):
            room.remove(peer)

    def give_up_seat(self, peer: Peer, now: float) -> None:
        room = self.room_of.get(peer)
        if room is None or room.table or room.seat_of(peer) is None:
            raise Rejected("bad_request", "this connection has no seat in a waiting game")
        staying = [occupant for occupant in room.occupants if occupant.peer is not peer]
        self._save_waiting(room, staying)
        room.occupants = staying
        del self.room_of[peer]
        peer.send(Left())
        room.send_state(room.peers(), now)
        if not room.occupants and not room.peers():
            self._close(room)

    def seat_of(self, peer: Peer) -> tuple[Table, int]:
        room = self.room_of.get(peer)
        if room is None or room.table is None or (seat := room.seat_of(peer)) is None:
            raise Rejected("not_playing", "this connection has no seat in a running game")
        return room.table, seat

    def act(self, peer: Peer, act: Act, now: float) -> None:
        table, seat = self.seat_of(peer)
        self._play(self.room_of[peer], table, lambda: table.act(seat, act, now))

    def count_hint(self, room: Room, seat: int) -> None:
        if room.table and not room.is_closed:
            room.table.hints[seat] += 1
            if room.files:
                room.files.change_secrets(replace(room.files.secrets, hints=tuple(room.table.hints)))
                room.outbox.hold()
                self._saver.save(room)

    def tick(self, now: float) -> None:
        """Runs the clocks, expires empty games and retries failed writes."""
        since, self._ticked_at = self._ticked_at, now
        for room in list(self.rooms.values()):
            if room.table:
                self._tick_running(room, room.table, now - since, now)
            elif room.peers():
                room.last_occupied = now
            else:
                timeout = self._limits.casual_seconds if room.occupants else self._limits.empty_game_seconds
                if timeout is not None and now - room.last_occupied > timeout:
                    self._forget_waiting(room)
                    self._close(room)
        self._saver.retry(list(self.rooms.values()), now)

    def resume(self, saved: SavedGame, now: float) -> None:
        """Takes over a game that is already dealt. Its clients return to their seats with their tokens."""
        match, board, stored = saved.match, saved.match.game.board, saved.secrets
        hints = stored.casual if stored.allows_hints is None else stored.allows_hints
        config = GameConfig(board, len(match.seats), saved.bots, None, stored.casual, stored.pause_seconds, hints)
        room = self._add(saved.game_id, ClientQuota(self._limits), config, now)
        room.occupants = list(map(Occupant, match.seats, stored.token_hashes))
        self._run(room, saved, now)

    def resume_waiting(self, waiting: WaitingGame, now: float) -> None:
        room = self._add(waiting.game_id, ClientQuota(self._limits), waiting.config, now)
        room.occupants, room.has_waiting_file = [Occupant(*occupant) for occupant in waiting.occupants], True

    def close(self) -> None:
        for room in list(self.rooms.values()):
            self._close(room)

    def _open(self, quota: ClientQuota, config: GameConfig, now: float) -> Room:
        self.check_space(quota, config)
        for deserted in list(filter(_is_evictable, self.rooms.values())):
            try:
                check_capacity(self._limits, [room.config for room in self.rooms.values()], config)
                break
            except Rejected:
                self._stop(deserted)
        return self._add(new_game_id(), quota, config, now)

    def _add(self, game_id: str, quota: ClientQuota, config: GameConfig, now: float) -> Room:
        room = self.rooms[game_id] = Room(game_id, config, quota, config.changed_rules(self._default_board), now)
        return room

    def _save_waiting(self, room: Room, occupants: list[Occupant]) -> None:
        if not occupants:
            self._forget_waiting(room)
        elif self._archive and room.config.casual:
            seats = [(occupant.seat, occupant.token_hash) for occupant in occupants]
            try:
                self._archive.waiting.save(room.game_id, room.config, seats)
            except WriteError as error:
                logger.error("the seats of game %s cannot be saved: %s", room.game_id, error)
                raise Rejected("server_full", f"{disk_error_reason(error)}; try again later") from None
            room.has_waiting_file = True

    def _forget_waiting(self, room: Room) -> None:
        if self._archive and room.has_waiting_file:
            self._archive.waiting.remove(room.game_id)
            room.has_waiting_file = False

    def _enter(self, peer: Peer, room: Room) -> None:
        self.leave(peer)
        self.room_of[peer] = room

    def _start(self, room: Room, now: float) -> None:
        config = room.config
        # With 128 bits, nobody can search for the seed that gives the cards seen so far.
        seed = secrets.randbits(128) if config.seed is None else config.seed
        token_hashes = tuple(occupant.token_hash for occupant in room.occupants)
        stored = Secrets(seed, token_hashes, config.casual, config.pause_seconds, config.hints)
        files = self._archive.begin(room.game_id, stored) if self._archive else None
        try:
            match = Match.begin(config.board, room.seats(), seed, log=files)
        except Exception as error:
            self._suspend(room, error)
        else:
            self._run(room, SavedGame(room.game_id, match, stored, files, config.bots), now)

    def _run(self, room: Room, saved: SavedGame, now: float) -> None:
        config = room.config
        limits = replace(self._limits, turn_seconds=self._limits.casual_seconds) if config.casual else self._limits
        room.table = Table(room.game_id, saved.match, limits, now, saved.past, config.hints, saved.secrets.hints)
        room.files, room.last_occupied = saved.files, now
        room.outbox.hold()
        if not room.table.is_over:
            names = ", ".join(seat.name for seat in saved.match.seats)
            verb = "goes on" if saved.past else "begins"
            logger.info("game %s %s on %s: %s", room.game_id, verb, config.board.name, names)
            room.bots = [self._seat_bot(self, room, bot, saved.secrets.seed) for bot in saved.bots]
            self.room_of |= dict.fromkeys(room.bots, room)
            room.send_state(room.peers(), now)
        self._save(room, sync=True)

    def _tick_running(self, room: Room, table: Table, seconds: float, now: float) -> None:
        if room.is_attended:
            room.last_occupied = now
        elif now - room.last_occupied > self._limits.empty_game_seconds and not room.outbox.is_holding:
            self._stop(room)
            return
        if room.outbox.is_holding or room.bot_is_queued:
            table.delay_clock(seconds, now)  # The server caused the wait.
        else:
            self._play(room, table, partial(table.enforce_limits, now))

    def _play(self, room: Room, table: Table, change: Callable[[], list[Envelope]]) -> None:
        position = table.match.game.position
        turn = position.turn
        try:
            envelopes = change()
        except Rejected:
            raise
        except Exception as error:
            self._suspend(room, error)
            return
        if envelopes:
            room.outbox.hold()
            room.deliver(envelopes)
            self._save(room, sync=table.is_over or position.turn is not turn)

    def _save(self, room: Room, sync: bool) -> None:
        if room.files and self._archive:
            size = room.files.commit(sync)
            self._archive.log_bytes += size
            room.quota.log_bytes.charge(size)
        self._saver.save(room)

    def _after_saving(self, room: Room) -> None:
        """Runs before the held messages are sent, so that whoever hears of the end can fetch the log."""
        self._forget_waiting(room)
        if room.table and room.table.is_over:
            result = room.table.match.result()
            logger.info("game %s ends on turn %d: %s wins", room.game_id, result.turns, result.winner or "nobody")
            self._close(room, permanently=True)

    def _stop(self, room: Room) -> None:
        logger.info("game %s is stopped, since all its clients have left", room.game_id)
        self._close(room, permanently=True)
        room.outbox.discard()

    def _suspend(self, room: Room, error: BaseException) -> None:
        """The game may be ahead of its log, so nothing more is acknowledged. A restart resumes it from the log."""
        if not isinstance(error, WriteError):  # The `match` command reports errors in its own log.
            logger.error("game %s is suspended: %s", room.game_id, error, exc_info=error)
        for peer in room.peers():
            peer.send(Error("server_fault", f"game {room.game_id} is suspended because of a fault in the server"))
        self._close(room)
        room.outbox.discard()

    def _close(self, room: Room, permanently: bool = False) -> None:
        del self.rooms[room.game_id]
        room.is_closed = True
        for peer in room.peers():
            del self.room_of[peer]
        if room.files:
            room.files.close()
            if permanently:
                room.files.publish()


def _is_evictable(room: Room) -> bool:
    return room.is_deserted and room.table is not None
