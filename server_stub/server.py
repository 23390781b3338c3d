"""Starts and stops a server."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from websockets.asyncio.server import Server

from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.loading.finding import DEFAULT_BOARD
from crayonrails.messages import Limits
from crayonrails.online.connection import is_loopback
from crayonrails.system.workers import Workers
from server_stub.front_door import FrontDoor
from server_stub.house_bot import HouseBot
from server_stub.lobby import Lobby
from server_stub.net.listening import listening
from server_stub.plans import Planner
from server_stub.services import Services
from server_stub.session import Session
from server_stub.storage.archive import Archive

_TICK_SECONDS = 0.25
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
    limits, host, tls = settings.limits, settings.host, settings.tls
    door = FrontDoor(host, bool(tls), settings.origins, has_key=bool(settings.key))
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
        port = listening(
            lambda line: Session(services, line).run(),
            host,
            settings.port,
            tls,
            limits,
            process_request=door,
            max_queue=4,
        )
        with closing(lobby):
            async with port as (server, url):
                if archive:
                    for saved in await chores.run(lambda: list(archive.unfinished_games())):
                        lobby.resume(saved, time.monotonic())
                    for room in await chores.run(lambda: list(archive.waiting.rooms(time.monotonic()))):
                        lobby.rooms[room.game_id] = room
                await server.start_serving()
                clocks = asyncio.create_task(_run_clocks(lobby))
                try:
                    yield Running(url, lobby, server)
                finally:
                    clocks.cancel()


async def _run_clocks(lobby: Lobby) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        lobby.tick(time.monotonic())
