"""A Socket.IO connection whose events, answers and end arrive as one ordered stream."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from crayonrails.eurorails.messages import Answer, ListedRoom, read
from crayonrails.online.connection import SILENT, Unreachable
from crayonrails.system.extras import needs_extra

with needs_extra("socketio"):
    import aiohttp
    import socketio

PATIENCE_SECONDS = 120
"""The server's bots think on its only thread, and every room waits for them."""

_ADMITTED, _ANSWER, _CLOSED = object(), object(), object()


class Silence(Unreachable):
    """Nothing came in time, though the connection is open."""


class _Socket(socketio.AsyncClient):  # type: ignore[misc]
    async def _handle_eio_message(self, data: object) -> None:
        """The library reads each packet in a task of its own, whose failure would only be printed."""
        try:
            await super()._handle_eio_message(data)
        except Exception:
            await self.disconnect()


class Connection:
    """`observe` is given each event's name and payload, in the task that waits here."""

    def __init__(self, socket: socketio.AsyncClient, observe: Callable[[str, object], None]) -> None:
        self._socket = socket
        self._hear = observe
        self._arrivals: asyncio.Queue[tuple[object, object]] = asyncio.Queue()
        socket.on("*", self._arrive)
        socket.on("connect", lambda: self._arrive(_ADMITTED))
        socket.on("connect_error", lambda *_: self._arrive(_CLOSED))
        # Socket.IO's own `disconnect` does not come before the client is admitted, and may overtake the last events.
        socket.eio.on("disconnect", lambda _: asyncio.get_running_loop().call_soon(self._arrive, _CLOSED))

    async def open(self, host_and_port: str) -> None:
        socket = self._socket
        await socket.connect(f"http://{host_and_port}", transports=["websocket"], wait=False)
        # The library hangs up when a ping is five seconds late, and a server that thinks sends none.
        socket.eio.ping_timeout = PATIENCE_SECONDS
        if (await self._arrivals.get())[0] is not _ADMITTED:
            raise ConnectionRefusedError

    async def send(self, event: str, payload: object = None, callback: Callable[..., None] | None = None) -> None:
        try:
            await self._socket.emit(event, payload, callback=callback)
        except socketio.exceptions.SocketIOError:
            raise Unreachable("the connection to the server dropped") from None

    async def ask(self, event: str, payload: object) -> Answer:
        """The events that come before the answer are heard first."""
        return read(await self._request(event, payload), Answer)

    async def list_rooms(self) -> list[ListedRoom]:
        return read(await self._request("listRooms", None), list[ListedRoom])

    async def listen(self, seconds: float | None) -> None:
        """Waits for one event, and has it heard."""
        await self._receive(seconds)

    async def _request(self, event: str, payload: object) -> object:
        await self.send(event, payload, lambda *answer: self._arrive(_ANSWER, *answer))
        while True:
            kind, content = await self._receive(PATIENCE_SECONDS)
            if kind is _ANSWER:
                return content

    async def _receive(self, seconds: float | None) -> tuple[object, object]:
        try:
            event, payload = await asyncio.wait_for(self._arrivals.get(), seconds)
        except TimeoutError:
            raise Silence(f"the server has sent nothing for {seconds:g} s") from None
        if event is _CLOSED:
            raise Unreachable("the connection to the server dropped")
        if event is not _ANSWER:
            self._hear(str(event), payload)
        return event, payload

    def _arrive(self, event: object, payload: object = None, *_: object) -> None:
        self._arrivals.put_nowait((event, payload))


@asynccontextmanager
async def connected(host_and_port: str, observe: Callable[[str, object], None]) -> AsyncIterator[Connection]:
    async with aiohttp.ClientSession() as session:
        socket = _Socket(
            reconnection=False,
            handle_sigint=False,
            logger=SILENT,
            engineio_logger=SILENT,
            http_session=session,
            request_timeout=1,  # On a WebSocket this limits only the closing.
        )
        connection = Connection(socket, observe)
        try:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await connection.open(host_and_port)
            except Exception:  # The library lets through whatever a stranger's greeting makes it raise.
                raise Unreachable(f"no Eurorails server answers at {host_and_port}") from None
            yield connection
        finally:
            await socket.disconnect()
