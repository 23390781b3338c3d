"""Answers the connections: a login, and then one reply to each request."""

import asyncio
import logging
from contextlib import suppress
from functools import lru_cache, partial

import msgspec

from agent.papers.neural.service import messages
from agent.papers.neural.service.messages import PROTOCOL, Login, Reply, Request, ServiceLimits
from crayonrails.errors import BadInput
from crayonrails.messages import Error, Rejected
from crayonrails.system.threads import ThreadPool
from server_stub.net.connection import Connection
from server_stub.net.parse import GREETING_BYTES, read_request
from server_stub.net.token_bucket import TokenBucket
from server_stub.weights.store import WeightsStore
from server_stub.weights.uploads import admit
from server_stub.weights.users import Users, user_id

logger = logging.getLogger(__name__)

_NESTING = 4
_decode = msgspec.json.Decoder(Request).decode


class Sessions:
    """`referee` is one thread, so that two copies of a game cannot both be new, and replays never delay a login."""

    def __init__(self, store: WeightsStore, limits: ServiceLimits, disk: ThreadPool, referee: ThreadPool) -> None:
        self._store, self._users, self._limits = store, Users(store.folder), limits
        self._disk, self._referee = disk, referee
        self.uploaded = asyncio.Event()
        advice, rate = "too many logins from this address; wait a minute", limits.requests_a_second
        logins = limits.login_burst, limits.logins_a_second, "too_fast", advice
        requests = limits.request_burst, rate, "too_fast", f"more than {rate} requests a second"
        # These outlast a connection, so that reconnecting does not reset a limit.
        self._logins_of = lru_cache(4096)(lambda _address: TokenBucket(*logins))
        self._requests_of = lru_cache(4096)(lambda _user: TokenBucket(*requests))

    async def run(self, connection: Connection) -> None:
        try:
            name = await self._log_in(connection)
        except BadInput as error:
            connection.tell(_fault(error))
            return
        connection.tell(messages.LoggedIn(self._limits))
        while True:
            data = await connection.hear_within(self._limits.idle_seconds, "too_slow")
            self._requests_of(user_id(name)).spend()
            connection.tell(await self._answer(name, data))

    async def _log_in(self, connection: Connection) -> str:
        address = connection.remote_address[0] if connection.remote_address else ""
        data = await connection.hear_within(self._limits.login_seconds, "too_slow")
        self._logins_of(address).spend()
        login = None
        with suppress(Rejected):
            login = read_request(data, _decode, _NESTING) if len(data) <= GREETING_BYTES else None
        if not isinstance(login, Login):
            raise Rejected("login_first", "this is a weights service, and the first message is a login")
        if login.protocol != PROTOCOL:
            raise Rejected("wrong_protocol", f"this service speaks protocol {PROTOCOL}, not {login.protocol!s:.20}")
        if not await self._disk.run(partial(self._users.admits, login.user, login.password)):
            raise Rejected("wrong_login", "the user or the password is wrong")
        return login.user

    async def _answer(self, name: str, data: bytes) -> Reply:
        try:
            request = await self._disk.run(partial(read_request, data, _decode, _NESTING))
            if not self._users.knows(name):
                raise Rejected("wrong_login", "this user has been removed")
            if not isinstance(request, messages.Upload):
                return await self._disk.run(partial(self._look_up, request))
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


def _fault(error: Exception) -> Error:
    """The cause names the service's own files, so only its operator is told."""
    logger.error("a request failed: %s", error, exc_info=None if isinstance(error, BadInput) else error)
    return Error("server_fault", "the request failed because of a fault in the service")
