"""No game is lost to a full disk, a power cut or a second server, and no file but a finished game is given out."""

import json
import os
import re
import shutil
import signal
import stat
import sys
from contextlib import ExitStack

import pytest

from crayonrails.errors import BadInput
from crayonrails.log import read_log
from server_stub.session import Session
from server_stub.storage.ownership import ServerIdentity
from tests.disks import file_size_limit, filled, small_disk
from tests.network.helpers import (
    END_TURN,
    HELLO,
    ILLEGAL,
    assert_one_line,
    local_log,
    run,
    server_process,
    serving,
    started,
    verified_result,
    wire,
)
from tests.network.test_commands import needs_signals, result_of

TOKEN = "t" * 16
SOLO = {"type": "join", "name": "a", "token": TOKEN, "setup": {"players": 1}}
HOST = SOLO | {"setup": {"casual": True, "players": 2}}
RESIGN = {"type": "resign"}
needs_permissions = pytest.mark.skipif(sys.platform == "win32", reason="files have their folder's permissions")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def await_line(stream, words):
    assert any(words in line for line in iter(stream.readline, "")), f"it ended without saying {words!r}"


async def test_a_second_server_on_the_folder_is_refused_and_the_first_plays_on(server, logs):
    async with wire(server.url) as player:
        game = (await player.ask(SOLO, "state"))["game"]
        with pytest.raises(BadInput, match="another server is using this folder"):
            async with serving(logs=logs):
                pass
        await player.act(0, END_TURN)
    assert len(read_log(logs / f"{game}.jsonl").entries) == 1


@pytest.mark.parametrize("other", [{}, {"key": "other"}, {"key": "sesame", "identity": ServerIdentity("play")}])
async def test_games_return_only_to_the_server_that_had_them(logs, caplog, other):
    async with serving(logs=logs, key="sesame") as server:
        for join in (SOLO, HOST | {"token": "u" * 16}):
            async with wire(server.url, HELLO | {"key": "sesame"}) as player:
                await player.ask(join, "state" if join is SOLO else "waiting")
        games = set(server.lobby.rooms)
    before = contents(logs)
    assert b"sesame" not in b"".join(before.values())
    async with serving(logs=logs, **other) as server:
        assert (server.lobby.rooms, caplog.text.count("--adopt")) == ({}, 2)
    assert contents(logs) == before
    async with serving(logs=logs, key="sesame") as server:
        assert set(server.lobby.rooms) == games


async def test_adopted_games_stay_with_the_new_key(logs):
    async with serving(logs=logs) as server, wire(server.url) as player, wire(server.url) as host:
        await player.ask(SOLO, "state")
        await host.ask(HOST | {"token": "u" * 16}, "waiting")
    async with serving(logs=logs, key="new", identity=ServerIdentity("serve", "new", adopts=True)) as server:
        for room in server.lobby.rooms.values():
            await room.outbox.released.wait()
    for key, games in (("", 0), ("new", 2)):
        async with serving(logs=logs, key=key) as server:
            assert len(server.lobby.rooms) == games


