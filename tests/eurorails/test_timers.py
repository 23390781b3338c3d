"""The client against the server's timers: skipped turns, pings and idle rooms."""

import asyncio

import pytest

from crayonrails import Bot
from crayonrails.actions import EndTurn
from crayonrails.errors import CrayonError
from crayonrails.eurorails import client
from crayonrails.eurorails.client import RoomClient
from crayonrails.eurorails.config import RoomConfig
from tests.eurorails.standin_server import CODE

pytestmark = pytest.mark.timeout(30)


class Passes(Bot):
    def act(self, view):
        return EndTurn()


def play(server, board, make_bot=lambda seat: Passes(), **options):
    config = RoomConfig.checked(server.url, board, rule_settings=["turn_limit=5"], **options)
    return asyncio.create_task(RoomClient(config, "Me", "passes", make_bot, lambda line: None).play())


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


async def on_the_absent_rivals_turn(server, board):
    """Returns the client's task, in a game of two in which it has played its first turn."""
    playing = play(server, board)
    await until(lambda: server.members)
    await server.seat({"id": "rival", "name": "Ann wins the game!", "color": "orange"})
    await until(lambda: server.game and server.game.seat == 1)
    return playing


@pytest.mark.parametrize("qualified", [1, 2])
async def test_a_win_in_a_skipped_turn_ends_the_game(server, board, qualified):
    playing = await on_the_absent_rivals_turn(server, board)
    game = server.game
    game.players[0]["cash"] += 1
    game.qualified, sent = game.players[:qualified], len(game.accepted)
    await server.skip_turn()
    result = await playing
    assert (result.winner, result.ending, result.turns, len(game.accepted)) == ("Me", "goal", 1, sent)


async def test_a_win_while_the_client_was_away_ends_the_game(server, board):
    playing = await on_the_absent_rivals_turn(server, board)
    game, (connection,) = server.game, server.tokens
    server.tokens["the rival's connection"] = "rival"
    game.endTurn()
    game.endTurn()
    game.qualified = [game.players[1]]
    game.endTurn()
    await server.disconnect(connection)
    result = await playing
    assert (result.winner, result.ending, result.turns) == ("Ann wins the game!", "goal", 2)


async def test_a_players_name_in_the_log_is_no_win(server, board):
    playing = await on_the_absent_rivals_turn(server, board)
    server.game.log.append("Initial building round 1: Ann wins the game!")
    while not playing.done():
        await server.skip_turn()
        await until(lambda: server.game.seat == 1 or playing.done())
    assert (await playing).ending == "turn_limit"


async def test_the_loop_is_free_to_answer_pings_while_the_bot_is_made(server, board):
    loop = asyncio.get_running_loop()

    def make_bot(seat):
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(timeout=5)
        return Passes()

    assert (await play(server, board, make_bot, bots=["easy"])).ending == "turn_limit"


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize("others_remain", [False, True])
async def test_a_room_that_was_deleted_is_an_error(server, board, monkeypatch, started, others_remain):
    if not others_remain:
        monkeypatch.setattr(client, "_ROOM_CHECK_SECONDS", 0.01)
    playing = await on_the_absent_rivals_turn(server, board) if started else play(server, board)
    await until(lambda: server.members and server.members[0]["color"])
    await server.emit("roomListUpdate", server.rooms)
    await asyncio.sleep(0.05)
    assert not playing.done()
    server.rooms = [{"roomCode": "ELSE"}] * others_remain
    if others_remain:
        await server.emit("roomListUpdate", server.rooms)
    with pytest.raises(CrayonError, match=f"has closed room {CODE}"):
        await asyncio.wait_for(playing, 10)


async def test_a_room_that_was_deleted_while_the_bot_thought_is_an_error(server, board):
    class Slow(Passes):
        def act(self, view):
            server.rooms = []
            return super().act(view)

    with pytest.raises(CrayonError, match=f"has closed room {CODE}"):
        await asyncio.wait_for(play(server, board, lambda seat: Slow(), bots=["easy"]), 10)
