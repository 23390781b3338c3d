"""Games for people: seats that are held, a long clock, and waiting that outlives the server."""

from crayonrails.actions import EndTurn
from crayonrails.messages import Act, Join, Left, Limits, Over, State
from server_stub.admission import ClientQuota
from tests.network.helpers import assert_one_line, run, serving, wire
from tests.network.test_lobby import CONFIG, Inbox, code_of, new_lobby, only_room, sit

CASUAL = CONFIG._replace(casual=True)
DAY = 24 * 3600
TOKEN = "t" * 16


def test_a_seat_is_held_for_a_player_who_is_away_and_strangers_are_not_led_to_it():
    lobby = new_lobby()
    host = sit(lobby, "host", CASUAL, token=TOKEN)
    assert lobby.room_for(Join("stranger")) is None
    lobby.leave(host)
    lobby.tick(now=29 * DAY)
    friend = Inbox()
    lobby.join(friend, ClientQuota(Limits()), Join("friend"), only_room(lobby), now=29 * DAY)
    assert [seat.name for seat in friend.messages[-1].seats] == ["host", "friend"]
    assert lobby.games_of(TOKEN) == tuple(lobby.rooms)
    lobby.tick(now=58 * DAY)
    assert friend.kinds()[-1] is State
    lobby.tick(now=59 * DAY)
    assert friend.kinds()[-1] is Over


def test_a_game_that_nobody_comes_to_expires_with_its_file(tmp_path):
    lobby = new_lobby(tmp_path, casual_seconds=DAY)
    lobby.leave(sit(lobby, "host", CASUAL))
    assert len(list(tmp_path.iterdir())) == 1
    lobby.tick(now=2 * DAY)
    assert (lobby.rooms, list(tmp_path.iterdir())) == ({}, [])


def test_a_seat_is_given_up_only_before_the_start(tmp_path):
    lobby = new_lobby(tmp_path)
    lobby.give_up_seat(host := sit(lobby, "host", CASUAL), now=0)
    assert (host.kinds()[-1], lobby.rooms, list(tmp_path.iterdir())) == (Left, {}, [])
    solo = sit(lobby, "solo", CASUAL._replace(players=1))
    assert code_of(lambda: lobby.give_up_seat(solo, now=0)) == "bad_request"
    lobby.act(solo, Act(0, EndTurn()), now=0)
    lobby.close()


def test_casual_games_have_a_limit_of_their_own():
    lobby = new_lobby(casual_games=1)
    sit(lobby, "a", CASUAL)
    assert code_of(lambda: sit(lobby, "b", CASUAL)) == "server_full"
    sit(lobby, "c")


async def test_waiting_and_the_long_clock_outlive_the_server(logs, caplog):
    join = {"type": "join", "name": "host", "token": TOKEN, "setup": {"casual": True, "players": 3, "bots": ["random"]}}
    async with serving(logs=logs) as server, wire(server.url) as host:
        game = (await host.ask(join, "seated"))["game"]
    path = logs / f"{game}.waiting"
    assert TOKEN not in path.read_text(encoding="utf-8")
    path.write_bytes(path.read_bytes() + b'[[{"name":"to')
    (broken := logs / "bad0bad0bad0.waiting").write_text("nonsense")
    async with serving(logs=logs) as server, wire(server.url) as friend:
        state = await friend.ask({"type": "join", "name": "friend", "game": game}, "state")
        assert [seat["name"] for seat in state["seats"]] == ["host", "friend", "random"]
    assert (path.exists(), broken.read_text(), broken.stem in caplog.text) == (False, "nonsense", True)
    async with serving(logs=logs) as server, wire(server.url) as host:
        state = await host.ask(join, "state")
    assert (state["seat"], state["seconds_left"] > Limits().casual_seconds - DAY) == (0, True)


def test_bad_options_to_play_are_one_line_and_make_no_folder(logs):
    for options, words in (
        (["--level", "hardd"], "did you mean 'hard'"),
        (["--friends", 3, "--rivals", 3], "make 7"),
        (["--friends", 1, "--seed", 1], "gives away the deck"),
    ):
        assert_one_line(run("play", "--no-browser", "--port", 0, "--logs", logs, *options), words)
    assert not logs.exists()
