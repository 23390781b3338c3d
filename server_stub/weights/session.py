"""Answers the connections: a login, and then one reply to each request."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import lru_cache, partial

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from crayonrails.errors import BadInput
from crayonrails.messages import Error, Limits, Rejected
from crayonrails.system.workers import Workers
from crayonrails.weights import messages
from crayonrails.weights.messages import PROTOCOL, Login, Reply, Request, ServiceLimits
from server_stub.guards import Allowance, is_deeper_than
from server_stub.weights.store import Store
from server_stub.weights.uploads import admit
from server_stub.weights.users import Users, user_id

logger = logging.getLogger(__name__)

_LOGIN_BYTES = 4096
"""Nothing large is parsed for a stranger."""
_NESTING = 4
_decode = msgspec.json.Decoder(Request).decode


class Sessions:
    """`referee` is one thread, so that two copies of a game cannot both be new, and replays never delay a login."""

    def __init__(self, store: Store, limits: ServiceLimits, chores: Workers, referee: Workers) -> None:
        self._store, self._users, self._limits = store, Users(store.folder), limits
        self._chores, self._referee = chores, referee
        self.uploaded = asyncio.Event()
        # These outlast a connection, so that connecting again buys nothing.
        self._logins_of = lru_cache(4096)(partial(_allowance, limits.logins_a_second, limits.login_burst))
        self._requests_of = lru_cache(4096)(partial(_allowance, limits.requests_a_second, limits.request_burst))

    async def run(self, socket: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            try:
                name = await self._log_in(socket)
                await _send(socket, messages.LoggedIn(self._limits))
                while True:
                    data = await _receive(socket, self._limits.idle_seconds)
                    self._requests_of(user_id(name)).spend(time.monotonic())
                    await _send(socket, await self._answer(name, data))
            except Rejected as error:
                await _send(socket, Error(error.code, str(error)))
                await socket.close(CloseCode.POLICY_VIOLATION, error.code)
            except BadInput as error:
                await _send(socket, _fault(error))

    async def _log_in(self, socket: ServerConnection) -> str:
        limits = self._limits
        if len(socket.server.all_connections) > limits.connections:
            raise Rejected("server_full", f"the service has its limit of {limits.connections} connections")
        address = socket.remote_address[0] if socket.remote_address else ""
        data = await _receive(socket, limits.login_seconds)
        try:
            self._logins_of(address).spend(time.monotonic())
        except Rejected:
            raise Rejected("too_fast", "too many logins from this address; wait a minute") from None
        login = None
        with suppress(Rejected):
            login = _read(data) if len(data) <= _LOGIN_BYTES else None
        if not isinstance(login, Login):
            raise Rejected("login_first", "this is a weights service, and the first message is a login")
        if login.protocol != PROTOCOL:
            raise Rejected("wrong_protocol", f"this service speaks protocol {PROTOCOL}, not {login.protocol!s:.20}")
        if not await self._chores.run(partial(self._users.admits, login.user, login.password)):
            raise Rejected("wrong_login", "the user or the password is wrong")
        return login.user

    async def _answer(self, name: str, data: bytes) -> Reply:
        try:
            request = await self._chores.run(partial(_read, data))
            if not self._users.knows(name):
                raise Rejected("wrong_login", "this user has been removed")
            if not isinstance(request, messages.Upload):
                return await self._chores.run(partial(self._look_up, request))
            new = await self._referee.run(partial(admit, self._store, self._limits, user_id(name), request.log))
        except Rejected as error:
            return Error(error.code, str(error))
        except Exception as error:
            return _fault(error)
        if new:
            self.uploaded.set()
        return messages.Uploaded(new)

    def _look_up(self, request: Request) -> Reply:
        store, numbers = self._store, self._store.numbers()
        match request:
            case messages.GetWeights(number) if number is None or number in numbers:
                release = store.release(number)
                return messages.Weights(release.version, release.weights)
            case messages.GetWeights(number):
                raise Rejected("unknown_version", f"there is no version {number}; the current one is {numbers[-1]}")
            case messages.ListVersions():
                return messages.Versions([store.release(number).version for number in numbers], len(store.games()))
        raise Rejected("bad_request", "a connection logs in once")


def _allowance(rate: int, burst: int, _owner: str) -> Allowance:
    return Allowance(Limits(messages_a_second=rate, message_burst=burst), time.monotonic())


def _read(data: bytes) -> Request:
    if is_deeper_than(data, _NESTING):
        raise Rejected("malformed", f"the message is nested more than {_NESTING} deep")
    try:
        request: Request = _decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Rejected("malformed", f"not a request of protocol {PROTOCOL}: {error!s:.200}") from None
    return request


def _fault(error: Exception) -> Error:
    """The cause names the service's own files, so only its operator is told."""
    logger.error("a request failed: %s", error, exc_info=None if isinstance(error, BadInput) else error)
    return Error("server_fault", "the request failed because of a fault in the service")


async def _receive(socket: ServerConnection, seconds: float) -> bytes:
    try:
        async with asyncio.timeout(seconds):
            return await socket.recv(decode=False)
    except TimeoutError:
        raise Rejected("too_slow", f"no message came in {seconds:g} seconds") from None


async def _send(socket: ServerConnection, reply: Reply) -> None:
    await socket.send(msgspec.json.encode(reply), text=True)
