"""A server's end of a connection, which never waits for its client to read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from crayonrails.messages import Error, Rejected

_SPARE_SOCKETS = 64
"""Sockets allowed beyond the connection limit: for the page, and for telling clients that the server is full."""


@dataclass
class ConnectionCounts:
    """A server's open `sockets`, the WebSocket `connections` among them, and the `limit` on connections."""

    limit: int
    sockets: int = 0
    connections: int = 0


class Connection(ServerConnection):
    def __init__(self, *arguments: Any, counts: ConnectionCounts, unread_bytes: int, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._counts, self._unread_bytes = counts, unread_bytes

    async def run(self, handler: Callable[["Connection"], Awaitable[None]]) -> None:
        """If `handler` raises `Rejected`, the client is sent the error and the connection closes."""
        counts = self._counts
        counts.connections += 1
        with suppress(ConnectionClosed):
            try:
                if counts.connections > counts.limit:
                    raise Rejected("server_full", f"the server has its limit of {counts.limit} connections")
                await handler(self)
            except Rejected as error:
                self.send_message(Error(error.code, str(error)))
                await self.close(CloseCode.POLICY_VIOLATION, error.code)
            finally:
                counts.connections -= 1

    async def wait_for(self, event: asyncio.Event) -> None:
        """Waits for `event`, or until the client hangs up."""
        waits: list[asyncio.Task[Any]] = [asyncio.create_task(event.wait()), asyncio.create_task(self.wait_closed())]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()

    async def receive(self) -> bytes:
        await asyncio.sleep(0)  # `recv` does not yield to other tasks while messages are queued.
        return await self.recv(decode=False)

    async def receive_within(self, seconds: float, code: str) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                return await self.receive()
        except TimeoutError:
            raise Rejected(code, f"no message came in {seconds:g} seconds") from None

    def send_message(self, message: msgspec.Struct) -> None:
        if not self.transport.is_closing():
            data = msgspec.json.encode(message)
            self.transport.set_write_buffer_limits(self._unread_bytes + len(data))
            broadcast([self], data, text=True)

    def pause_writing(self) -> None:
        """Drops a client that is too far behind. The library would wait with no time-out, and pile up pongs."""
        super().pause_writing()
        if self.state is not State.CONNECTING:
            self.loop.call_soon(self.transport.abort)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Limits silent sockets too, since they use up the file descriptors that games need for their logs."""
        super().connection_made(transport)
        self._counts.sockets += 1
        if self._counts.sockets > self._counts.limit + _SPARE_SOCKETS:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._counts.sockets -= 1
        super().connection_lost(exc)