@needs_signals
@pytest.mark.parametrize("restarted", [False, True])
def test_the_server_and_its_clients_wait_out_a_full_disk(board_path, logs, restarted):
    options = ["--bot", "random", "--rule", "turn_limit=60", "--json"]
    with (
        small_disk(logs, 1024),
        server_process(board_path, logs) as server,
        started("connect", server.url, *options) as first,
    ):
        await_line(first.stderr, "waits for")
        first.send_signal(signal.SIGSTOP)  # Holds the game at its start.
        with started("connect", server.url, *options) as second, ExitStack() as later:
            await_line(second.stderr, "random, random-2")
            (path,) = logs.glob("*.jsonl")
            with filled(logs):
                first.send_signal(signal.SIGCONT)
                for player in (first, second):
                    await_line(player.stderr, "is paused, and goes on by itself when it can be saved")
                assert (read_log(path).torn_line, verified_result(path).ending) == (None, None)
                if restarted:
                    server.kill()
                    server.wait()
                    later.enter_context(server_process(board_path, logs, port=server.port))
                    await_line(first.stderr, "is paused")
                before = path.read_bytes()
            result = result_of(first)
            assert result_of(second) == result
        assert path.read_bytes().startswith(before)
        assert result["ending"] == verified_result(path).ending == "turn_limit"


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_casual_game_whose_last_seat_is_taken_on_a_full_disk_is_still_there(logs, restarted):
    with small_disk(logs):
        async with serving(logs=logs) as server, wire(server.url) as host, wire(server.url) as friend:
            game = (await host.ask(HOST, "seated"))["game"]
            join = {"type": "join", "name": "friend", "game": game}
            before = contents(logs)
            with filled(logs):
                assert "no space left" in (await friend.ask(join, "paused"))["reason"]
                if restarted:
                    server.lobby.close()
            state = None if restarted else await friend.expect("state")
        if restarted:
            assert contents(logs) == before
            async with serving(logs=logs) as server, wire(server.url) as friend:
                state = await friend.ask(join, "state")
        assert [seat["name"] for seat in state["seats"]] == ["a", "friend"]
        assert sorted(contents(logs)) == [f"{game}.jsonl", f"{game}.secret"]


async def test_a_start_that_left_an_empty_log_behind_does_not_cost_the_waiting_game(logs):
    async with serving(logs=logs) as server, wire(server.url) as host:
        game = (await host.ask(HOST, "seated"))["game"]
    for suffix in ("jsonl", "secret"):
        (logs / f"{game}.{suffix}").touch()
    async with serving(logs=logs) as server, wire(server.url) as friend:
        assert (await friend.ask({"type": "join", "name": "friend", "game": game}, "state"))["seat"] == 1


async def test_a_seat_that_cannot_be_saved_is_refused_and_changes_nothing(server, logs):
    async with wire(server.url) as host, wire(server.url) as friend:
        game = (await host.ask(HOST | {"setup": {"casual": True, "players": 3}}, "seated"))["game"]
        before = contents(logs)
        with file_size_limit(100):
            for join in ({"type": "join", "name": "b", "game": game}, HOST | {"token": "u" * 16}):
                error = await friend.ask(join, "error")
                assert (error["code"], "file too large" in error["reason"]) == ("server_full", True)
        assert (contents(logs), [len(each.seats) for each in server.lobby.listings()]) == (before, [1])


async def test_nothing_is_told_or_shown_of_an_action_until_it_is_saved(server, logs):
    async with wire(server.url) as player, wire(server.url) as watcher:
        game = (await player.ask(SOLO, "state"))["game"]
        with file_size_limit((logs / f"{game}.jsonl").stat().st_size):
            await player.act(0, {"type": "discard"}, "paused")
            await watcher.ask({"type": "watch", "game": game}, "paused")
            await watcher.send({"type": "get_frames", "game": game})
            await player.ask({"type": "list_games"}, "games")
        assert len((await watcher.expect("frames"))["frames"]) == 2
    assert [message["type"] for message in watcher.received] == ["welcome", "paused", "resumed", "state", "frames"]


@needs_permissions
async def test_the_deal_and_each_turns_end_are_on_the_disk_before_they_are_told(server, logs, monkeypatch):
    synced, told, fsync, send = {}, [], os.fsync, Session.send

    def noted_fsync(descriptor):
        fsync(descriptor)
        status = os.fstat(descriptor)
        synced[status.st_ino] = (
            [path.name for path in logs.iterdir()] if stat.S_ISDIR(status.st_mode) else status.st_size
        )

    def noted_send(session, message):
        files = list(logs.glob("[!.]*"))
        named = {path.name for path in files} <= set(synced.get(logs.stat().st_ino, ()))
        told.append(
            (len(files), named and all(synced.get(path.stat().st_ino) == path.stat().st_size for path in files))
        )
        send(session, message)

    async with wire(server.url) as player:
        monkeypatch.setattr(os, "fsync", noted_fsync)
        monkeypatch.setattr(Session, "send", noted_send)
        await player.ask(SOLO, "state")
        await player.act(0, ILLEGAL)
        await player.act(1, END_TURN)
        await player.act(2, RESIGN, "over")
    assert told[1:] == [(2, True), (2, False), (2, True), (1, True), (1, True)]


