"""`connect eurorails://` against the stand-in server."""

import asyncio
import json
import socket
import sys

import pytest

from crayonrails.bot import installed_bot
from crayonrails.errors import CrayonError
from crayonrails.eurorails.client import RoomClient
from crayonrails.eurorails.config import RoomConfig
from crayonrails.online.client import bot_maker
from tests.eurorails.standin_game import EAST_PORT, ID, WEST_PORT
from tests.eurorails.standin_server import CODE
from tests.staging import run_command


@pytest.fixture
def connect(capsys, board):
    async def connect(url, *options):
        on_board = () if "--map" in options else ("--map", board)
        return await asyncio.to_thread(run_command, capsys, "connect", url, *on_board, *options)

    return connect


async def play_two(server, board, *bots):
    """The first opens the room, and the second joins by the code that the first prints."""
    lines = asyncio.Queue()

    def play(bot, **options):
        config = RoomConfig.checked(server.url, board, password="secret", **options)
        make_bot = bot_maker(installed_bot(bot), 1, bot, explain=False)
        return asyncio.create_task(RoomClient(config, bot, bot, make_bot, lines.put_nowait).play())

    host = play(bots[0])
    assert await lines.get() == f"room {CODE} waits for 1 more to join"
    return await asyncio.gather(host, play(bots[1], code=CODE.lower()))


async def test_a_bot_wins_a_whole_game_against_the_servers_bots(server, connect):
    # Whether a learned value takes the ferry changes with its training. The formula does.
    options = ("--bot", "plain", "--against", "hard,Brutal", "--rule", "cash_to_win=300", "--json")
    status, out, err = await connect(server.url, *options)
    result = json.loads(out)
    assert (status, result["winner"], result["ending"], result["game"]) == (0, "plain", "goal", CODE)
    assert [(player["name"], player["bot"], player["refused_actions"]) for player in result["players"]] == [
        ("plain", "plain", 0),
        ("AI", "hard", 0),
        ("AI-2", "brutal", 0),
    ]
    assert result["players"][0]["cash"] >= 300
    assert "plain has joined 3 major cities" in err
    assert (server.refusals, server.deals) == ([], 1)
    moves = [set(message["path"][-2:]) for message in server.game.accepted if message["type"] == "commitMove"]
    assert {ID[WEST_PORT], ID[EAST_PORT]} in moves


async def test_two_clients_play_on_through_drops(server, board):
    server.drop_after = (3, 25, 50)
    host, guest = await play_two(server, board, "swift", "classic")
    assert (host.winner, host.turns) == (guest.winner, guest.turns)
    assert (host.ending, server.rejoins, server.refusals) == ("goal", 4, [])


async def test_no_action_that_a_view_calls_legal_is_refused(server, connect):
    _, out, _ = await connect(server.url, "--bot", "random", "--against", "easy", "--rule", "turn_limit=40", "--json")
    result = json.loads(out)
    assert (result["winner"], result["ending"], result["turns"]) == (None, "turn_limit", 40)
    assert (server.refusals, result["players"][0]["refused_actions"]) == ([], 0)


async def test_a_refusal_by_the_server_is_counted_and_play_goes_on(server, connect):
    answers = [{"success": False, "error": "Not today"}]
    act = server.on_action

    async def refuse_once(sid, message):
        return answers.pop() if answers else await act(sid, message)

    server.on_action = refuse_once
    _, out, err = await connect(server.url, "--against", "easy", "--rule", "turn_limit=3", "--json")
    assert json.loads(out)["players"][0]["refused_actions"] == 1
    assert "Not today" in err


async def test_a_bot_that_raises_leaves_the_game(server, connect, tmp_path):
    path = tmp_path / "broken.py"
    path.write_text("from crayonrails import Bot\nclass Broken(Bot):\n    def act(self, view): return 1 / 0\n")
    _, out, err = await connect(server.url, "--bot", f"{path}:Broken", "--against", "easy", "--json")
    player = json.loads(out)["players"][0]
    assert (player["resigned"], player["cause"]) == (True, "error")
    assert "ZeroDivisionError" in err


async def test_a_lone_client_is_told_that_its_room_is_gone(server, connect):
    server.drop_after = (2,)
    status, _, err = await connect(server.url, "--against", "easy")
    assert status == 1
    assert err.endswith(f"error: the server would not give back the seat in room {CODE}: Room not found\n")


async def test_the_servers_words_stay_text_on_one_line(server, connect):
    assert await connect(f"{server.url}/NOPE") == (
        1,
        "",
        "error: the server would not join room NOPE: No such \\x1b[31mroom here\n",
    )


async def test_an_answer_of_another_shape_is_one_line(server, connect):
    server.on_createRoom = lambda sid, request: "hello"
    status, _, err = await connect(server.url)
    assert (status, err.count("\n")) == (1, 1)
    assert "no Eurorails server does" in err


async def test_a_server_of_another_kind_is_one_line(connect):
    async def babble(reader, writer):
        writer.write(b"220 hello\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(babble, "127.0.0.1", 0) as stranger:
        place = f"127.0.0.1:{stranger.sockets[0].getsockname()[1]}"
        assert await connect(f"eurorails://{place}") == (1, "", f"error: no Eurorails server answers at {place}\n")


async def test_a_missing_server_is_one_line(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        assert await connect(f"eurorails://{place}") == (1, "", f"error: no Eurorails server answers at {place}\n")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--map", "simple"], "map --import-eurorails"),
        (["--against", "brutl"], "did you mean 'brutal'"),
        (["--against", "easy,easy", "--players", "2"], "leaves none"),
        (["--players", "1"], "at least 2"),
        (["--game", "ABCD", "--against", "easy"], "leave out"),
        (["--rule", "start_cash=90"], "not start_cash"),
        (["--rule", "cash_to_win=123"], "would not set the goal"),
        (["--log", "game.jsonl"], "--log does not go"),
    ],
)
async def test_bad_options_are_one_line(server, connect, options, words):
    status, out, err = await connect(server.url, *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err


@pytest.mark.parametrize("url", ["eurorails://", "eurorails:x", "eurorails://localhost:port", "eurorails://[::1/a/b"])
def test_a_malformed_address_is_refused(url, board):
    with pytest.raises(CrayonError, match="write it as eurorails://HOST:PORT"):
        RoomConfig.checked(url, board)


async def test_a_missing_extra_is_one_line(server, connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "socketio", None)
    for module in ("client", "connection"):
        monkeypatch.delitem(sys.modules, f"crayonrails.eurorails.{module}")
    status, _, err = await connect(server.url)
    assert (status, err.count("\n")) == (1, 1)
    assert 'pip install ".[socketio]"' in err
