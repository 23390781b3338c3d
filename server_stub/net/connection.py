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
"""Beyond the limit on connections: for the page, and for telling clients that the server is full."""


@dataclass
class Census:
    """Counts a server's open `sockets`, and the `connections` among them that it attends to, against its `limit`."""

    limit: int
    sockets: int = 0
    connections: int = 0


class Connection(ServerConnection):
    def __init__(self, *arguments: Any, census: Census, unread_bytes: int, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._census, self._unread_bytes = census, unread_bytes

    async def attend(self, converse: Callable[["Connection"], Awaitable[None]]) -> None:
        """If `converse` raises `Rejected`, the client is told and the connection closes."""
        census = self._census
        census.connections += 1
        with suppress(ConnectionClosed):
            try:
                if census.connections > census.limit:
                    raise Rejected("server_full", f"the server has its limit of {census.limit} connections")
                await converse(self)
            except Rejected as error:
                self.tell(Error(error.code, str(error)))
                await self.close(CloseCode.POLICY_VIOLATION, error.code)
            finally:
                census.connections -= 1

    async def wait_for(self, event: asyncio.Event) -> None:
        """Returns early if the client hangs up."""
        waits: list[asyncio.Task[Any]] = [asyncio.create_task(event.wait()), asyncio.create_task(self.wait_closed())]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()

    async def observe(self) -> bytes:
        await asyncio.sleep(0)  # `recv` lets nobody else run while messages are waiting.
        return await self.recv(decode=False)

    async def hear_within(self, seconds: float, code: str) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                return await self.observe()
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
        self._census.sockets += 1
        if self._census.sockets > self._census.limit + _SPARE_SOCKETS:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._census.sockets -= 1
        super().connection_lost(exc)
