"""A client's connection to a server: greeted, typed, and with errors fit to show."""

import asyncio
import ipaddress
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.client import process_exception
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.uri import WebSocketURI, parse_uri

from crayonrails.actions import snake_case
from crayonrails.errors import BadInput, CrayonError
from crayonrails.messages import PROTOCOL, Error, Hello, Rejected, Reply, Request, Welcome
from crayonrails.system.files import MAX_FILE_BYTES, located

T = TypeVar("T")

SILENT = logging.Logger("websockets", logging.CRITICAL + 1)
"""For websockets, which logs a traceback for every failed handshake or ping."""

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
    """As a user typed it. `authority` is a PEM file to trust."""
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


class Connection:
    welcome: Welcome

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    async def send(self, request: Request) -> None:
        data = msgspec.json.encode(request)
        if not isinstance(request, Hello) and len(data) > (limit := self.welcome.limits.message_bytes):
            raise BadInput(f"the message has {len(data):,} bytes, and the server takes at most {limit:,}")
        await self._socket.send(data, text=True)

    async def receive(self) -> Reply:
        """Skips messages of a type that a later release has added."""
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
async def connected(address: Address) -> AsyncIterator[Connection]:
    """Raises `Unreachable` if the connection fails, at the start or inside the block."""
    socket = await open_socket(address)
    try:
        connection = Connection(socket)
        try:
            async with asyncio.timeout(_GREETING_SECONDS):
                connection.welcome = await connection.ask(Hello(PROTOCOL, address.key), Welcome)
        except TimeoutError:
            raise Unreachable(f"{address.url} does not answer as a crayonrails server") from None
        yield connection
    except ConnectionClosed:
        raise Unreachable(f"the connection to {address.url} was lost") from None
    finally:
        await socket.close()


async def open_socket(address: Address, max_size: int = 2 * MAX_FILE_BYTES) -> ClientConnection:
    """The usual `max_size` holds a log, with its quotes escaped."""
    uri = address.parsed()
    try:
        return await connect(
            address.url,
            ssl=address.tls or uri.secure or None,
            proxy=None if is_loopback(uri.host) else True,
            compression=None,
            max_size=max_size,
            close_timeout=1,
            logger=SILENT,
        )
    except ssl.SSLError as error:
        raise CrayonError(f"no secure connection to {address.url}: {error}") from None
    except (OSError, WebSocketException) as error:
        if process_exception(error) is None:
            cause = "nothing listens there" if isinstance(error, ConnectionRefusedError) else str(error)
            raise Unreachable(f"no server answers at {address.url}: {cause or 'it hung up'}") from None
        raise CrayonError(f"{address.url} is not a crayonrails server: {error}") from None
