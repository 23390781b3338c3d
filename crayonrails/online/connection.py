"""A client's connection to a server, with typed messages and errors that can be shown to a user."""

import asyncio
import ipaddress
import logging
import random
import ssl
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.client import process_exception
from websockets.exceptions import ConnectionClosed, InvalidProxy, InvalidStatus, InvalidURI, WebSocketException
from websockets.proxy import get_proxy
from websockets.uri import WebSocketURI, parse_uri

from crayonrails.actions import snake_case
from crayonrails.errors import BadInput, CrayonError
from crayonrails.messages import PROTOCOL, Error, Hello, Limits, Rejected, Reply, Request, Welcome
from crayonrails.system.files import MAX_FILE_BYTES, located

T = TypeVar("T")

SILENT = logging.Logger("websockets", logging.CRITICAL + 1)
"""A logger for websockets, which would log a traceback for every failed handshake or ping."""

_GREETING_SECONDS = 20
_REPLY_TYPES = {snake_case(reply.__name__) for reply in get_args(Reply)}
_decode = msgspec.json.Decoder(Reply).decode


class Unreachable(CrayonError):
    """The server is not there, or the connection dropped. Trying again may help."""


class Address(NamedTuple):
    """`tls` replaces the system's certificate authorities."""

    url: str
    key: str = ""
    tls: ssl.SSLContext | None = None

    def parsed(self) -> WebSocketURI:
        try:
            uri = parse_uri(self.url)
            uri.host.encode("idna")
        except (InvalidURI, ValueError):
            raise BadInput(f"{self.url!r} is not a server's address; write it as ws://HOST:PORT/") from None
        if self.tls and not uri.secure:
            raise BadInput(f"a certificate is of use only with a wss:// address, not with {self.url}")
        return uri


def checked_address(url: str, key: str, authority: Path | None) -> Address:
    """Checks an address that a user typed. `authority` is a PEM certificate to trust."""
    with located(authority):
        address = Address(url.strip(), key, ssl.create_default_context(cafile=authority) if authority else None)
    address.parsed()
    return address


class _Tagged(msgspec.Struct):
    type: str


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class GameConnection:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._message_bytes = Limits().message_bytes

    async def greet(self, key: str) -> None:
        self._message_bytes = (await self.ask(Hello(PROTOCOL, key), Welcome)).limits.message_bytes

    async def send(self, request: Request) -> None:
        await send_message(self._socket, request, self._message_bytes)

    async def receive(self) -> Reply:
        """Skips messages of an unknown type, which a newer server may send."""
        while True:
            data = await self._socket.recv(decode=False)
            try:
                try:
                    reply: Reply = _decode(data)
                    return reply
                except msgspec.ValidationError:
                    if msgspec.json.decode(data, type=_Tagged).type in _REPLY_TYPES:
                        raise
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise CrayonError(f"the server does not speak protocol {PROTOCOL}: {error!s:.200}") from None

    async def ask(self, request: Request, answer: type[T]) -> T:
        """Sends `request`, and skips what comes before the answer. Raises `Rejected` for an `error`."""
        await self.send(request)
        while not isinstance(reply := await self.receive(), answer):
            if isinstance(reply, Error):
                raise rejection(reply)
        return reply


def rejection(error: Error) -> Rejected:
    return Rejected(error.code, f"the server says: {error.reason:.500}")


@asynccontextmanager
async def connected(address: Address) -> AsyncIterator[GameConnection]:
    """Raises `Unreachable` if the connection fails, at the start or inside the block."""
    socket = await open_socket(address)
    try:
        connection = GameConnection(socket)
        try:
            async with asyncio.timeout(_GREETING_SECONDS):
                await connection.greet(address.key)
        except TimeoutError:
            raise Unreachable(f"{address.url} does not answer as a crayonrails server") from None
        except Rejected as error:
            raise (Unreachable(str(error)) if error.code == "server_full" else error) from None
        yield connection
    except ConnectionClosed:
        raise Unreachable(f"the connection to {address.url} was lost") from None
    finally:
        await socket.close()


async def send_message(socket: ClientConnection, message: msgspec.Struct, limit: int) -> None:
    """A closed connection is ignored here: the next `recv` returns the server's reason, or raises."""
    try:
        data = msgspec.json.encode(message)
    except UnicodeEncodeError:
        raise BadInput("a key, a password, a token or a name is not UTF-8 text") from None
    if len(data) > limit:
        raise BadInput(f"the message has {len(data):,} bytes, and the server takes at most {limit:,}")
    with suppress(ConnectionClosed):
        await socket.send(data, text=True)


class _ConnectDirectly(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Following a redirect would hand the key or the password to a server that the user did not name."""
        if isinstance(exc, InvalidStatus) and (places := exc.response.headers.get_all("Location")):
            return CrayonError(f"{self.uri} redirects to {places[0]:.200}; give the server's own address")
        return exc


async def open_socket(address: Address, max_size: int = 2 * MAX_FILE_BYTES) -> ClientConnection:
    """The default `max_size` is enough for a whole log with its quotes escaped."""
    uri = address.parsed()
    proxy = None if is_loopback(uri.host) else get_proxy(uri)
    place = f"{address.url} through the proxy that the environment names" if proxy else address.url
    try:
        return await _ConnectDirectly(
            address.url,
            ssl=address.tls or uri.secure or None,
            proxy=proxy,
            compression=None,
            max_size=max_size,
            write_limit=sys.maxsize,  # Pings and closing have no time-out while a full buffer holds them up.
            close_timeout=1,
            logger=SILENT,
        )
    except ssl.SSLError as error:
        raise CrayonError(f"no secure connection to {place}: {error}") from None
    except (OSError, WebSocketException, ValueError, ImportError) as error:  # The last two are for unusable proxies.
        if process_exception(error) is None:
            cause = "nothing listens there" if isinstance(error, ConnectionRefusedError) else str(error)
            raise Unreachable(f"no server answers at {place}: {cause or 'it hung up'}") from None
        # The text of an invalid proxy holds its password.
        cause = error.msg if isinstance(error, InvalidProxy) else str(error)
        raise CrayonError(f"cannot connect to {place}: {cause}") from None


RECONNECT_SECONDS = 120
_FIRST_PAUSE_SECONDS = 0.1
_MAX_PAUSE_SECONDS = 5


class Backoff:
    def __init__(self, seconds: float, report: Callable[[str], None]) -> None:
        self._seconds, self._report = seconds, report
        self._deadline: float | None = None

    def reset(self) -> None:
        """Call this once reconnected, so that the next loss gets the whole time again."""
        self._deadline = None

    async def wait_after(self, error: Unreachable) -> None:
        """Waits before the next attempt, or raises `error` if the time is up."""
        if self._deadline is None:
            self._report(f"{error}; trying again for {self._seconds:g} s")
            self._deadline = time.monotonic() + self._seconds
            # Jitter, so that the clients of a restarted server do not all come at once.
            self._pause = _FIRST_PAUSE_SECONDS * random.SystemRandom().uniform(0.5, 1)
        if (left := self._deadline - time.monotonic()) <= 0:
            raise error
        await asyncio.sleep(min(self._pause, left))
        self._pause = min(1.6 * self._pause, _MAX_PAUSE_SECONDS)
