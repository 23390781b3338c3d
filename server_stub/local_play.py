"""Runs the server of `crayonrails play`, which has no clock and remembers its owner's seats between runs."""

import secrets
import socket
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import msgspec

from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.messages import Create, Join, Limits, Seated, Setup, Waiting
from crayonrails.online.connection import Address, connected, is_loopback
from crayonrails.system.atomic import write_atomically
from crayonrails.system.browser import show_in_browser
from crayonrails.system.console import note, say, start_logging
from crayonrails.system.files import located, read_json
from server_stub.net.listener import PortInUse, in_url
from server_stub.net.shutdown import stop_signal
from server_stub.server import RunningServer, ServerSettings, running_server
from server_stub.storage.ownership import FolderInUse, ServerIdentity

_WILDCARD_HOSTS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Each with the loopback address by which this machine reaches it."""


class PlayOptions(NamedTuple):
    """With `resume`, `setup` is used only if no game is unfinished."""

    name: str
    setup: Setup
    board: BoardFile
    rules: Mapping[str, Any]
    resume: bool
    host: str
    port: int
    folder: Path
    open_browser: bool


class _Owner(msgspec.Struct, frozen=True):
    """Stored beside the games, so that seats and friends' links depend on neither the port nor the browser."""

    token: str
    key: str


async def run_local_play(options: PlayOptions) -> None:
    start_logging()
    owner = _owner_of(options.folder)
    key = "" if is_loopback(options.host) else owner.key
    games = Limits().games
    limits = Limits(
        turn_seconds=None, casual_seconds=None, casual_games=games, games_a_client=games, log_bytes_in_all=None
    )
    identity = ServerIdentity("play")  # The key is left out, since it is set only with --host.
    settings = ServerSettings(
        options.host, options.port, key, None, (), options.folder, options.board, options.rules, limits, identity
    )
    note("Starting the server.")
    try:
        async with running_server(settings) as server:
            game = _unfinished_game(server, options, owner) or await _new_game(server, options, owner.token, key)
            with stop_signal() as stop:
                _print_links(server, options, {"game": game} | ({"key": key} if key else {}), owner.token)
                await stop.wait()
    except (PortInUse, FolderInUse) as error:
        raise BadInput(f"{error}. If `crayonrails play` runs there, its page lists your games") from None
    note("Stopped. `crayonrails play` goes on with your game.")


def _owner_of(folder: Path) -> _Owner:
    path = folder / "owner.json"
    with located(folder):
        size = path.stat().st_size if path.exists() else None
    if not size:  # A full disk may have left an empty file, which is safe to replace.
        owner = _Owner(secrets.token_urlsafe(), secrets.token_urlsafe(16))
        write_atomically(path, msgspec.json.encode(owner), replace=size == 0, private=True)
    return read_json(path, _Owner)


def _unfinished_game(server: RunningServer, options: PlayOptions, owner: _Owner) -> str | None:
    """The owner's unfinished game that was played last."""
    games = server.lobby.games_of(owner.token) if options.resume else ()
    if not games:
        return None
    say("Going on with your unfinished game. `crayonrails play --new` starts another.")
    return max(games, key=lambda game: max(path.stat().st_mtime for path in options.folder.glob(f"{game}.*")))


async def _new_game(server: RunningServer, options: PlayOptions, token: str, key: str) -> str:
    async with connected(Address(_replace_wildcard(server.url, _WILDCARD_HOSTS.__getitem__), key)) as connection:
        game = (await connection.ask(Create(options.setup), Waiting)).listing.game
        await connection.ask(Join(options.name, token=token, game=game), Seated)
    return game


def _print_links(server: RunningServer, options: PlayOptions, invitation: dict[str, str], token: str) -> None:
    page = _replace_wildcard(server.page_url, lambda _: socket.gethostname())
    own_link = f"{page}#{urlencode(invitation | {'token': token})}"
    say(f"Your seat: {own_link}")
    if server.lobby.rooms[invitation["game"]].free_seats:
        say(f"For your friends: {page}#{urlencode(invitation)}")
        if is_loopback(options.host):
            note("That link works on this machine only. For others, run `crayonrails play --host YOUR_ADDRESS`.")
    if not is_loopback(options.host):
        note("warning: links and moves cross the network unencrypted; `crayonrails serve --cert` encrypts them")
    say(f"Games are saved in {options.folder}. Ctrl-C stops the server.")
    if options.open_browser:
        show_in_browser(own_link)


def _replace_wildcard(url: str, name_for: Callable[[str], str]) -> str:
    """A wildcard address can be listened on, but not connected to."""
    host = urlsplit(url).hostname or ""
    return url.replace(in_url(host), in_url(name_for(host)), 1) if host in _WILDCARD_HOSTS else url
