"""A Socket.IO connection whose events, acknowledgements and closing arrive as one ordered stream."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from crayonrails.eurorails.messages import Ack, ListedRoom, decode
from crayonrails.online.connection import SILENT, Unreachable
from crayonrails.system.extras import needs_extra

with needs_extra("socketio"):
    import aiohttp
    import socketio

TIMEOUT_SECONDS = 120
"""This is long because the server's bots think on its only thread, and every room waits for them."""

_CONNECTED, _ACK, _CLOSED = object(), object(), object()


class ServerTimeout(Unreachable):
    """Nothing arrived in time, though the connection is open."""


class _Socket(socketio.AsyncClient):  # type: ignore[misc]
    async def _handle_eio_message(self, data: object) -> None:
        """The library reads each packet in a task of its own, whose failure would only be printed."""
        try:
            await super()._handle_eio_message(data)
        except Exception:
            await self.disconnect()


class SocketIOConnection:
    """`on_event` is called with each event's name and payload, in the task that is waiting on the connection."""

    def __init__(self, socket: socketio.AsyncClient, on_event: Callable[[str, object], None]) -> None:
        self._socket = socket
        self._on_event = on_event
        self._inbox: asyncio.Queue[tuple[object, object]] = asyncio.Queue()
        socket.on("*", self._enqueue)
        socket.on("connect", lambda: self._enqueue(_CONNECTED))
        socket.on("connect_error", lambda *_: self._enqueue(_CLOSED))
        # Socket.IO's own `disconnect` does not come before the handshake is complete, and may overtake the last events.
        socket.eio.on("disconnect", lambda _: asyncio.get_running_loop().call_soon(self._enqueue, _CLOSED))

    async def open(self, host_and_port: str) -> None:
        socket = self._socket
        await socket.connect(f"http://{host_and_port}", transports=["websocket"], wait=False)
        # The library hangs up when a ping is five seconds late, and the server sends none while its bots think.
        socket.eio.ping_timeout = TIMEOUT_SECONDS
        if (await self._inbox.get())[0] is not _CONNECTED:
            raise ConnectionRefusedError

    async def send(self, event: str, payload: object = None, callback: Callable[..., None] | None = None) -> None:
        try:
            await self._socket.emit(event, payload, callback=callback)
        except socketio.exceptions.SocketIOError:
            raise Unreachable("the connection to the server dropped") from None

    async def ask(self, event: str, payload: object) -> Ack:
        """Sends a request and returns its acknowledgement. Events that arrive before that are handled first."""
        return decode(await self._request(event, payload), Ack)

    async def list_rooms(self) -> list[ListedRoom]:
        return decode(await self._request("listRooms", None), list[ListedRoom])

    async def _request(self, event: str, payload: object) -> object:
        await self.send(event, payload, lambda *answer: self._enqueue(_ACK, *answer))
        while True:
            kind, content = await self.receive(TIMEOUT_SECONDS)
            if kind is _ACK:
                return content

    async def receive(self, seconds: float | None) -> tuple[object, object]:
        """Waits for the next event or acknowledgement. An event is also passed to `on_event`."""
        try:
            event, payload = await asyncio.wait_for(self._inbox.get(), seconds)
        except TimeoutError:
            raise ServerTimeout(f"the server has sent nothing for {seconds:g} s") from None
        if event is _CLOSED:
            raise Unreachable("the connection to the server dropped")
        if event is not _ACK:
            self._on_event(str(event), payload)
        return event, payload

    def _enqueue(self, event: object, payload: object = None, *_: object) -> None:
        self._inbox.put_nowait((event, payload))


@asynccontextmanager
async def connected(host_and_port: str, on_event: Callable[[str, object], None]) -> AsyncIterator[SocketIOConnection]:
    async with aiohttp.ClientSession() as session:
        socket = _Socket(
            reconnection=False,
            handle_sigint=False,
            logger=SILENT,
            engineio_logger=SILENT,
            http_session=session,
            request_timeout=1,  # On a WebSocket this limits only the closing.
        )
        connection = SocketIOConnection(socket, on_event)
        try:
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await connection.open(host_and_port)
            except Exception:  # The library may raise anything when another kind of server answers.
                raise Unreachable(f"no Eurorails server answers at {host_and_port}") from None
            yield connection
        finally:
            await socket.disconnect()
