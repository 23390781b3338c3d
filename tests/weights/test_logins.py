import asyncio
import json
import os

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from agent.papers.neural.service.client import Account
from agent.papers.neural.service.messages import ServiceLimits
from crayonrails import BadInput
from server_stub.weights.server import ServiceSettings
from server_stub.weights.users import Users
from tests.network.helpers import wire
from tests.staging import run_command
from tests.weights.support import LOGIN, USER, contents, replies, service

LIST = {"type": "list_versions"}


def test_a_new_users_password_is_shown_once_and_stored_only_as_a_hash(tmp_path, capsys):
    _, output, _ = run_command(capsys, "weights", "add-user", "../Ann", "--store", tmp_path / "store", "--json")
    password = json.loads(output)["password"]
    ((path, data),) = contents(tmp_path).items()
    assert path.parent == tmp_path / "store" / "users"
    assert password.encode() not in data
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert Users(tmp_path / "store").admits("../ANN ", password)

    status, _, error = run_command(capsys, "weights", "add-user", "../ann", "--store", tmp_path / "store")
    assert (status, error.count("\n"), contents(tmp_path)) == (1, 1, {path: data})


def test_a_short_password_is_refused(tmp_path):
    with pytest.raises(BadInput, match="10 to 200 characters"):
        Users(tmp_path).add("Ann", "short")


async def test_a_wrong_password_and_an_unknown_user_get_the_same_answer(tmp_path):
    async with service(tmp_path) as account:
        (wrong,) = await replies(account.address.url, LOGIN | {"password": "not the password"})
        assert [wrong] == await replies(account.address.url, LOGIN | {"user": "nobody"})
        assert wrong["code"] == "wrong_login"


@pytest.mark.parametrize(
    ("first", "code"),
    [(LIST, "login_first"), ("not json", "login_first"), (LOGIN | {"protocol": 2}, "wrong_protocol")],
)
async def test_nothing_is_served_before_a_login(tmp_path, first, code):
    async with service(tmp_path) as account:
        assert (await replies(account.address.url, first))[0]["code"] == code


async def test_a_removed_user_is_out_at_once(tmp_path):
    async with service(tmp_path) as account:
        Users(tmp_path / "store").remove(USER)
        assert (await replies(account.address.url, LOGIN))[0]["code"] == "wrong_login"


async def test_a_malformed_request_is_answered_and_the_connection_goes_on(tmp_path):
    bad = ["[" * 1000, {"type": "get_weights", "version": "../users"}, {"type": "explode"}]
    async with service(tmp_path) as account:
        _, *errors, listing = await replies(account.address.url, LOGIN, *bad, LIST)
    assert [error["code"] for error in errors] == ["malformed"] * 3
    assert listing["type"] == "versions"


async def test_connecting_again_does_not_renew_the_allowances(tmp_path):
    limits = ServiceLimits(logins_a_second=0, login_burst=2, requests_a_second=0, request_burst=1)
    async with service(tmp_path, limits=limits) as account:
        url = account.address.url
        assert (await replies(url, LOGIN, LIST))[1]["type"] == "versions"
        assert (await replies(url, LOGIN, LIST))[1]["code"] == "too_fast"
        assert (await replies(url, LOGIN))[0]["code"] == "too_fast"


async def test_web_pages_and_oversized_messages_are_turned_away(tmp_path):
    async with service(tmp_path, limits=ServiceLimits(message_bytes=5000)) as account:
        with pytest.raises(InvalidStatus, match="403"):
            await replies(account.address.url, LOGIN, origin="https://elsewhere.example")
        with pytest.raises(ConnectionClosed, match="1009"):
            await replies(account.address.url, LOGIN, {"type": "upload", "log": "x" * 5000})


async def test_a_client_that_does_not_read_loses_its_connection(tmp_path):
    limits = ServiceLimits(unread_bytes=1000, request_burst=10**6)
    async with service(tmp_path, limits=limits) as account, wire(account.address.url, None) as deaf:
        await deaf.ask(LOGIN, "logged_in")
        deaf.socket.transport.pause_reading()
        with pytest.raises(ConnectionClosed):
            async with asyncio.timeout(60):
                while True:
                    await deaf.send({"type": "get_weights"})
                    await asyncio.sleep(0)


def test_neither_end_lets_a_password_cross_a_network_unencrypted(tmp_path):
    with pytest.raises(BadInput, match="--cert"):
        ServiceSettings(tmp_path, host="0.0.0.0")
    with pytest.raises(BadInput, match="use wss://"):
        Account.of("ws://weights.example/", USER, None)
