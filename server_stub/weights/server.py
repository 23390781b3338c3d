"""The weights service's server: it answers a login and then each request, and retrains in the background."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import msgspec

from agent.papers.neural.service import messages
from agent.papers.neural.service.messages import PROTOCOL, Login, Reply, Request, ServiceLimits
from crayonrails.errors import BadInput
from crayonrails.messages import Error, Rejected
from crayonrails.online.connection import is_loopback
from crayonrails.system.threads import ThreadPool
from server_stub.net.connection import Connection
from server_stub.net.listener import listening
from server_stub.net.parse import GREETING_BYTES, read_request
from server_stub.net.token_bucket import TokenBucket
from server_stub.weights.store import WeightsStore
from server_stub.weights.trainer import Retrainer
from server_stub.weights.uploads import admit
from server_stub.weights.users import Users, user_id

logger = logging.getLogger(__name__)

_NESTING = 4
_decode = msgspec.json.Decoder(Request).decode


@dataclass(frozen=True)
class ServiceSettings:
    """Port 0 picks a free port. The service is idle when no game has come for `idle_seconds`."""

    folder: Path
    host: str = "127.0.0.1"
    port: int = 0
    tls: ssl.SSLContext | None = None
    batch: int = 20
    deals: int = 200
    idle_seconds: float = 3600
    limits: ServiceLimits = field(default_factory=ServiceLimits)

    def __post_init__(self) -> None:
        if not self.tls and not is_loopback(self.host):
            raise BadInput(f"other machines can reach {self.host!r}, so protect the passwords with --cert")


@asynccontextmanager
async def running_service(settings: ServiceSettings) -> AsyncIterator[str]:
    """Yields the service's address. A retraining that is cut short runs again at the next start."""
    store = WeightsStore(settings.folder)
    retrainer = Retrainer(store, settings.deals)
    with ThreadPool(2) as disk, ThreadPool(1) as referee, ThreadPool(1) as trainer:
        sessions = _Sessions(store, settings.limits, disk, referee)
        # Only browsers send an origin, and the service has no page.
        listener = listening(
            sessions.run, settings.host, settings.port, settings.tls, settings.limits, origins=[None], max_queue=1
        )
        async with listener as (server, url):
            # A damaged store is reported before anyone is served.
            await disk.run(lambda: (retrainer.current(), store.progress()))
            await server.start_serving()
            retraining = asyncio.create_task(_keep_retraining(settings, retrainer, sessions.uploaded, trainer))
            try:
                yield url
            finally:
                retraining.cancel()


async def _keep_retraining(
    settings: ServiceSettings, retrainer: Retrainer, uploaded: asyncio.Event, thread: ThreadPool
) -> None:
    idle = False
    while True:
        uploaded.clear()
        try:
            if await thread.run(partial(retrainer.is_due, settings.batch, idle)):
                logger.info("%s", await thread.run(retrainer.retrain))
        except Exception as error:
            logger.error("retraining failed: %s", error, exc_info=not isinstance(error, BadInput))
        with suppress(TimeoutError):
            await asyncio.wait_for(uploaded.wait(), settings.idle_seconds)
        idle = not uploaded.is_set()


class _Sessions:
    """`referee` is a single thread, so that two copies of a game cannot both be new, and replays delay no login."""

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
            connection.send_message(_fault(error))
            return
        connection.send_message(messages.LoggedIn(self._limits))
        while True:
            data = await connection.receive_within(self._limits.idle_seconds, "too_slow")
            self._requests_of(user_id(name)).spend()
            connection.send_message(await self._answer(name, data))

    async def _log_in(self, connection: Connection) -> str:
        address = connection.remote_address[0] if connection.remote_address else ""
        data = await connection.receive_within(self._limits.login_seconds, "too_slow")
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
