import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from agent.papers.neural.service.client import PASSWORD_VARIABLE, Account
from agent.papers.neural.service.fetch import fetch_weights
from agent.papers.neural.service.messages import digest
from agent.papers.neural.weights import read_weights
from crayonrails import BadInput
from crayonrails.bot import find_bot
from crayonrails.messages import Rejected
from crayonrails.online.connection import Address
from tests.network.helpers import fake_server
from tests.papers.seated_parts import log_text
from tests.weights.support import FORMAT_1, PASSWORD, USER, contents, service, written

GOOD = (FORMAT_1 / "neural.json").read_text(encoding="utf-8")


def fetched(*arguments):
    return asyncio.to_thread(fetch_weights, *arguments)


@asynccontextmanager
async def service_that_sends(reply):
    async def answer(socket):
        for message in ({"type": "logged_in", "limits": {}}, reply):
            await socket.recv()
            await socket.send(json.dumps(message))

    async with fake_server(answer) as url:
        yield Account(Address(url, PASSWORD), USER)


def weights_message(text, sha256):
    return {"type": "weights", "text": text, "version": {"number": 2, "published": "", "sha256": sha256}}


async def test_the_weights_are_downloaded_and_stay_when_the_service_is_away(tmp_path):
    path = tmp_path / "new folder" / "neural.json"
    async with service(tmp_path) as account:
        assert await fetched(account, path) == (1, None)
    assert path.read_text(encoding="utf-8") == GOOD
    version, problem = await fetched(account, path)
    assert (version, path.read_text(encoding="utf-8")) == (None, GOOD)
    assert "no server answers" in problem


async def test_the_same_weights_again_leave_the_file_to_its_readers(tmp_path):
    path = tmp_path / "neural.json"
    async with service_that_sends(weights_message(GOOD, digest(GOOD))) as account:
        await fetched(account, path)
        first = path.stat()
        assert await fetched(account, path) == (2, None)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (weights_message(GOOD.replace("1", "2"), digest(GOOD)), "does not match its checksum"),
        (weights_message(GOOD[:-9], digest(GOOD[:-9])), "not JSON"),
        ({"type": "weights"}, "does not answer as a weights service"),
        ({"type": "error", "code": "server_fault", "reason": "out of order"}, "out of order"),
    ],
)
async def test_a_bad_download_never_replaces_good_weights(tmp_path, reply, problem):
    path = written(tmp_path, GOOD, "neural.json")
    async with service_that_sends(reply) as account:
        assert problem in (await fetched(account, path)).problem
    assert contents(tmp_path) == {path: GOOD.encode()}


async def test_a_users_own_mistake_is_an_error_and_not_a_fallback(tmp_path):
    notes = written(tmp_path, "my notes", "notes.txt")
    async with service(tmp_path) as account:
        with pytest.raises(Rejected, match="no version 7"):
            await fetched(account, tmp_path / "neural.json", 7)
        with pytest.raises(Rejected, match="password is wrong"):
            await fetched(Account(account.address._replace(key="wrong"), USER), tmp_path / "neural.json")
        with pytest.raises(BadInput, match="holds no weights"):
            await fetched(account, notes)
    assert notes.read_text() == "my notes"


async def test_a_profile_fetches_before_play_falls_back_and_uploads_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)

    def play(name, url):
        settings = f'service = "{url}"\nuser = "{USER}"\nweights = "{name}.json"\n'
        bot = find_bot(str(written(tmp_path, f'chooser = ["tours", "neural"]\n[neural]\n{settings}', f"{name}.toml")))
        return log_text([bot()])

    async with service(tmp_path) as account:
        before = contents(tmp_path / "store")
        online = await asyncio.to_thread(play, "online", account.address.url)
        assert contents(tmp_path / "store") == before
    assert read_weights(tmp_path / "online.json") == read_weights(FORMAT_1 / "neural.json")
    written(tmp_path, GOOD, "previous.json")
    assert play("previous", account.address.url) == online
    assert "keeping the previous weights" in capsys.readouterr().err
    assert play("never", account.address.url) != online
    assert "keeping the shipped weights" in capsys.readouterr().err
