"""Runs the server of `play`, which has no clock and knows its owner's seats from day to day."""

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
from server_stub.server import Running, Settings, running_server
from server_stub.storage.claims import FolderInUse, Identity

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""Each with the address by which this machine reaches itself."""


class Visit(NamedTuple):
    """With `resumes`, `setup` is used only if no game is unfinished."""

    name: str
    setup: Setup
    board: BoardFile
    rules: Mapping[str, Any]
    resumes: bool
    host: str
    port: int
    folder: Path
    opens_browser: bool


class _Owner(msgspec.Struct, frozen=True):
    """Kept beside the games, so that seats and friends' links depend on neither the port nor the browser's storage."""

    token: str
    key: str


async def host_at_home(visit: Visit) -> None:
    start_logging()
    owner = _owner_of(visit.folder)
    key = "" if is_loopback(visit.host) else owner.key
    games = Limits().games
    limits = Limits(
        turn_seconds=None, casual_seconds=None, casual_games=games, games_a_client=games, log_bytes_in_all=None
    )
    identity = Identity("play")  # Without the key, which comes and goes with --host.
    settings = Settings(visit.host, visit.port, key, None, (), visit.folder, visit.board, visit.rules, limits, identity)
    note("Setting the table.")
    try:
        async with running_server(settings) as server:
            game = _unfinished_game(server, visit, owner) or await _new_game(server, visit, owner.token, key)
            with stop_signal() as stop:
                _show_the_way(server, visit, {"game": game} | ({"key": key} if key else {}), owner.token)
                await stop.wait()
    except (PortInUse, FolderInUse) as error:
        raise BadInput(f"{error}. If `crayonrails play` runs there, its page lists your games") from None
    note("Stopped. `crayonrails play` goes on with your game.")


def _owner_of(folder: Path) -> _Owner:
    path = folder / "owner.json"
    with located(folder):
        size = path.stat().st_size if path.exists() else None
    if not size:  # An empty one is what a full disk left under release 0.1.0, and holds nothing to lose.
        owner = _Owner(secrets.token_urlsafe(), secrets.token_urlsafe(16))
        write_atomically(path, msgspec.json.encode(owner), replace=size == 0, private=True)
    return read_json(path, _Owner)


def _unfinished_game(server: Running, visit: Visit, owner: _Owner) -> str | None:
    """The one that was played last."""
    games = server.lobby.games_of(owner.token) if visit.resumes else ()
    if not games:
        return None
    say("Going on with your unfinished game. `crayonrails play --new` starts another.")
    return max(games, key=lambda game: max(path.stat().st_mtime for path in visit.folder.glob(f"{game}.*")))


async def _new_game(server: Running, visit: Visit, token: str, key: str) -> str:
    async with connected(Address(_reached_at(server.url, _EVERY_ADDRESS.__getitem__), key)) as link:
        game = (await link.ask(Create(visit.setup), Waiting)).listing.game
        await link.ask(Join(visit.name, token=token, game=game), Seated)
    return game


def _show_the_way(server: Running, visit: Visit, invitation: dict[str, str], token: str) -> None:
    page = _reached_at(server.page_url, lambda _: socket.gethostname())
    own_link = f"{page}#{urlencode(invitation | {'token': token})}"
    say(f"Your seat: {own_link}")
    if server.lobby.rooms[invitation["game"]].free_seats:
        say(f"For your friends: {page}#{urlencode(invitation)}")
        if is_loopback(visit.host):
            note("That link works on this machine only. For others, run `crayonrails play --host YOUR_ADDRESS`.")
    if not is_loopback(visit.host):
        note("warning: links and moves cross the network unencrypted; `crayonrails serve --cert` encrypts them")
    say(f"Games are saved in {visit.folder}. Ctrl-C stops the server.")
    if visit.opens_browser:
        show_in_browser(own_link)


def _reached_at(url: str, name_for: Callable[[str], str]) -> str:
    """Nobody can connect to an address that stands for all of them."""
    host = urlsplit(url).hostname or ""
    return url.replace(in_url(host), in_url(name_for(host)), 1) if host in _EVERY_ADDRESS else url
