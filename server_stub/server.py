"""Puts a game server together, and starts and stops it."""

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
from server_stub.admission import quotas_by_address
from server_stub.bots import BOT_THREADS, Scheduler, ServerBot
from server_stub.context import ServerContext
from server_stub.game_config import SetupResolver, shared_board
from server_stub.http import HttpHandler
from server_stub.lobby import Lobby
from server_stub.net.listener import listening
from server_stub.session import Session
from server_stub.storage.archive import Archive
from server_stub.storage.ownership import ServerIdentity, locked_folder

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_MEASURE_SECONDS = 5
_THREADS = 4
_DISK_THREADS = 16


@dataclass(frozen=True)
class ServerSettings:
    """`board` is for the games that name none, and `rules` apply on every board. Port 0 is any free port."""

    host: str = "127.0.0.1"
    port: int = 0
    key: str = ""
    tls: ssl.SSLContext | None = None
    origins: Sequence[str] = ()
    logs: Path | None = None
    board: str | BoardFile | Board = DEFAULT_BOARD
    rules: Mapping[str, Any] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    identity: ServerIdentity | None = None
    """The default is that of `serve` with this key."""

    def __post_init__(self) -> None:
        if not self.key and not is_loopback(self.host):
            raise BadInput(f"other machines can reach {self.host!r}, so set a key with --key or CRAYONRAILS_KEY")


class RunningServer(NamedTuple):
    url: str
    lobby: Lobby
    sockets: Server
    archive: Archive | None

    @property
    def page_url(self) -> str:
        return "http" + self.url.removeprefix("ws")


@asynccontextmanager
async def running_server(settings: ServerSettings) -> AsyncIterator[RunningServer]:
    """Resumes the unfinished games in the log folder, and leaves unfinished games there when the block ends."""
    limits, host, tls, key, folder = settings.limits, settings.host, settings.tls, settings.key, settings.logs
    http_handler = HttpHandler(host, bool(tls), settings.origins, has_key=bool(key))
    archive = Archive(folder, settings.identity or ServerIdentity("serve", key)) if folder else None
    board = settings.board if isinstance(settings.board, Board) else shared_board(settings.board, settings.rules)
    with ExitStack() as stack:

        def pool(threads: int) -> ThreadPool:
            return stack.enter_context(ThreadPool(threads))

        lobby = Lobby(limits, board, archive, partial(ServerBot, Scheduler(pool(BOT_THREADS))), pool(_DISK_THREADS).run)
        resolver, quota_of = SetupResolver(limits, board.file, settings.rules), quotas_by_address(limits)
        setups, queries, analysis = pool(_THREADS), pool(_THREADS), pool(1)
        context = ServerContext(limits, key, lobby, resolver, archive, setups, queries, analysis, set(), quota_of)
        options: dict[str, Any] = {"process_request": http_handler, "max_queue": 4}
        port = listening(lambda socket: Session(context, socket).run(), host, settings.port, tls, limits, **options)
        async with port as (server, url), AsyncExitStack() as tasks:
            if archive:
                stack.enter_context(locked_folder(archive.folder))
            stack.callback(lobby.close)
            if archive:
                await _resume_games(lobby, archive, queries)
                tasks.callback(asyncio.create_task(_monitor_log_cap(lobby, archive, queries)).cancel)
            await server.start_serving()
            tasks.callback(asyncio.create_task(_run_clocks(lobby)).cancel)
            yield RunningServer(url, lobby, server, archive)


async def _resume_games(lobby: Lobby, archive: Archive, pool: ThreadPool) -> None:
    await pool.run(archive.measure)
    running = await pool.run(lambda: {saved.game_id: saved for saved in archive.unfinished_games()})
    waiting = await pool.run(lambda: list(archive.waiting.games(running)))
    for saved in running.values():
        lobby.resume(saved, time.monotonic())
    for game in waiting:
        lobby.resume_waiting(game, time.monotonic())


async def _run_clocks(lobby: Lobby) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        lobby.tick(time.monotonic())


async def _monitor_log_cap(lobby: Lobby, archive: Archive, pool: ThreadPool) -> None:
    """While the logs are at their cap, measures them again in case the operator has moved some away."""
    while True:
        if lobby.logs_are_full:
            logger.warning("no new game opens until logs are moved out of %s; see --max-log-gb", archive.folder)
        while lobby.logs_are_full:
            await asyncio.sleep(_MEASURE_SECONDS)  # Lets the lines that reached the cap get to the disk.
            await pool.run(archive.measure)
        await asyncio.sleep(_MEASURE_SECONDS)
