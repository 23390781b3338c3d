"""A server's folder as release 0.1.0 left it: a finished game, a running one and one that waits. Never edit it."""

import shutil
import stat
import sys
from pathlib import Path

import pytest

from crayonrails.log import read_log
from tests.network.helpers import END_TURN, serving, verified_result, wire

FINISHED, RUNNING, WAITING = "d840beef0762", "fe00b039c56c", "e656561149f8"


@pytest.fixture
def logs(tmp_path):
    return shutil.copytree(Path(__file__).with_name("server-1"), tmp_path / "games")


async def test_a_finished_game_is_listed_shown_and_given_out(logs):
    async with serving(logs=logs) as server, wire(server.url) as client:
        (ended,) = (await client.ask({"type": "list_finished"}, "finished"))["games"]
        frames = await client.ask({"type": "get_frames", "game": FINISHED}, "frames")
        text = (await client.ask({"type": "get_log", "game": FINISHED}, "game_log"))["text"]
    assert (ended["result"]["winner"], frames["frames"][-1]["story"]) == ("random", "resigns")
    assert text.encode() == (logs / f"{FINISHED}.jsonl").read_bytes()


async def test_a_running_game_goes_on_under_the_rule_that_it_began_with(logs):
    path = logs / f"{RUNNING}.jsonl"
    before = path.read_bytes()
    for step in (3, 4):
        async with serving(logs=logs) as server, wire(server.url) as bo:
            state = await bo.ask({"type": "join", "name": "Bo", "token": "running-game-of-Bo"}, "state")
            assert (state["step"], state["more_rules"], state["hints"]) == (step, {"right_of_access": "section"}, False)
            assert len((await bo.ask({"type": "get_frames", "game": RUNNING}, "frames"))["frames"]) == step + 1
            await bo.act(step, END_TURN)
    assert (path.read_bytes().startswith(before), verified_result(path).turns) == (True, 2)
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_a_game_that_a_server_of_that_release_is_still_playing_is_left_alone(logs):
    fcntl = pytest.importorskip("fcntl")
    with (logs / f"{RUNNING}.jsonl").open("ab") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        async with serving(logs=logs) as server:
            assert RUNNING not in server.lobby.rooms
    async with serving(logs=logs) as server:
        assert RUNNING in server.lobby.rooms


async def test_a_waiting_game_keeps_its_seats_and_begins(logs):
    async with serving(logs=logs) as server, wire(server.url) as cy, wire(server.url) as ann:
        await ann.ask({"type": "join", "name": "Ann", "token": "waiting-game-of-Ann"}, "waiting")
        await cy.ask({"type": "join", "name": "Cy", "game": WAITING}, "state")
        state = await ann.expect("state")
    assert [seat["name"] for seat in state["seats"]] == ["Ann", "Bo", "Cy", "random"]
    assert (state["seat"], state["hints"]) == (0, True)


async def test_a_client_of_that_release_is_sent_no_rule_that_it_would_refuse(logs):
    async with serving() as server, wire(server.url) as client:
        state = await client.ask({"type": "join", "name": "a", "setup": {"players": 1}}, "state")
    assert state["rules"].keys() == read_log(logs / f"{FINISHED}.jsonl").header.rules.keys()
