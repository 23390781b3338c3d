"""A service on a free loopback port, with one user, and games to send it."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from websockets.asyncio.client import connect

from agent.papers.neural.service.client import Account
from crayonrails.online.connection import Address
from server_stub.weights.server import ServiceSettings, running_service
from tests.papers.seated_parts import log_text, on_plain

FORMAT_1 = Path(__file__).with_name("format-1")
"""A store and a weights file as the first release wrote them. Its user's hash is a cheap one, to keep tests quick."""

USER, PASSWORD = "Zoë", "a password for tests"
LOGIN = {"type": "login", "protocol": 1, "user": USER, "password": PASSWORD}


def stocked(folder):
    """A store with one version and one user."""
    return shutil.copytree(FORMAT_1 / "store", folder / "store", dirs_exist_ok=True)


@asynccontextmanager
async def service(folder, **settings):
    async with running_service(ServiceSettings(stocked(folder), **settings)) as url:
        yield Account(Address(url, PASSWORD), USER)


@cache
def game(seed=0, players=2):
    return log_text([on_plain() for _ in range(players)], seed)


def written(folder, text, name="game.jsonl"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def replies(url, *messages, **options):
    """Sends raw messages on one connection."""
    found = []
    async with connect(url, proxy=None, **options) as socket:
        for message in messages:
            await socket.send(message if isinstance(message, str) else json.dumps(message))
            found.append(json.loads(await asyncio.wait_for(socket.recv(), 60)))
    return found
