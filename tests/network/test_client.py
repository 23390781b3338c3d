"""The client against a real server, through dropped connections and restarts."""

import asyncio
import json
import threading
from contextlib import suppress
from functools import partial
from itertools import count

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

from crayonrails.actions import Deliver, EndTurn
from crayonrails.bot import Bot, BotType
from crayonrails.errors import CrayonError
from crayonrails.messages import Join, Limits, Setup
from crayonrails.online.client import GameClient, fetch_log, list_games
from crayonrails.online.connection import Address, Unreachable
from server_stub import game_config
from tests.network.helpers import END_TURN, RANDOM, fake_server, local_log, serving, until, verified_result, wire

AGAINST_RANDOM = Join("random", "random", setup=Setup(bots=("random",), seed=5))


def client(url, join=AGAINST_RANDOM, make_bot=None, **options):
    return GameClient(Address(url), join, make_bot or partial(RANDOM.create, 5), report=lambda _: None, **options)


class GatedBot(Bot):
    """Stops in its `at`th decision until `go` is set."""

    def __init__(self, bot, at):
        self.bot, self.left = bot, at
        self.stopped, self.go = threading.Event(), threading.Event()

    def act(self, view):
        self.left -= 1
        if self.left == 0:
            self.stopped.set()
            self.go.wait(60)
        return self.bot.act(view)


def faulty_proxy(url, swallow):
    """Passes messages both ways, but hangs up in place of one for which `swallow` is true."""

    async def carry(source, target):
        with suppress(ConnectionClosed):
            while not swallow(json.loads(message := await source.recv())):
                await target.send(message)
        await asyncio.gather(source.close(), target.close())

    async def handler(near):
        async with connect(url, proxy=None, max_queue=None) as far:
            await asyncio.gather(carry(near, far), carry(far, near))

    return fake_server(handler)


async def test_a_seeded_game_against_the_servers_bot_is_the_local_game(server):
    over = await client(server.url).play()
    assert await fetch_log(Address(server.url), over.game) == local_log(5)


@pytest.mark.parametrize(("kind", "every"), [("join", 0), ("seated", 0), ("act", 7), ("update", 9), ("over", 0)])
async def test_no_action_is_lost_or_doubled_whichever_message_the_network_drops(server, logs, kind, every):
    seen = count()

    def swallow(message):
        return message["type"] == kind and next(seen) % (every or 10**9) == 0

    async with faulty_proxy(server.url, swallow) as url:
        over = await client(url).play()
    (log,) = logs.glob("*.jsonl")
    assert next(seen) > 1
    assert log.read_text(encoding="utf-8") == local_log(5)
    assert over.result == verified_result(log)


async def test_clients_who_arrive_together_meet_in_pairs(server):
    overs = await asyncio.gather(*(client(server.url, Join("same")).play() for _ in range(6)))
    assert len({over.game for over in overs}) == 3


async def test_the_bot_is_told_of_a_refusal(server):
    refusals = []

    class Wrong(Bot):
        def act(self, view):
            refusals.append(view.refusal and view.refusal.rule)
            return Deliver(0, 0) if len(refusals) == 1 else EndTurn()

    over = await client(server.url, make_bot=lambda _: Wrong()).play()
    assert refusals[:3] == [None, "R7", None]
    assert over.result.players[0].refused_actions == 1


async def test_a_stalled_bot_does_not_block_its_socket_and_loses_by_the_clock():
    bot = GatedBot(RANDOM.create(5, 0), at=1)
    async with serving(limits=Limits(turn_seconds=0.1)) as server:
        over = await client(server.url, make_bot=lambda _: bot).play()
    bot.go.set()
    assert (over.result.winner, over.result.ending) == ("random-2", "last_player")


async def test_the_server_answers_while_its_own_bot_thinks(server, monkeypatch):
    bot = GatedBot(RANDOM.create(0, 0), at=1)
    slow = type("Slow", (Bot,), {"act": lambda _, view: bot.act(view)})
    monkeypatch.setattr(game_config, "installed_bot", lambda name: BotType(name, slow))
    async with wire(server.url) as watcher:
        await watcher.ask({"type": "create", "setup": {"players": 1, "bots": ["slow"]}}, "state")
        await until(bot.stopped.is_set)
        assert [game.round for game in await list_games(Address(server.url))] == [1]
        bot.go.set()
        assert (await watcher.expect("over"))["result"]["ending"] == "turn_limit"


