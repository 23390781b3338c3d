"""One connection: carries its messages to the lobby, and the lobby's back."""

import hmac
import logging
import time
from functools import partial

import msgspec

from crayonrails import messages
from crayonrails.bot import BOTS
from crayonrails.errors import BadInput
from crayonrails.loader.load import BOARDS
from crayonrails.messages import PROTOCOL, Error, Hello, Join, Question, Rejected, Reply, Request, Setup
from server_stub.net.connection import Connection
from server_stub.net.parse import GREETING_BYTES, read_request
from server_stub.net.token_bucket import TokenBucket
from server_stub.plans import Plan, warm_up
from server_stub.queries import Desk
from server_stub.services import Services

logger = logging.getLogger(__name__)

_BYTES_A_MESSAGE = 2**16
"""A longer one counts as several, since reading it holds up every game."""

_decode = msgspec.json.Decoder(Request).decode


class Session:
    def __init__(self, services: Services, socket: Connection) -> None:
        self._services = services
        self._lobby = services.lobby
        self._limits = limits = services.limits
        self._socket = socket
        rate, work = limits.messages_a_second, limits.work_seconds_a_minute
        self._messages = TokenBucket(
            limits.message_burst, rate, "too_fast", f"more than {rate} messages a second, apart from playing"
        )
        self._work = TokenBucket(
            work, work / 60, "busy", f"a connection gets {work:g} seconds of work a minute; ask again shortly"
        )
        self._share = services.share_of(socket.remote_address[0])
        self._desk = Desk(services, self, self._work, socket.transport.is_closing)

    def send(self, message: Reply) -> None:
        self._socket.tell(message)

    async def run(self) -> None:
        await self._greet()
        try:
            while True:
                data = await self._socket.observe()
                self._messages.spend(1 + len(data) // _BYTES_A_MESSAGE)
                await self._answer(data)
        finally:
            self._lobby.leave(self)

    async def _greet(self) -> None:
        limits, key = self._limits, self._services.key
        data = await self._socket.hear_within(limits.hello_seconds, "hello_first")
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
            await self._carry_out(read_request(data, _decode, self._limits.nesting))
        except Rejected as error:
            self.send(Error(error.code, str(error)))
        except BadInput as error:
            self.send(Error("bad_request", f"{error!s:.500}"))
        except Exception:
            logger.exception("a request failed")
            self.send(Error("server_fault", "the request failed because of a fault in the server"))

    async def _carry_out(self, request: Request) -> None:
        lobby, chores = self._lobby, self._services.chores
        if isinstance(request, messages.Act | messages.ListActions | Question):
            await self._await_saving(request)
        match request:
            case messages.Act():
                lobby.act(self, request, time.monotonic())
                self._messages.refund(2)  # With a `list_actions` before it, so that play is as fast as the players.
            case messages.ListActions():
                table, seat = lobby.seat_of(self)
                step, view = table.step, table.view_for(seat)
                self.send(messages.LegalActions(step, await chores.run(view.legal_actions)))
            case messages.ListGames(token):
                self.send(messages.Games(lobby.listings(), lobby.games_of(token) if token else ()))
            case messages.Leave():
                lobby.give_up_seat(self, time.monotonic())
            case messages.Create(setup):
                lobby.check_space(self._share)
                lobby.create(self, self._share, await self._plan(setup), time.monotonic())
            case Join(game=None):
                await self._join_any(request)
            case Join(game=str(game)) if game in lobby.rooms:
                lobby.join(self, self._share, request, lobby.rooms[game], time.monotonic())
            case messages.Watch(game) if game in lobby.rooms:
                lobby.watch(self, lobby.rooms[game], time.monotonic())
            case Join(game=str(game)) | messages.Watch(game):
                lobby.check_unseated(self)
                archive = self._services.archive_for(game)
                self.send(messages.Over(game, await self._work.pay_for(chores, partial(archive.result_of, game))))
            case messages.GetLog(game):
                archive = self._services.archive_for(game)
                self.send(messages.GameLog(game, await self._work.pay_for(chores, partial(archive.log_of, game))))
            case _ if isinstance(request, Question):
                self.send(await self._desk.answer(request))
            case _:
                raise Rejected("bad_request", "hello is said once")

    async def _await_saving(self, request: Request) -> None:
        """A game that is ahead of its log is neither played nor shown."""
        lobby = self._lobby
        room = lobby.rooms.get(request.game) if isinstance(request, messages.GetFrames) else lobby.room_of(self)
        if room and room.outbox.is_holding:
            await self._socket.wait_for(room.outbox.released)

    async def _join_any(self, join: Join) -> None:
        lobby = self._lobby
        if room := lobby.room_for(join):
            lobby.join(self, self._share, join, room, time.monotonic())
            return
        plan = await self._plan(join.setup or Setup())
        if not self._socket.transport.is_closing():
            # Looks again, so that two clients who arrive together meet in one game.
            lobby.join(self, self._share, join, lobby.room_for(join, plan) or plan, time.monotonic())

    async def _plan(self, setup: Setup) -> Plan:
        planners = self._services.planners
        plan = await self._work.pay_for(planners, partial(self._services.planner.plan, setup))
        await planners.run(partial(warm_up, plan.bots))  # Compiling is nobody's fault, so it is not charged.
        return plan
