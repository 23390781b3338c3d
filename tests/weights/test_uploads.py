import asyncio
import threading

import pytest

from agent.papers.neural.service.client import list_versions, upload_logs
from agent.papers.neural.service.messages import ServiceLimits
from server_stub.weights import uploads
from tests.network.helpers import local_log
from tests.weights.support import contents, game, service, written


async def outcomes(account, folder, *texts):
    paths = [written(folder, text, f"{number}.jsonl") for number, text in enumerate(texts)]
    return [receipt.reason or receipt.outcome for receipt in await upload_logs(account, paths)]


async def test_a_game_counts_once_however_it_is_written(tmp_path):
    restyled = "\ufeff" + game().replace('{"seat":', '{ "seat" : ').replace("\n", "\r\n\r\n")
    async with service(tmp_path) as account:
        assert await outcomes(account, tmp_path, game(), restyled, game(1)) == ["accepted", "duplicate", "accepted"]
        assert (await list_versions(account)).games == 2


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: game().replace('"price":', '"price":1', 1), "where the referee gives"),
        (lambda: game().replace("player 0", "player 9"), "the header was changed"),
        (lambda: "".join(game().splitlines(keepends=True)[:50]), "not finished"),
        (lambda: local_log(0), "nobody met the goal"),
        (lambda: "hello", "line 1 is not the header"),
        (lambda: "", "empty"),
    ],
)
async def test_a_game_that_the_referee_does_not_confirm_is_not_stored(tmp_path, make, reason):
    async with service(tmp_path) as account:
        before = contents(tmp_path / "store")
        assert reason in (await outcomes(account, tmp_path, make()))[0]
        assert contents(tmp_path / "store") == before


@pytest.mark.parametrize(
    "limit", ["message_bytes", "actions_a_game", "mileposts_a_board", "cities_a_board", "games_a_user"]
)
async def test_an_upload_past_a_limit_is_told_the_limit(tmp_path, limit):
    most = 999 if limit == "message_bytes" else 0
    async with service(tmp_path, limits=ServiceLimits(**{limit: most})) as account:
        assert f"at most {most}" in (await outcomes(account, tmp_path, game()))[0]
        assert (await list_versions(account)).games == 0


async def test_a_user_past_the_quota_is_refused_without_a_replay(tmp_path, monkeypatch):
    monkeypatch.delattr(uploads, "_check_game")
    async with service(tmp_path, limits=ServiceLimits(games_a_user=0)) as account:
        assert "at most 0 games" in (await outcomes(account, tmp_path, game()))[0]


async def test_others_are_served_while_a_game_is_replayed(tmp_path, monkeypatch):
    replaying, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(uploads, "_check_game", lambda log: (replaying.set(), may_end.wait(60)))
    async with service(tmp_path) as account:
        sending = asyncio.create_task(outcomes(account, tmp_path, game()))
        await asyncio.to_thread(replaying.wait, 60)
        assert (await list_versions(account)).games == 0
        may_end.set()
        assert await sending == ["accepted"]
