"""One greedy client takes neither the server's games, nor its bots' time, nor its disk."""

import asyncio
from types import SimpleNamespace

import pytest

from crayonrails.actions import Resign
from crayonrails.board import Board
from crayonrails.messages import Act, Limits
from server_stub import bots
from server_stub import server as running
from server_stub.admission import ClientQuota, quotas_by_address
from server_stub.bots import Scheduler
from server_stub.room import Priority
from tests.network.helpers import BOARD_FILE, RANDOM, serving, until, verified_result, wire
from tests.network.test_lobby import CONFIG, code_of, create, new_lobby, only_room, sit

BOTS = CONFIG._replace(bots=(RANDOM, RANDOM))
SOLO = {"type": "join", "name": "a", "setup": {"players": 1}}


def test_a_client_is_an_address_or_on_loopback_a_connection():
    quota_of = quotas_by_address(Limits())
    assert quota_of("192.0.2.1") is quota_of("::ffff:192.0.2.1") is not quota_of("192.0.2.2")
    assert quota_of("2001:db8::1") is quota_of("2001:db8::2") is not quota_of("2001:db8:0:1::1")
    assert all(quota_of(host) is not quota_of(host) for host in ("127.0.0.1", "::1", "::ffff:127.0.0.1"))


async def test_one_connection_gets_its_quota_of_games_and_others_still_get_theirs():
    async with (
        serving(limits=Limits(games_a_client=3)) as server,
        wire(server.url) as greedy,
        wire(server.url) as other,
    ):
        for _ in range(3):
            await greedy.ask({"type": "create"}, "waiting")
        assert "may have 3 games open" in (await greedy.ask({"type": "create"}, "error"))["reason"]
        await other.ask(SOLO, "state")


def test_one_client_gets_half_of_the_room_for_boards():
    lobby, greedy = new_lobby(mileposts_in_all=48), ClientQuota(Limits())
    configs = [CONFIG._replace(board=Board(BOARD_FILE, {"start_cash": cash})) for cash in range(3)]
    for config in configs[:2]:
        create(lobby, config, greedy)
    assert code_of(lambda: create(lobby, configs[2], greedy)) == "server_full"
    create(lobby, configs[2])


def test_a_full_server_stops_an_unwatched_game_of_bots_to_make_room():
    lobby = new_lobby(games=2)
    create(lobby, BOTS)
    lobby.leave(create(lobby, BOTS))
    watched, deserted = lobby.rooms
    sit(lobby, "a")
    assert (watched in lobby.rooms, deserted in lobby.rooms) == (True, False)
    assert code_of(lambda: create(lobby, BOTS)) == "server_full"


def test_a_game_stops_a_minute_after_its_last_client_and_keeps_its_log(tmp_path):
    lobby = new_lobby(tmp_path, turn_seconds=None)
    player = sit(lobby, "a", BOTS._replace(players=3), token="t" * 16)
    room = only_room(lobby)
    assert room.priority is Priority.PEOPLE
    lobby.leave(player)
    lobby.tick(now=1000)
    lobby.act(player := sit(lobby, "a", token="t" * 16), Act(0, Resign()), now=1000)
    lobby.leave(player)
    lobby.tick(now=1060)
    assert (room.priority, room.is_closed) == (Priority.BACKGROUND, False)
    lobby.tick(now=1061)
    (log,) = tmp_path.iterdir()
    assert (lobby.rooms, verified_result(log).players[0].cause) == ({}, "resignation")


async def test_bots_alone_play_only_while_watched_and_their_clocks_wait_too(logs):
    setup = {"players": 2, "bots": ["random"] * 2, "rules": {"turn_limit": 200}}
    async with serving(logs=logs, limits=Limits(turn_seconds=5)) as server:
        async with wire(server.url) as watcher:
            game = (await watcher.ask({"type": "create", "setup": setup}, "state"))["game"]
        room = server.lobby.rooms[game]
        await until(lambda: room.is_deserted and room.bot_is_queued)
        step = room.table.step
        await asyncio.sleep(0.3)
        server.lobby.tick(room.last_occupied + 30)
        assert (room.table.step, room.is_closed) == (step, False)
        async with wire(server.url) as watcher:
            await watcher.ask({"type": "watch", "game": game}, "update")
        await until(lambda: room.is_deserted and room.bot_is_queued)
        server.lobby.tick(room.last_occupied + 61)
    async with serving(logs=logs) as server:
        assert server.lobby.rooms == {}


class FakePool:
    """Stands in for the thread pool. A job runs until the test ends it."""

    def __init__(self):
        self.running = {}

    def run(self, job):
        self.running[job] = asyncio.get_running_loop().create_future()
        return self.running[job]

    async def end(self, job):
        self.running.pop(job).set_result(job)
        await asyncio.sleep(0)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(bots, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def game(priority, quota=None):
    return SimpleNamespace(priority=priority, quota=quota or ClientQuota(Limits()), is_closed=False)


async def test_a_persons_rival_never_queues_behind_bots_and_they_wait_for_its_whole_turn(clock):
    scheduler = Scheduler(threads := FakePool())
    for number in range(60):
        scheduler.run(game(Priority.BACKGROUND), number)
    thought = scheduler.run(game(Priority.PEOPLE), "rival")
    assert list(threads.running) == [0, "rival"]
    await threads.end(0)
    await threads.end("rival")
    assert (threads.running, await thought) == ({}, "rival")
    clock.now += 1
    await until(lambda: list(threads.running) == [1])


async def test_a_game_of_low_priority_is_not_starved(clock):
    scheduler = Scheduler(threads := FakePool())
    scheduler.run(game(Priority.PEOPLE), "rival")
    scheduler.run(game(Priority.PROGRAMS), "patient")
    assert list(threads.running) == ["rival"]
    clock.now += 3
    await until(lambda: "patient" in threads.running)


async def test_clients_take_turns(clock):
    scheduler, greedy = Scheduler(threads := FakePool()), ClientQuota(Limits())
    for number in range(9):
        scheduler.run(game(Priority.PROGRAMS, greedy), number)
    scheduler.run(game(Priority.PROGRAMS), "other")
    await threads.end(0)
    assert list(threads.running) == [1, "other"]


def test_a_client_that_has_written_its_quota_of_logs_opens_no_more_games(tmp_path):
    lobby, greedy = new_lobby(tmp_path), ClientQuota(Limits(log_bytes_a_client=1000))
    create(lobby, BOTS, greedy)
    assert code_of(lambda: create(lobby, BOTS, greedy)) == "server_full"
    create(lobby, BOTS)
    lobby.close()


async def test_at_the_cap_no_game_opens_none_is_deleted_and_moving_a_log_away_makes_room(logs, monkeypatch):
    limits = Limits(log_bytes_in_all=1000)
    async with serving(logs=logs, limits=limits) as server, wire(server.url) as player, wire(server.url) as other:
        await player.ask(SOLO, "state")
        assert "reached their cap" in (await other.ask(SOLO, "error"))["reason"]
        game = (await player.act(0, {"type": "resign"}, "over"))["game"]
    monkeypatch.setattr(running, "_MEASURE_SECONDS", 0.01)
    async with serving(logs=logs, limits=limits) as server, wire(server.url) as player:
        assert (await player.ask(SOLO, "error"))["code"] == "server_full"
        (logs / f"{game}.jsonl").rename(logs.parent / "kept.jsonl")
        await until(lambda: not server.lobby.logs_are_full)
        await player.ask(SOLO, "state")