async def test_zeros_that_a_power_cut_leaves_cost_only_the_lines_after_them(logs):
    async with serving(logs=logs) as server, wire(server.url) as player:
        game = (await player.ask(SOLO, "state"))["game"]
        for step, action in enumerate((END_TURN, ILLEGAL, ILLEGAL)):
            await player.act(step, action)
    lines = (path := logs / f"{game}.jsonl").read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], bytes(len(lines[2]) + 5), lines[3][5:]]))
    async with serving(logs=logs) as server, wire(server.url) as player:
        assert (await player.ask(SOLO, "state"))["step"] == 1
        await player.act(1, RESIGN, "over")
    assert verified_result(path).ending == "abandoned"


async def test_only_the_servers_own_finished_games_are_given_out(server, logs):
    async with wire(server.url) as player, wire(server.url) as other:
        game = (await player.ask(SOLO, "state"))["game"]
        shutil.copy(logs / f"{game}.jsonl", logs / "c0ffeec0ffee.jsonl")
        (logs / "a-match.jsonl").write_text(local_log(1), encoding="utf-8")
        for name in ("customers", "012345678901"):
            (logs / f"{name}.jsonl").write_text('{"name": "game_over"}\n')
        for name in ("customers", "012345678901", "a-match", "c0ffeec0ffee"):
            for request in ({"type": "get_log"}, {"type": "watch"}, {"type": "get_frames"}):
                assert (await other.ask(request | {"game": name}, "error"))["code"] == "unknown_game"
        await player.act(0, RESIGN, "over")
        assert [each["game"] for each in (await other.ask({"type": "list_finished"}, "finished"))["games"]] == [game]


@needs_permissions
async def test_a_log_is_private_until_its_game_ends(server, logs):
    logs.chmod(0o750)
    async with wire(server.url) as player:
        path = logs / f"{(await player.ask(SOLO, 'state'))['game']}.jsonl"
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        await player.act(0, RESIGN, "over")
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_play_replaces_an_empty_owner_file_and_never_leaves_one(logs):
    command = ["play", "--no-browser", "--port", 0, "--logs", logs, "--level", "random", "--map", "simple"]
    with file_size_limit(0):
        assert_one_line(run(*command), "owner.json: File too large")
    assert contents(logs) == {}
    (logs / "owner.json").touch()
    with started(*command) as process:
        token = re.search(r"token=(\S+)", process.stdout.readline())[1]
    assert json.loads((logs / "owner.json").read_text())["token"] == token


@pytest.mark.parametrize("room", [100, 20_000], ids=["no header", "half a game"])
def test_a_match_that_cannot_write_its_log_says_so_and_keeps_the_old_one(board_path, tmp_path, room):
    old, new = tmp_path / "old.jsonl", tmp_path / "new.jsonl"
    old.write_text("precious")
    for path in (old, new):
        with file_size_limit(room):
            done = run("match", "--map", board_path, "--bots", "random,random", "--seed", 1, "--force", "--log", path)
        assert (done.returncode, done.stderr.splitlines()[1:]) == (1, [f"error: {path}: File too large"])
    assert old.read_text() == "precious"
    assert new.exists() == (room > 100)
    assert room == 100 or (read_log(new).torn_line, verified_result(new).ending) == (None, None)


def test_connect_keeps_the_old_log_if_it_cannot_write_the_new_one(board_path, logs, tmp_path):
    old = tmp_path / "old.jsonl"
    old.write_text("precious")
    with server_process(board_path, logs) as server, file_size_limit(100):
        done = run("connect", server.url, "--bot", "random", "--against", "random", "--force", "--log", old)
    assert (done.returncode, f"error: {old}: File too large" in done.stderr, old.read_text()) == (1, True, "precious")