@pytest.mark.parametrize(
    "damage",
    [lambda log: log, lambda log: log + b'{"seat":0,"act', lambda log: log[:-1], lambda log: log[:-400]],
    ids=["whole", "torn line", "no last newline", "acknowledged lines lost"],
)
async def test_a_game_goes_on_in_mid_turn_after_a_restart(logs, damage):
    bot = GatedBot(RANDOM.create(5, 0), at=12)
    async with serving(logs=logs) as server:
        playing = asyncio.create_task(client(server.url, make_bot=lambda _: bot).play())
        await until(bot.stopped.is_set)
    (path,) = logs.glob("*.jsonl")
    path.write_bytes(damaged := damage(path.read_bytes()))
    async with serving(logs=logs, port=parse_uri(server.url).port):
        bot.go.set()
        over = await playing
    assert over.result == verified_result(path)
    assert (over.result.ending, [player.refused_actions for player in over.result.players][1]) == ("turn_limit", 0)
    assert path.read_bytes().startswith(damaged.rpartition(b"\n")[0])


async def test_a_restart_deals_the_cards_that_would_have_come(logs):
    join = {"type": "join", "name": "a", "setup": {"players": 1, "seed": 3}}
    async with serving(logs=logs) as server, wire(server.url) as first, wire(server.url) as second:
        token = (await first.ask(join, "seated"))["token"]
        await second.ask(join, "state")
        for player in (first, second):
            await player.act(0, {"type": "discard"})
        expected = await second.act(1, {"type": "discard"})
    async with serving(logs=logs) as server, wire(server.url) as first:
        assert (await first.ask(join | {"token": token}, "state"))["step"] == 1
        assert (await first.act(1, {"type": "discard"}))["events"] == expected["events"]


async def test_a_broken_log_is_reported_and_kept_and_the_other_games_go_on(logs, caplog):
    async with serving(logs=logs) as server:
        for _ in range(2):
            async with wire(server.url) as player:
                await player.ask({"type": "join", "name": "a", "setup": {"players": 1}}, "state")
                await player.act(0, END_TURN)
    broken, sound = logs.glob("*.jsonl")
    broken.write_bytes(changed := broken.read_bytes().replace(b'"round":2', b'"round":3'))
    async with serving(logs=logs) as server:
        assert list(server.lobby.rooms) == [sound.stem]
    assert "line 2" in caplog.text
    assert broken.read_bytes() == changed


async def test_the_client_gives_up_on_a_server_that_stays_away():
    async with serving() as server:
        playing = asyncio.create_task(client(server.url, Join("a"), reconnect_seconds=0.3).play())
        await until(lambda: server.lobby.rooms)
    with pytest.raises(Unreachable, match="no server answers"):
        await playing


async def test_a_client_that_gives_up_tells_the_token_that_returns_to_its_seat(logs):
    bot, told = GatedBot(RANDOM.create(5, 0), at=3), []
    async with serving(logs=logs) as server:
        first = GameClient(Address(server.url), AGAINST_RANDOM, lambda _: bot, told.append, reconnect_seconds=0)
        playing = asyncio.create_task(first.play())
        await until(bot.stopped.is_set)
        (game,) = server.lobby.rooms
    with pytest.raises(Unreachable):
        await playing
    bot.go.set()
    async with serving(logs=logs) as server:
        assert (await client(server.url, Join("a", token=told[-1].partition("--token=")[2])).play()).game == game


async def test_the_client_gives_up_on_a_connection_that_greets_and_always_drops(server):
    async with faulty_proxy(server.url, lambda message: message["type"] == "join") as url:
        with pytest.raises(Unreachable):
            await asyncio.wait_for(client(url, reconnect_seconds=0.3).play(), 30)


@pytest.mark.parametrize("reply", ["<html>", '{"type": "welcome"}', "[" * 100_000], ids=["html", "short", "deep"])
async def test_another_kind_of_server_is_a_plain_error(reply):
    async def handler(socket):
        await socket.recv()
        await socket.send('{"type": "from_a_later_release"}')
        await socket.send(reply)

    async with fake_server(handler) as url:
        with pytest.raises(CrayonError, match="does not speak protocol 1") as raised:
            await client(url).play()
    assert "later" not in str(raised.value)
