"""One client's connection: reads its requests, carries them out, and sends it the lobby's messages."""

import hmac
import logging
import time
from functools import partial

import msgspec

from crayonrails import messages
from crayonrails.bot import BOTS
from crayonrails.errors import BadInput
from crayonrails.loader.load import BOARDS
from crayonrails.messages import PROTOCOL, Error, Hello, Join, Query, Rejected, Reply, Request, Setup
from server_stub.context import ServerContext
from server_stub.game_config import GameConfig, warm_up
from server_stub.net.connection import Connection
from server_stub.net.parse import GREETING_BYTES, read_request
from server_stub.net.token_bucket import TokenBucket
from server_stub.queries import QueryHandler

logger = logging.getLogger(__name__)

_BYTES_PER_TOKEN = 2**16
"""A longer message counts as several against the rate limit, since parsing it holds up every game."""

_decode = msgspec.json.Decoder(Request).decode


class Session:
    def __init__(self, context: ServerContext, socket: Connection) -> None:
        self._context = context
        self._lobby = context.lobby
        self._limits = limits = context.limits
        self._socket = socket
        rate, work = limits.messages_a_second, limits.work_seconds_a_minute
        self._rate_limit = TokenBucket(
            limits.message_burst, rate, "too_fast", f"more than {rate} messages a second, apart from playing"
        )
        self._cpu_budget = TokenBucket(
            work, work / 60, "busy", f"a connection gets {work:g} seconds of work a minute; ask again shortly"
        )
        self._quota = context.quota_of(socket.remote_address[0])
        self._queries = QueryHandler(context, self, self._cpu_budget, socket.transport.is_closing)

    def send(self, message: Reply) -> None:
        self._socket.send_message(message)

    async def run(self) -> None:
        await self._greet()
        try:
            while True:
                data = await self._socket.receive()
                self._rate_limit.spend(1 + len(data) // _BYTES_PER_TOKEN)
                await self._answer(data)
        finally:
            self._lobby.leave(self)

    async def _greet(self) -> None:
        limits, key = self._limits, self._context.key
        data = await self._socket.receive_within(limits.hello_seconds, "hello_first")
        hello = read_request(data, _decode, limits.nesting) if len(data) <= GREETING_BYTES else None
        if not isinstance(hello, Hello):
            raise Rejected("hello_first", f'the first message is {{"type": "hello", "protocol": {PROTOCOL}}}')
        if hello.protocol != PROTOCOL:
            raise Rejected("wrong_protocol", f"this server speaks protocol {PROTOCOL}, not {hello.protocol!s:.20}")
        if key and not hmac.compare_digest(hello.key.encode(), key.encode()):
            raise Rejected("wrong_key", "the key is wrong" if hello.key else "this server needs a key")
        self.send(messages.Welcome(PROTOCOL, BOARDS.installed, BOTS.installed, limits))

    async def _answer(self, data: bytes) -> None:
        try:
            await self._dispatch(read_request(data, _decode, self._limits.nesting))
        except Rejected as error:
            self.send(Error(error.code, str(error)))
        except BadInput as error:
            self.send(Error("bad_request", f"{error!s:.500}"))
        except Exception:
            logger.exception("a request failed")
            self.send(Error("server_fault", "the request failed because of a fault in the server"))

    async def _dispatch(self, request: Request) -> None:
        lobby = self._lobby
        if isinstance(request, messages.Act | messages.ListActions | Query):
            await self._wait_until_saved(request)
        match request:
            case messages.Act():
                lobby.act(self, request, time.monotonic())
                self._rate_limit.refund(2)  # The action and a `list_actions` are free, so play is never throttled.
            case messages.ListActions():
                table, seat = lobby.seat_of(self)
                step, view = table.step, table.view_for(seat)
                self.send(messages.LegalActions(step, await self._context.query_pool.run(view.legal_actions)))
            case messages.ListGames(token):
                self.send(messages.Games(lobby.listings(), lobby.games_of(token) if token else ()))
            case messages.Leave():
                lobby.give_up_seat(self, time.monotonic())
            case messages.Create(setup):
                lobby.check_space(self._quota)
                lobby.create(self, self._quota, await self._resolve(setup), time.monotonic())
            case Join(game=None):
                await self._join_any(request)
            case Join(game=str(game)) if game in lobby.rooms:
                lobby.join(self, self._quota, request, lobby.rooms[game], time.monotonic())
            case messages.Watch(game) if game in lobby.rooms:
                lobby.watch(self, lobby.rooms[game], time.monotonic())
            case Join(game=str(game)) | messages.Watch(game):
                lobby.check_unseated(self)
                archive = self._context.archive_for(game)
                self.send(messages.Over(game, await self._queries.run(partial(archive.result_of, game))))
            case messages.GetLog(game):
                archive = self._context.archive_for(game)
                self.send(messages.GameLog(game, await self._queries.run(partial(archive.log_of, game))))
            case _ if isinstance(request, Query):
                self.send(await self._queries.answer(request))
            case _:
                raise Rejected("bad_request", "hello may be sent only once")

    async def _wait_until_saved(self, request: Request) -> None:
        """A game that is ahead of its log is neither played nor shown, so the request waits."""
        lobby = self._lobby
        room = lobby.rooms.get(request.game) if isinstance(request, messages.GetFrames) else lobby.room_of.get(self)
        if room and room.outbox.is_holding:
            await self._socket.wait_for(room.outbox.released)

    async def _join_any(self, join: Join) -> None:
        lobby = self._lobby
        if room := lobby.room_for(join):
            lobby.join(self, self._quota, join, room, time.monotonic())
            return
        config = await self._resolve(join.setup or Setup())
        if not self._socket.transport.is_closing():
            # Looks again, so that two clients who arrive together meet in one game.
            lobby.join(self, self._quota, join, lobby.room_for(join, config) or config, time.monotonic())

    async def _resolve(self, setup: Setup) -> GameConfig:
        setup_pool = self._context.setup_pool
        config = await self._cpu_budget.run_metered(setup_pool, partial(self._context.resolver.resolve, setup))
        await setup_pool.run(partial(warm_up, config.bots))  # The client is not charged for compiling.
        return config
