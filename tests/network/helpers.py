"""A small board, bots that misbehave, and a client that speaks raw JSON."""

import asyncio
import io
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import msgspec
import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile
from crayonrails.bot import installed_bot
from crayonrails.local import play_out
from crayonrails.log import Seat, read_log
from crayonrails.match import Match
from crayonrails.names import numbered
from crayonrails.replay import Replay
from server_stub.server import ServerSettings, running_server

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, str(ROOT / "run_agent.py")]
RANDOM = installed_bot("random")
HELLO = {"type": "hello", "protocol": 1}
END_TURN = {"type": "end_turn"}
ILLEGAL = {"type": "deliver", "card": 0, "demand": 0}

_PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
_CITIES = ["København", "Łódź", "Aston"]
_GOODS = ["Fish", "Coal", "Wool"]
BOARD = {
    "format": 1,
    "name": "Tiny",
    "rules": {"major_city_radius": 0, "turn_limit": 12, "cash_to_win": 100_000},
    "terrain": ["....", "....", "...."],
    "cities": [
        {"name": name, "at": at, "size": "major", "goods": [good]}
        for name, at, good in zip(_CITIES, [[0, 0], [3, 0], [1, 2]], _GOODS, strict=True)
    ],
    "chips": dict.fromkeys(_GOODS, 4),
    # Every payout is different, so that a test can tell whose card it has found.
    "cards": [
        [{"good": _GOODS[k], "city": _CITIES[(k + n) % 3], "payout": 100 + 3 * n + k} for k in range(3)]
        for n in range(120)
    ],
}
BOARD_FILE = msgspec.convert(BOARD, BoardFile)


def local_log(seed, players=2, rules=None):
    """The log of `random` bots playing with no socket."""
    log = io.StringIO()
    seats = [Seat(name, "random") for name in numbered(["random"] * players)]
    match = Match.begin(Board(BOARD_FILE, rules), seats, seed, log=log)
    play_out(match, [RANDOM.create(seed, seat) for seat in range(players)])
    return log.getvalue()


def verified_result(path):
    replay = Replay(read_log(path))
    replay.check_header()
    list(replay.steps())
    return replay.match.result()


def serving(**settings):
    return running_server(ServerSettings(board=BOARD_FILE, **settings))


@asynccontextmanager
async def fake_server(handler, **options):
    async with serve(handler, "127.0.0.1", 0, **options) as fake:
        yield f"ws://127.0.0.1:{fake.sockets[0].getsockname()[1]}/"


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


class RawClient:
    """`received` is every message received."""

    def __init__(self, socket):
        self.socket = socket
        self.received = []

    async def send(self, message):
        await self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    async def receive(self):
        self.received.append(json.loads(await asyncio.wait_for(self.socket.recv(), 60)))
        return self.received[-1]

    async def expect(self, kind):
        while (message := await self.receive())["type"] != kind:
            assert message["type"] != "error", message
        return message

    async def ask(self, message, kind):
        await self.send(message)
        return await self.expect(kind)

    async def act(self, step, action, kind="update"):
        return await self.ask({"type": "act", "step": step, "action": action}, kind)


@asynccontextmanager
async def wire(url, hello=HELLO, **options):
    async with connect(url, proxy=None, max_size=None, close_timeout=1, **options) as socket:
        connection = RawClient(socket)
        if hello:
            await connection.ask(hello, "welcome")
        yield connection


def environment(**extra):
    return {name: value for name, value in os.environ.items() if not name.startswith("CRAYONRAILS_")} | extra


def run(*arguments, **variables):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(**variables), timeout=120, **_PIPES)


@contextmanager
def started(*arguments):
    with subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment(), **_PIPES) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def server_process(board_path, logs, *arguments, port=0):
    with started("serve", "--port", port, "--map", board_path, "--logs", logs, *arguments) as process:
        found = re.search(r"wss?://127\.0\.0\.1:(\d+)/", process.stdout.readline())
        assert found, process.stderr.read()
        process.url, process.port = found[0], int(found[1])
        yield process


def self_signed(folder):
    """A certificate for 127.0.0.1, and its key."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificate")
    certificate, key = folder / "cert.pem", folder / "key.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    return certificate, key


def assert_one_line(done, *words):
    assert done.returncode != 0
    assert done.stdout == ""
    assert re.fullmatch(r"error: [^\n]+\n", done.stderr), done.stderr
    for word in words:
        assert word in done.stderr
