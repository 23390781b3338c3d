"""A default server holds a fair game: no unseen hints, no unasked rules, and forfeits that say why."""

import asyncio
import json

import pytest

from crayonrails.actions import Deliver, EndTurn
from crayonrails.bot import Bot
from crayonrails.log import read_log
from crayonrails.messages import Advice, Join, Limits
from crayonrails.reasons import Reasons
from server_stub import queries
from tests.network.helpers import BOARD, END_TURN, ILLEGAL, run, serving, verified_result, wire
from tests.network.test_client import client
from tests.staging import run_command

RESIGN = {"type": "resign"}
TOKEN = "t" * 16


@pytest.fixture
def stub_hints(monkeypatch):
    monkeypatch.setattr(queries, "_warm_up_analysis", lambda: None)
    monkeypatch.setattr(queries, "_hint", lambda *_: Advice("wait", [EndTurn()], "ends the turn", Reasons("")))


def solo(**setup):
    return {"type": "join", "name": "a", "token": TOKEN, "setup": {"players": 1, **setup}}


@pytest.mark.parametrize(
    ("setup", "allowed"),
    [({}, False), ({"hints": True}, True), ({"casual": True}, True), ({"casual": True, "hints": False}, False)],
)
async def test_hints_need_a_casual_game_or_the_setup_and_a_restart_changes_nothing(stub_hints, logs, setup, allowed):
    for _ in range(2):
        async with serving(logs=logs) as server, wire(server.url) as player:
            assert (await player.ask(solo(**setup), "state"))["hints"] is allowed
            answer = await player.ask({"type": "get_hint", "step": 0}, "hint" if allowed else "error")
            assert answer.get("code") == (None if allowed else "no_hints")


async def test_every_hint_is_counted_in_the_log_and_the_result(stub_hints, logs, capsys):
    async with serving(logs=logs) as server, wire(server.url) as player:
        game = (await player.ask(solo(hints=True), "state"))["game"]
        await player.ask({"type": "get_hint", "step": 0}, "hint")
        await player.ask({"type": "get_hint", "step": 0, "after": [END_TURN]}, "error")
        await player.act(0, ILLEGAL)
        await player.ask({"type": "get_hint", "step": 1}, "hint")
        await player.ask({"type": "list_actions"}, "legal_actions")
    async with serving(logs=logs) as server, wire(server.url) as player:
        await player.ask(solo(), "state")
        await player.ask({"type": "get_hint", "step": 1}, "hint")
        over = await player.act(1, RESIGN, "over")
    path = logs / f"{game}.jsonl"
    assert [entry.hints for _, entry in read_log(path).entries] == [1, 2]
    assert over["result"]["players"][0]["hints"] == verified_result(path).players[0].hints == 3
    told = run_command(capsys, "replay", path)[1].splitlines()
    assert ("takes 2 hints, resigns" in told[1], told[-2].split()[-1], told[-1].split()[-1]) == (True, "hints", "3")


@pytest.mark.parametrize(
    ("setup", "joined", "rules"),
    [
        ({"rules": {"cash_to_win": 50}}, False, {"cash_to_win": 50}),
        ({"rules": {"open_hands": True}}, False, {"open_hands": True}),
        ({"board": BOARD | {"rules": BOARD["rules"] | {"start_cash": 9}}}, False, {"start_cash": 9}),
        ({"board": BOARD | {"cards": BOARD["cards"][:9]}}, False, {}),
        ({"hints": True}, False, {}),
        ({"players": 3, "bots": ["random"], "pause_seconds": 5}, False, {}),
        ({"board": BOARD, "rules": {"start_cash": 50}}, True, {}),
        ({"players": 3}, True, {}),
    ],
)
async def test_a_plain_join_takes_only_the_servers_own_board_and_rules(setup, joined, rules):
    async with serving(rules={"open_hands": False}) as server, wire(server.url) as first, wire(server.url) as second:
        listing = (await first.ask({"type": "join", "name": "a", "setup": setup}, "waiting"))["listing"]
        seated = await second.ask({"type": "join", "name": "b"}, "seated")
    assert (seated["game"] == listing["game"], listing["rules"], listing["hints"]) == (joined, rules, "hints" in setup)


async def test_the_lobby_command_shows_the_rules_that_differ(server):
    async with wire(server.url) as first, wire(server.url) as second:
        await first.ask({"type": "create", "setup": {"rules": {"cash_to_win": 50, "events": False}}}, "waiting")
        await second.ask({"type": "create", "setup": {"hints": True}}, "waiting")
        rows = (await asyncio.to_thread(run, "lobby", server.url)).stdout.splitlines()
    assert (rows[1].endswith("cash_to_win=50, events=false"), rows[2].endswith(" hints allowed")) == (True, True)


@pytest.mark.parametrize("board", [None, "simple", BOARD | {"rules": BOARD["rules"] | {"open_hands": True}}])
async def test_the_servers_rules_hold_on_every_board_unless_the_setup_changes_them(board):
    async with serving(rules={"open_hands": False}) as server, wire(server.url) as player, wire(server.url) as watcher:
        game = (await player.ask(solo(board=board), "state"))["game"]
        seen = await watcher.ask({"type": "watch", "game": game}, "state")
        assert (seen["rules"]["open_hands"], seen["position"]["players"][0]["hand"]) == (False, [])
        await player.act(0, RESIGN, "over")
        assert (await player.ask(solo(board=board, rules={"open_hands": True}), "state"))["rules"]["open_hands"]


class Crashes(Bot):
    def act(self, view):
        raise RuntimeError("no")


class Circles(Bot):
    def act(self, view):
        return Deliver(0, 0)


@pytest.mark.parametrize(
    ("bot", "cause", "words"), [(Crashes, "error", "after an error"), (Circles, "limit", "at a limit")]
)
async def test_a_clients_failed_bot_is_not_said_to_have_resigned(server, logs, capsys, bot, cause, words):
    over = await client(server.url, make_bot=lambda _: bot()).play()
    path = logs / f"{over.game}.jsonl"
    assert [player.cause for player in over.result.players] == [cause, None]
    assert verified_result(path) == over.result
    told = run_command(capsys, "replay", path)[1]
    assert (f"forfeits {words}." in told, f"every rival forfeited {words}." in told, "resign" in told) == (
        True,
        True,
        False,
    )


async def test_a_client_that_dies_forfeits_on_the_clock_and_the_log_says_so(logs):
    async with serving(logs=logs, limits=Limits(turn_seconds=1)) as server:
        async with wire(server.url) as dying:
            await dying.ask({"type": "join", "name": "gone"}, "waiting")
            playing = asyncio.create_task(client(server.url, Join("stays")).play())
            await dying.expect("state")
        over = await playing
    last_line = (logs / f"{over.game}.jsonl").read_text(encoding="utf-8").splitlines()[-1]
    assert (json.loads(last_line)["action"], over.result.players[0].cause) == (RESIGN | {"cause": "clock"}, "clock")
