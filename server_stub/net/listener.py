"""Opens and closes a server's port."""

import asyncio
import errno
import ssl
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, Protocol, cast

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.http11 import Request, Response

from crayonrails.errors import BadInput
from crayonrails.online.connection import SILENT
from server_stub.net.connection import Connection, ConnectionCounts

_CLOSING_SECONDS = 1
_OPEN_FILES = 10_240
"""The most that macOS allows. Its default is 256."""


class PortInUse(BadInput):
    pass


class SocketLimits(Protocol):
    @property
    def message_bytes(self) -> int: ...
    @property
    def unread_bytes(self) -> int: ...
    @property
    def connections(self) -> int: ...


@asynccontextmanager
async def listening(
    handler: Callable[[Connection], Awaitable[None]],
    host: str,
    port: int,
    tls: ssl.SSLContext | None,
    limits: SocketLimits,
    **options: Any,
) -> AsyncIterator[tuple[Server, str]]:
    """Binds the port, and yields the server and its URL. No connection is accepted until `start_serving`."""
    _allow_open_files()
    create_connection: Any = partial(
        Connection, counts=ConnectionCounts(limits.connections), unread_bytes=limits.unread_bytes
    )
    try:
        server = await serve(
            lambda socket: cast(Connection, socket).run(handler),
            host,
            port,
            ssl=tls,
            create_connection=create_connection,
            process_response=_without_body_for_head,
            compression=None,
            max_size=limits.message_bytes,
            close_timeout=_CLOSING_SECONDS,
            server_header=None,
            logger=SILENT,
            backlog=limits.connections,
            start_serving=False,
            **options,
        )
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PortInUse(f"port {port} is in use; choose another with --port") from None
        raise BadInput(f"cannot listen on {host}, port {port}: {error}") from None
    try:
        bound_host, bound_port, *_ = server.sockets[0].getsockname()
        yield server, f"{'wss' if tls else 'ws'}://{in_url(host or bound_host)}:{bound_port}/"
    finally:
        server.close()
        with suppress(TimeoutError):  # A request that is still being worked on must not delay the shutdown.
            await asyncio.wait_for(server.wait_closed(), 2 * _CLOSING_SECONDS)


def _without_body_for_head(_: ServerConnection, request: Request, response: Response) -> None:
    if request.method == "HEAD":
        response.body = b""


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))
