"""What a server refuses, over real sockets on loopback."""

import asyncio
import json
import socket
import ssl
from itertools import count
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from crayonrails.errors import BadInput
from crayonrails.messages import Limits, Rejected
from server_stub import game_config
from server_stub.net import connection, token_bucket
from server_stub.net.options import tls_context
from server_stub.net.parse import read_request
from server_stub.server import ServerSettings
from server_stub.session import Session
from tests.network.helpers import BOARD, END_TURN, HELLO, ILLEGAL, self_signed, serving, until, wire

SOLO = {"type": "join", "name": "a", "setup": {"players": 1}}


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::", "192.0.2.1", "games.example"])
def test_settings_beyond_loopback_need_a_key(host):
    with pytest.raises(BadInput, match="--key"):
        ServerSettings(host)
    ServerSettings(host, key="secret")


async def test_a_bad_message_gets_one_line_and_the_seat_plays_on(server):
    bad = [
        "",
        "nonsense",
        b'{"type": "watch", "game": "\xff"}',
        "[]",
        "[" * 100_000,
        {"type": "dance"},
        {"type": "act", "step": 0},
        {"type": "act", "step": 0, "action": {"type": "move", "path": [[0, 0]]}},
        {"type": "act", "step": 0, "action": END_TURN | {"x" * 9000: 1}},
        '{"type": "act", "step": ' + "9" * 5000 + "}",
    ]
    async with wire(server.url) as client:
        await client.ask(SOLO, "state")
        for message in bad:
            error = await client.ask(message, "error")
            assert (error["code"], len(error["reason"]) < 300) == ("malformed", True), error
        assert (await client.act(0, END_TURN))["step"] == 1


@pytest.mark.parametrize(
    ("first", "code"),
    [
        (HELLO, "wrong_key"),
        (HELLO | {"key": "sésame?"}, "wrong_key"),
        (HELLO | {"key": "sésame", "protocol": 2, "new": 1}, "wrong_protocol"),
        ({"type": "list_games"}, "hello_first"),
        (None, "hello_first"),
    ],
)
async def test_a_bad_greeting_closes_the_connection(first, code):
    limits = Limits() if first else Limits(hello_seconds=0.05)
    async with serving(key="sésame", limits=limits) as server, wire(server.url, hello=None) as client:
        if first:
            await client.send(first)
        assert (await client.receive())["code"] == code
        with pytest.raises(ConnectionClosed):
            await client.receive()


async def test_only_the_servers_own_pages_and_listed_sites_may_connect():
    async with serving(origins=["https://Club.example:443/games/"]) as server:
        port = parse_uri(server.url).port
        for origin in (f"http://127.0.0.1:{port}", f"http://localhost:{port}", "https://club.example"):
            async with wire(server.url, origin=origin):
                pass
        for origin in ("https://other.example", f"http://other.example:{port}", "http://localhost:1", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                async with wire(server.url, origin=origin):
                    pass


async def test_a_site_that_no_browser_could_name_is_an_error():
    with pytest.raises(BadInput, match="write it as https://HOST"):
        async with serving(origins=["club.example"]):
            pass


async def test_no_name_from_the_network_opens_a_file(server, logs, tmp_path, board_path):
    marker = tmp_path / "ran"
    (tmp_path / "b.py").write_text(f"open({str(marker)!r}, 'w')")
    (tmp_path / "private.jsonl").write_text("private")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        async with wire(server.url) as client:
            for setup in ({"bots": ["b.py:Bot"]}, {"board": board_path.name}):
                error = await client.ask({"type": "create", "setup": setup}, "error")
                assert error["reason"].startswith("unknown")
            for game in ("../private", "..\\private", "*", "\0", "", "NUL", "🚂" * 80):
                assert (await client.ask({"type": "get_log", "game": game}, "error"))["code"] == "unknown_game"
    assert not marker.exists()


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"seed": 1}, "no other client"),
        ({"seed": 1, "players": 3, "bots": ["random"]}, "no other client"),
        ({"bots": ["randm"]}, "did you mean 'random'"),
        ({"board": "simpel"}, "did you mean 'simple'"),
        ({"rules": {"turn_limit": "many"}}, "turn_limit"),
        ({"players": 1, "bots": ["random"] * 2}, "do not fit"),
        ({"players": 3, "rules": {"honeymoon": True}}, "R54"),
        ({"board": BOARD | {"terrain": ["." * 200] * 200}}, "at most 30,000"),
        ({"board": BOARD | {"terrain": ["."]}}, "no milepost"),
    ],
)
async def test_a_bad_setup_is_explained_and_opens_nothing(server, logs, setup, words):
    async with wire(server.url) as client:
        error = await client.ask({"type": "create", "setup": setup}, "error")
    assert (error["code"], words in error["reason"]) == ("bad_request", True), error
    assert (server.lobby.rooms, list(logs.glob("[!.]*"))) == ({}, [])


async def test_a_huge_board_is_refused_before_it_is_generated(server, monkeypatch):
    monkeypatch.delattr(game_config, "installed_board")
    async with wire(server.url) as client:
        error = await client.ask({"type": "create", "setup": {"board": "generated:1: 500 × 500"}}, "error")
    assert "250,000 mileposts" in error["reason"]


async def test_an_oversized_message_closes_the_connection():
    async with serving(limits=Limits(message_bytes=1000)) as server, wire(server.url) as client:
        with pytest.raises(ConnectionClosed, match="1009"):
            await client.ask(" " * 1001, "error")


