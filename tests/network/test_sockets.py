"""Where the libraries' own behaviour is not what a client or a server needs."""

import asyncio
import os
import re
import signal
import threading
from http import HTTPStatus

import pytest
from websockets.uri import parse_uri

from crayonrails.errors import BadInput, CrayonError
from crayonrails.messages import Limits
from crayonrails.online.client import list_games
from crayonrails.online.connection import Address, Unreachable, open_socket
from crayonrails.system.threads import ThreadPool
from server_stub.net.shutdown import stop_signal
from tests.network.helpers import fake_server, serving, until, wire

BEYOND_THE_PROXY = Address("ws://games.invalid/")


@pytest.fixture
def use_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda url: monkeypatch.setenv("ws_proxy", url)


@pytest.mark.parametrize("target", ["{url}", "ws://127.0.0.1:port/", "/elsewhere"])
async def test_a_redirect_is_named_and_the_key_does_not_follow_it(target):
    """websockets has no public switch for this, so this test guards an upgrade of it."""
    overheard = []

    async def listen(socket):
        overheard.append(await socket.recv())

    def redirect(connection, request):
        if request.path == "/":
            response = connection.respond(HTTPStatus.FOUND, "")
            response.headers["Location"] = location
            return response
        return None

    async with fake_server(listen) as other, fake_server(listen, process_request=redirect) as url:
        location = target.format(url=other)
        with pytest.raises(CrayonError) as raised:
            await list_games(Address(url, "sesame"))
    assert overheard == []
    assert f"redirects to {location}" in str(raised.value)


@pytest.mark.parametrize("path", ["/", "/nowhere"])
async def test_head_gets_the_headers_of_get_and_no_body(server, path):
    answers = []
    for method in ("GET", "HEAD"):
        reader, writer = await asyncio.open_connection("127.0.0.1", parse_uri(server.url).port)
        writer.write(f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        answers.append(re.sub(rb"Date: .*", b"", await reader.read()).partition(b"\r\n\r\n"))
        writer.close()
    (headers, _, body), head = answers
    assert f"Content-Length: {len(body)}".encode() in headers
    assert head == (headers, b"\r\n\r\n", b"")


async def test_a_proxy_is_not_used_for_loopback(server, use_proxy, dead_url):
    use_proxy(dead_url.replace("ws:", "http:"))
    assert await list_games(Address(server.url)) == []


@pytest.mark.parametrize("proxy", ["http://{dead}", "socks5://{dead}", "{dead}", "http://127.0.0.1:port"])
async def test_a_proxy_that_fails_is_named_as_the_cause(use_proxy, dead_url, proxy):
    use_proxy(proxy.format(dead=dead_url.removeprefix("ws://")))
    with pytest.raises(CrayonError, match="through the proxy"):
        await list_games(BEYOND_THE_PROXY)


async def test_a_full_server_says_so_and_is_worth_another_try():
    async with serving(limits=Limits(connections=1)) as server, wire(server.url):
        with pytest.raises(Unreachable, match="limit of 1 connections"):
            await list_games(Address(server.url))


async def test_a_key_that_is_not_text_is_bad_input(server):
    with pytest.raises(BadInput, match="not UTF-8"):
        await list_games(Address(server.url, "\udcff"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_stops_a_server_and_then_means_what_it_did_before(number):
    before = signal.getsignal(number)
    with stop_signal() as stop:
        signal.raise_signal(number)
        await stop.wait()
    assert signal.getsignal(number) is before


def test_jobs_that_outlast_their_loop_end_quietly_and_none_begins_after_it(caplog):
    began, go, threads = threading.Event(), threading.Event(), []

    def job():
        threads.append(threading.current_thread())
        began.set()
        go.wait(60)

    async def leave_in_mid_job():
        with ThreadPool(1) as workers:
            workers.run(job)
            workers.run(job)
            await until(began.is_set)

    asyncio.run(leave_in_mid_job())
    go.set()
    threads[0].join(60)
    assert (len(threads), caplog.text) == (1, "")


async def test_a_client_can_hang_up_on_a_server_that_has_stopped_reading():
    async def deaf(socket):
        socket.transport.pause_reading()
        await hung_up.wait()
        socket.transport.abort()

    hung_up = asyncio.Event()
    async with fake_server(deaf) as url:
        socket = await open_socket(Address(url))
        sending = asyncio.create_task(socket.send(bytes(2**25)))
        await until(socket.transport.get_write_buffer_size)
        try:
            await asyncio.wait_for(socket.close(), 15)
        finally:
            hung_up.set()
        await asyncio.gather(sending, return_exceptions=True)
        assert socket.transport.is_closing()
