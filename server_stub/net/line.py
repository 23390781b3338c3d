"""A server's end of a connection, which never waits for its client to read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from crayonrails.messages import Error, Rejected

_SPARE_SOCKETS = 64
"""Beyond the limit on connections: for the page, and for telling clients that the server is full."""


class Line(ServerConnection):
    """`connections` is the limit of the whole server."""

    def __init__(self, *arguments: Any, connections: int, unread_bytes: int, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._connections, self._unread_bytes = connections, unread_bytes

    async def attend(self, converse: Callable[["Line"], Awaitable[None]]) -> None:
        """If `converse` raises `Rejected`, the client is told and the connection closes."""
        with suppress(ConnectionClosed):
            try:
                if len(self.server.all_connections) > self._connections:
                    raise Rejected("server_full", f"the server has its limit of {self._connections} connections")
                await converse(self)
            except Rejected as error:
                self.tell(Error(error.code, str(error)))
                await self.close(CloseCode.POLICY_VIOLATION, error.code)

    async def hear(self) -> bytes:
        await asyncio.sleep(0)  # `recv` lets nobody else run while messages are waiting.
        return await self.recv(decode=False)

    async def hear_within(self, seconds: float, code: str) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                return await self.hear()
        except TimeoutError:
            raise Rejected(code, f"no message came in {seconds:g} seconds") from None

    def tell(self, message: msgspec.Struct) -> None:
        if not self.transport.is_closing():
            data = msgspec.json.encode(message)
            self.transport.set_write_buffer_limits(self._unread_bytes + len(data))
            broadcast([self], data, text=True)

    def pause_writing(self) -> None:
        """Cuts off a client that is too far behind. The library would wait with no time-out, and pile up pongs."""
        super().pause_writing()
        if self.state is not State.CONNECTING:
            self.loop.call_soon(self.transport.abort)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Sockets that have yet to speak take open files too, which the games need for their logs."""
        super().connection_made(transport)
        if len(self.server.handler_tasks) > self._connections + _SPARE_SOCKETS:
            self.transport.abort()
