"""Starts and stops a server."""

import asyncio
import errno
import signal
import ssl
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from websockets.asyncio.server import Server, serve

from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.loading.finding import DEFAULT_BOARD
from crayonrails.messages import Limits
from crayonrails.online.connection import SILENT, is_loopback
from crayonrails.system.workers import Workers
from server_stub.archive import Archive
from server_stub.front_door import FrontDoor
from server_stub.house_bot import HouseBot
from server_stub.lobby import Lobby
from server_stub.plans import Planner
from server_stub.services import Services
from server_stub.session import Session

_TICK_SECONDS = 0.25
_CLOSING_SECONDS = 1
_THREADS = 4


@dataclass(frozen=True)
class Settings:
    """`board` and `rules` are for the games that name no board. Port 0 is any free one."""

    host: str = "127.0.0.1"
    port: int = 0
    key: str = ""
    tls: ssl.SSLContext | None = None
    origins: Sequence[str] = ()
    logs: Path | None = None
    board: str | BoardFile = DEFAULT_BOARD
    rules: Mapping[str, Any] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        if not self.key and not is_loopback(self.host):
            raise BadInput(f"other machines can reach {self.host!r}, so set a key with --key or CRAYONRAILS_KEY")


class PortInUse(BadInput):
    pass


class Running(NamedTuple):
    url: str
    lobby: Lobby
    sockets: Server

    @property
    def page_url(self) -> str:
        return "http" + self.url.removeprefix("ws")


@asynccontextmanager
async def running_server(settings: Settings) -> AsyncIterator[Running]:
    """Goes on with the unfinished games of its log folder, and leaves its own there when the block ends."""
    limits = settings.limits
    archive = Archive(settings.logs) if settings.logs else None
    with (
        Workers(_THREADS) as thinkers,
        Workers(_THREADS) as planners,
        Workers(_THREADS) as chores,
        Workers(1) as advisers,
    ):
        lobby = Lobby(limits, archive, partial(HouseBot, thinkers))
        planner = Planner(limits, settings.board, settings.rules)
        services = Services(limits, settings.key, lobby, planner, archive, planners, chores, advisers, set())
        door = FrontDoor(has_key=bool(settings.key))
        server = await _bind(settings, services, door)
        clocks = asyncio.create_task(_run_clocks(lobby))
        try:
            port = server.sockets[0].getsockname()[1]
            door.origins = _page_origins(settings, port)
            if archive:
                for saved in await chores.run(lambda: list(archive.unfinished_games())):
                    lobby.resume(saved, time.monotonic())
                for room in await chores.run(lambda: list(archive.waiting.rooms(time.monotonic()))):
                    lobby.rooms[room.game_id] = room
            await server.start_serving()
            yield Running(f"{'wss' if settings.tls else 'ws'}://{in_url(settings.host)}:{port}/", lobby, server)
        finally:
            clocks.cancel()
            server.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(server.wait_closed(), 2 * _CLOSING_SECONDS)
            lobby.close()


def until_stopped() -> asyncio.Event:
    """It is set by Ctrl-C or SIGTERM."""
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only KeyboardInterrupt.
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    return stop


async def _bind(settings: Settings, services: Services, door: FrontDoor) -> Server:
    try:
        return await serve(
            lambda socket: Session(services, socket).run(),
            settings.host,
            settings.port,
            ssl=settings.tls,
            process_request=door,
            compression=None,
            max_size=settings.limits.message_bytes,
            max_queue=4,
            close_timeout=_CLOSING_SECONDS,
            server_header=None,
            logger=SILENT,
            backlog=settings.limits.connections,
            start_serving=False,
        )
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise PortInUse(f"port {settings.port} is in use; choose another with --port") from None
        raise BadInput(f"cannot listen on {settings.host}, port {settings.port}: {error}") from None


async def _run_clocks(lobby: Lobby) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        lobby.tick(time.monotonic())


def _page_origins(settings: Settings, port: int) -> list[str]:
    scheme, usual_port = ("https", 443) if settings.tls else ("http", 80)
    suffix = "" if port == usual_port else f":{port}"
    own = [f"{scheme}://{in_url(host)}{suffix}" for host in (settings.host, "localhost", "127.0.0.1", "::1")]
    return [origin.rstrip("/").lower() for origin in (*own, *settings.origins)]


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
