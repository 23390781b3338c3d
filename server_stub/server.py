"""Starts and stops a server."""

import asyncio
import logging
import ssl
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from websockets.asyncio.server import Server

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.loader.load import DEFAULT_BOARD
from crayonrails.messages import Limits
from crayonrails.online.connection import is_loopback
from crayonrails.system.threads import ThreadPool
from server_stub.admission import shares_by_address
from server_stub.house_bot import HouseBot
from server_stub.http import FrontDoor
from server_stub.lobby import Lobby
from server_stub.net.listener import listening
from server_stub.plans import Planner, shared_board
from server_stub.scheduler import THREADS_IN_ALL, Scheduler
from server_stub.services import Services
from server_stub.session import Session
from server_stub.storage.archive import Archive
from server_stub.storage.claims import Identity, claimed

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_MEASURING_SECONDS = 5
_THREADS = 4
_SYNCS_AT_ONCE = 16


@dataclass(frozen=True)
class Settings:
    """`board` is for the games that name none, and `rules` hold on every board. Port 0 is any free one."""

    host: str = "127.0.0.1"
    port: int = 0
    key: str = ""
    tls: ssl.SSLContext | None = None
    origins: Sequence[str] = ()
    logs: Path | None = None
    board: str | BoardFile | Board = DEFAULT_BOARD
    rules: Mapping[str, Any] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    identity: Identity | None = None
    """By default that of `serve` with this key."""

    def __post_init__(self) -> None:
        if not self.key and not is_loopback(self.host):
            raise BadInput(f"other machines can reach {self.host!r}, so set a key with --key or CRAYONRAILS_KEY")


class Running(NamedTuple):
    url: str
    lobby: Lobby
    sockets: Server
    archive: Archive | None

    @property
    def page_url(self) -> str:
        return "http" + self.url.removeprefix("ws")


@asynccontextmanager
async def running_server(settings: Settings) -> AsyncIterator[Running]:
    """Goes on with its unfinished games in the log folder, and leaves them there when the block ends."""
    limits, host, tls, folder = settings.limits, settings.host, settings.tls, settings.logs
    door = FrontDoor(host, bool(tls), settings.origins, has_key=bool(settings.key))
    archive = Archive(folder, settings.identity or Identity("serve", settings.key)) if folder else None
    usual = settings.board if isinstance(settings.board, Board) else shared_board(settings.board, settings.rules)
    with ExitStack() as stack:
        thinkers, planners, chores, syncers, advisers = (
            stack.enter_context(ThreadPool(count)) for count in (THREADS_IN_ALL, _THREADS, _THREADS, _SYNCS_AT_ONCE, 1)
        )
        lobby = Lobby(limits, usual, archive, partial(HouseBot, Scheduler(thinkers)), syncers.run)
        planner = Planner(limits, usual.file, settings.rules)
        services = Services(
            limits, settings.key, lobby, planner, archive, planners, chores, advisers, set(), shares_by_address(limits)
        )
        port = listening(
            lambda line: Session(services, line).run(),
            host,
            settings.port,
            tls,
            limits,
            process_request=door,
            max_queue=4,
        )
        async with port as (server, url), AsyncExitStack() as tasks:
            if archive:
                stack.enter_context(claimed(archive.folder))
            stack.callback(lobby.close)
            if archive:
                await _resume_games(lobby, archive, chores)
                tasks.callback(asyncio.create_task(_watch_the_cap(lobby, archive, chores)).cancel)
            await server.start_serving()
            tasks.callback(asyncio.create_task(_run_clocks(lobby)).cancel)
            yield Running(url, lobby, server, archive)


async def _resume_games(lobby: Lobby, archive: Archive, chores: ThreadPool) -> None:
    await chores.run(archive.measure)
    running = await chores.run(lambda: {saved.game_id: saved for saved in archive.unfinished_games()})
    waiting = await chores.run(lambda: list(archive.waiting.games(running)))
    for saved in running.values():
        lobby.resume(saved, time.monotonic())
    for game in waiting:
        lobby.resume_waiting(game, time.monotonic())


async def _run_clocks(lobby: Lobby) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        lobby.tick(time.monotonic())


async def _watch_the_cap(lobby: Lobby, archive: Archive, chores: ThreadPool) -> None:
    """While the logs are at their cap, it looks whether the operator has moved some away."""
    while True:
        if lobby.logs_are_full:
            logger.warning("no new game opens until logs are moved out of %s; see --max-log-gb", archive.folder)
        while lobby.logs_are_full:
            await asyncio.sleep(_MEASURING_SECONDS)  # First, so that the lines that reached the cap are on the disk.
            await chores.run(archive.measure)
        await asyncio.sleep(_MEASURING_SECONDS)