@pytest.mark.parametrize("text", ["", "[" * 99, '\\"' + "[" * 99, "]\\", '"]"'])
def test_nesting_counts_brackets_but_not_those_in_strings(text):
    data = json.dumps([text, {text: [text, text], "": []}, text]).encode()
    assert read_request(data, json.loads, nesting=3)[0] == text
    with pytest.raises(Rejected, match="nested more than 2"):
        read_request(data, json.loads, nesting=2)


def test_the_token_bucket_refills_up_to_its_burst_however_often_it_has_refused(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(token_bucket, "time", clock)
    bucket = token_bucket.TokenBucket(burst=3, rate=2, code="too_fast", reason="wait")
    clock.monotonic = lambda: 100
    bucket.spend(3)
    for _ in range(10):
        with pytest.raises(Rejected):
            bucket.spend()
    clock.monotonic = lambda: 100.5
    bucket.spend()


async def test_a_long_message_counts_as_several():
    async with serving(limits=Limits(messages_a_second=0, message_burst=5)) as server, wire(server.url) as client:
        padded = '{"type": "list_games"}'.ljust(3 * 2**16)
        await client.ask(padded, "games")
        assert (await client.ask(padded, "error"))["code"] == "too_fast"


@pytest.mark.parametrize(
    "request_",
    [{"type": "create"}, {"type": "list_finished"}, {"type": "get_log", "game": "x"}, {"type": "watch", "game": "x"}],
    ids=lambda request: request["type"],
)
async def test_all_work_in_threads_is_charged(logs, monkeypatch, request_):
    monkeypatch.setattr(token_bucket, "time", SimpleNamespace(monotonic=lambda: 0, thread_time=count(step=20).__next__))
    async with serving(logs=logs) as server, wire(server.url) as client:
        for _ in range(3):
            await client.send(request_)
            await client.receive()
    assert [answer.get("code") == "busy" for answer in client.received[1:]] == [False, False, True]


async def test_a_client_that_sends_ahead_takes_turns_with_the_others(server, monkeypatch):
    order, dispatch = [], Session._dispatch

    async def noted(session, request):
        order.append(session)
        await dispatch(session, request)

    async with wire(server.url) as first, wire(server.url) as second:
        monkeypatch.setattr(Session, "_dispatch", noted)
        for client in (first, second):
            for _ in range(50):
                await client.send({"type": "list_games"})
        await until(lambda: len(order) == 100)
    assert len(set(order[:40])) == 2


async def test_playing_is_never_too_fast_but_chatter_is():
    async with serving(limits=Limits(messages_a_second=0, message_burst=5)) as server, wire(server.url) as client:
        await client.ask(SOLO, "state")
        for step in range(30):
            await client.ask({"type": "list_actions"}, "legal_actions")
            await client.act(step, ILLEGAL)
        for _ in range(5):
            await client.send({"type": "list_games"})
        assert (await client.expect("error"))["code"] == "too_fast"


async def test_connections_are_limited():
    async with serving(limits=Limits(connections=1)) as server, wire(server.url), wire(server.url, None) as extra:
        assert (await extra.receive())["code"] == "server_full"


async def test_a_watcher_who_does_not_read_is_cut_off_and_the_game_goes_on():
    async with serving(limits=Limits(unread_bytes=50_000)) as server, wire(server.url) as player:
        endless = {"players": 1, "rules": {"turn_limit": 5000}}
        game = (await player.ask(SOLO | {"setup": endless}, "state"))["game"]
        room = server.lobby.rooms[game]
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", parse_uri(server.url).port))
        async with wire(server.url, sock=narrow) as watcher:
            await watcher.ask({"type": "watch", "game": game}, "state")
            watcher.socket.transport.pause_reading()
            step = 0
            while room.watchers:
                step = (await player.act(step, {"type": "discard"}))["step"]
            watcher.socket.transport.abort()
        assert (await player.act(step, END_TURN))["step"] == step + 1


@pytest.mark.parametrize("secure", [False, True], ids=["ws", "wss"])
async def test_a_client_that_pings_and_does_not_read_is_cut_off(tmp_path, secure, caplog):
    tls, options = None, {}
    if secure:
        certificate, key = self_signed(tmp_path)
        tls, options = tls_context(certificate, key), {"ssl": ssl.create_default_context(cafile=certificate)}
    async with serving(limits=Limits(unread_bytes=50_000), tls=tls) as server, wire(server.url, **options) as client:
        transport = client.socket.transport
        transport.pause_reading()
        pings = Frame(Opcode.PING, bytes(125)).serialize(mask=True) * 1000
        for _ in range(500):
            if not server.sockets.connections:
                break
            transport.write(pings)
            await asyncio.sleep(0.001)
        assert (server.sockets.connections, caplog.text) == (set(), "")
        transport.abort()


async def test_sockets_that_never_speak_are_limited_too(monkeypatch):
    monkeypatch.setattr(connection, "_SPARE_SOCKETS", 1)
    async with serving(limits=Limits(connections=1)) as server, wire(server.url) as client:
        sockets = [await asyncio.open_connection("127.0.0.1", parse_uri(server.url).port) for _ in range(2)]
        assert await sockets[1][0].read() == b""
        assert not sockets[0][0].at_eof()
        await client.ask(SOLO, "state")
        for _, writer in sockets:
            writer.close()


async def test_a_web_request_or_a_hang_up_leaves_no_traceback(server, caplog):
    for request in (b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", b"junk\r\n\r\n", b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", parse_uri(server.url).port)
        writer.write(request)
        writer.write_eof()
        await reader.read()
        writer.close()
    async with wire(server.url) as client:
        await client.ask({"type": "join", "name": "a"}, "waiting")
        client.socket.transport.abort()
    await until(lambda: not server.lobby.listings()[0].seats)
    assert not caplog.records
