"""Plays the game of `crayonrails match`, on a server that lasts as long as the game."""

import asyncio
import secrets
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from crayonrails.bot import Bot
from crayonrails.log import MAX_BYTES_A_SEAT, write_line
from crayonrails.match import Match, Result
from crayonrails.messages import Join, Limits
from crayonrails.online.autoplay import Manner
from crayonrails.online.client import Client
from crayonrails.online.connection import Address
from crayonrails.online.games import play_with_progress
from crayonrails.system.browser import show_in_browser
from crayonrails.system.console import note
from server_stub.net.shutdown import stop_signal
from server_stub.room import token_hash
from server_stub.server import Running, Settings, running_server
from server_stub.storage.archive import SavedGame
from server_stub.storage.game_files import Secrets
from server_stub.storage.game_ids import new_game_id

_WATCHED_PAUSE_SECONDS = 0.35
_POLL_SECONDS = 0.1
_RELOAD_SECONDS = 3
_LIMITS = Limits(turn_seconds=None, actions_a_player=sys.maxsize, log_bytes_a_player=MAX_BYTES_A_SEAT)
"""No clock, and no limit on length but that of a log, as in the arena."""


async def play_match(
    match: Match, makers: Sequence[Callable[[int], Bot]], on_result: Callable[[Result], None], watched: bool = False
) -> None:
    """Plays a match that has just been dealt, with one connection for each seat.

    A `watched` match begins when its page is open in a browser, and the server stays up until that page is closed.
    """
    manner = Manner(watched or match.log is not None, _WATCHED_PAUSE_SECONDS if watched else 0)
    game = new_game_id()
    key, tokens = secrets.token_urlsafe(), [secrets.token_urlsafe() for _ in match.seats]
    hidden = Secrets(0, tuple(map(token_hash, tokens)))  # The seed is for the server's own bots, and none plays here.
    with TemporaryDirectory(prefix="crayonrails-") if watched else nullcontext() as folder:
        logs = Path(folder) if folder else None
        async with running_server(Settings(key=key, logs=logs, board=match.game.board, limits=_LIMITS)) as server:
            files = server.archive.begin(game, hidden) if server.archive else None
            if files:  # The page's replay and review come from the server's own copy of the log.
                match.log, match.second_log = files, match.log
                write_line(files, match.header())
            server.lobby.resume(SavedGame(game, match, hidden, files), time.monotonic())
            if watched:
                await _await_a_watcher(server, game, key)
            address = Address(server.url, key)
            clients = [
                Client(address, Join("player", token=token, game=game), make, lambda _: None, manner=manner)
                for token, make in zip(tokens, makers, strict=True)
            ]
            on_result((await play_with_progress(clients)).result)
            if watched:
                await _outstay_the_pages(server)


async def _await_a_watcher(server: Running, game: str, key: str) -> None:
    link = f"{server.page_url}#game={game}&key={key}"
    note(f"The game begins when its page is open: {link}")
    show_in_browser(link)
    while not server.lobby.rooms[game].watchers:
        await asyncio.sleep(_POLL_SECONDS)


async def _outstay_the_pages(server: Running) -> None:
    with stop_signal() as stop:
        note("The page can now replay and review the game. Close it, or press Ctrl-C, to finish.")
        last_seen = time.monotonic()
        while not stop.is_set() and time.monotonic() - last_seen < _RELOAD_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            if server.sockets.connections:
                last_seen = time.monotonic()
