"""The Socket.IO connection, against a server that is scripted packet by packet."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from crayonrails.eurorails.connection import connected
from crayonrails.online.connection import Unreachable
from tests.network.helpers import fake_server

CONNECTED = '40{"sid": "b"}'
CLOSE = "1"


@asynccontextmanager
async def scripted(script, ping_milliseconds=25_000):
    """Yields the address of a server that runs `script` once a client has asked to come in."""

    async def handler(socket):
        pings = {"pingInterval": ping_milliseconds, "pingTimeout": ping_milliseconds}
        await socket.send("0" + json.dumps({"sid": "a", "upgrades": []} | pings))
        await socket.recv()
        await script(socket)

    async with fake_server(handler, close_timeout=0) as url, asyncio.timeout(30):
        yield url.removeprefix("ws://").rstrip("/")


def says(*packets):
    async def script(socket):
        for packet in packets:
            await socket.send(packet)

    return script


@pytest.mark.parametrize("packets", [[], [CLOSE], ['44{"message": "no"}'], ["4nonsense"]])
async def test_a_server_that_does_not_let_the_client_in_is_given_up_at_once(packets, caplog):
    async with scripted(says(*packets)) as place:
        with pytest.raises(Unreachable, match="no Eurorails server answers"):
            async with connected(place, print):
                pass
    assert caplog.text == ""


async def test_what_comes_just_before_the_end_is_handled_first():
    received = []
    async with scripted(says(CONNECTED, '42["stateUpdate", "last"]', CLOSE)) as place:
        with pytest.raises(Unreachable, match="dropped"):
            async with connected(place, lambda *event: received.append(event)) as connection:
                while True:
                    await connection.receive(None)
    assert received == [("stateUpdate", "last")]


async def test_a_server_that_thinks_through_its_pings_is_waited_for():
    async def think(socket):
        await socket.send(CONNECTED)
        await asyncio.sleep(0.2)
        await socket.send('42["stateUpdate", "late"]')

    received = []
    async with scripted(think, ping_milliseconds=1) as place, connected(place, lambda *e: received.append(e)) as link:
        await link.receive(None)
    assert received == [("stateUpdate", "late")]


async def test_leaving_does_not_wait_for_a_server_that_is_stuck():
    async def stall(socket):
        socket.transport.pause_reading()
        await socket.send(CONNECTED)
        await left.wait()
        socket.transport.abort()

    left = asyncio.Event()
    async with scripted(stall) as place:
        try:
            async with connected(place, print):
                pass
            assert not asyncio.current_task().cancelling()
        finally:
            left.set()
