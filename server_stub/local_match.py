"""Plays the game of `crayonrails match`, on a server that lasts as long as the game."""

import asyncio
import secrets
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from crayonrails.bot import Bot
from crayonrails.log import MAX_BYTES_PER_SEAT, write_line
from crayonrails.match import Match, Result
from crayonrails.messages import Join, Limits
from crayonrails.online.client import GameClient, play_with_progress
from crayonrails.online.connection import Address
from crayonrails.system.browser import show_in_browser
from crayonrails.system.console import note
from server_stub.net.shutdown import stop_signal
from server_stub.room import token_hash
from server_stub.server import RunningServer, ServerSettings, running_server
from server_stub.storage.archive import SavedGame
from server_stub.storage.game_files import Secrets, new_game_id

_WATCHED_PAUSE_SECONDS = 0.35
_POLL_SECONDS = 0.1
_RELOAD_SECONDS = 3
_LIMITS = Limits(turn_seconds=None, actions_a_player=sys.maxsize, log_bytes_a_player=MAX_BYTES_PER_SEAT)
"""As in the arena, there is no clock, and only the size of the log limits a game's length."""


async def play_match(
    match: Match, makers: Sequence[Callable[[int], Bot]], on_result: Callable[[Result], None], watched: bool = False
) -> None:
    """Plays a match that has just been dealt, with one connection for each seat.

    A `watched` match begins when its page is open in a browser, and the server stays up until that page is closed.
    """
    share_reasons, pause = watched or match.log is not None, _WATCHED_PAUSE_SECONDS if watched else 0
    game = new_game_id()
    key, tokens = secrets.token_urlsafe(), [secrets.token_urlsafe() for _ in match.seats]
    game_secrets = Secrets(0, tuple(map(token_hash, tokens)))  # Only the server's own bots would need the seed.
    with TemporaryDirectory(prefix="crayonrails-") if watched else nullcontext() as folder:
        logs = Path(folder) if folder else None
        async with running_server(ServerSettings(key=key, logs=logs, board=match.game.board, limits=_LIMITS)) as server:
            files = server.archive.begin(game, game_secrets) if server.archive else None
            if files:  # The page's replay and review come from the server's own copy of the log.
                match.log, match.second_log = files, match.log
                write_line(files, match.header())
            server.lobby.resume(SavedGame(game, match, game_secrets, files), time.monotonic())
            if watched:
                await _wait_for_watcher(server, game, key)
            connect = partial(GameClient, Address(server.url, key), share_reasons=share_reasons, pause_seconds=pause)
            clients = [
                connect(Join("player", token=token, game=game), make, lambda _: None)
                for token, make in zip(tokens, makers, strict=True)
            ]
            on_result((await play_with_progress(clients)).result)
            if watched:
                await _wait_for_pages_to_close(server)


async def _wait_for_watcher(server: RunningServer, game: str, key: str) -> None:
    link = f"{server.page_url}#game={game}&key={key}"
    note(f"The game begins when its page is open: {link}")
    show_in_browser(link)
    while not server.lobby.rooms[game].watchers:
        await asyncio.sleep(_POLL_SECONDS)


async def _wait_for_pages_to_close(server: RunningServer) -> None:
    with stop_signal() as stop:
        note("The page can now replay and review the game. Close it, or press Ctrl-C, to finish.")
        last_seen = time.monotonic()
        while not stop.is_set() and time.monotonic() - last_seen < _RELOAD_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            if server.sockets.connections:
                last_seen = time.monotonic()
