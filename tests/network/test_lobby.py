"""The lobby, with lists for peers and the time passed in."""

import gc
import weakref

import pytest
from msgspec.structs import replace

from crayonrails.actions import EndTurn, Resign
from crayonrails.board import Board
from crayonrails.boardfile import Area, Fog
from crayonrails.errors import BadInput
from crayonrails.messages import (
    Act,
    Join,
    Limits,
    Over,
    Paused,
    Rejected,
    Resumed,
    Seated,
    Setup,
    State,
    Update,
    Waiting,
)
from server_stub.admission import ClientQuota
from server_stub.game_config import GameConfig, shared_board
from server_stub.lobby import Lobby
from server_stub.storage.archive import Archive
from server_stub.storage.ownership import ServerIdentity
from tests.disks import file_size_limit
from tests.network.helpers import BOARD_FILE, RANDOM, verified_result

CONFIG = GameConfig(Board(BOARD_FILE), 2, ())


class Inbox:
    def __init__(self):
        self.messages = []
        self.send = self.messages.append

    def kinds(self):
        return [type(message) for message in self.messages]


def new_lobby(folder=None, **limits):
    return Lobby(
        Limits(**limits), CONFIG.board, folder and Archive(folder, ServerIdentity()), seat_bot=lambda *_: Inbox()
    )


def create(lobby, config, quota=None):
    lobby.create(peer := Inbox(), quota or ClientQuota(Limits()), config, now=0)
    return peer


def sit(lobby, name, config=CONFIG, **fields):
    peer, join = Inbox(), Join(name, **fields)
    lobby.join(peer, ClientQuota(Limits()), join, lobby.room_for(join, config) or config, now=0)
    return peer


def only_room(lobby):
    (room,) = lobby.rooms.values()
    return room


def code_of(request):
    with pytest.raises(Rejected) as raised:
        request()
    return raised.value.code


def test_the_second_player_starts_the_game_and_a_repeated_name_is_numbered():
    lobby = new_lobby()
    first, second = sit(lobby, " Ann "), sit(lobby, "Ann")
    assert (first.kinds(), second.kinds()) == ([Seated, Waiting, State], [Seated, State])
    assert [seat.name for seat in first.messages[-1].seats] == ["Ann", "Ann-2"]
    assert (first.messages[-1].seat, second.messages[-1].seat) == (0, 1)


def test_a_setup_is_matched_only_with_an_equal_one():
    lobby = new_lobby()
    other = GameConfig(Board(BOARD_FILE, {"turn_limit": 5}), 2, ())
    sit(lobby, "a", setup=Setup())
    sit(lobby, "b", other, setup=Setup())
    sit(lobby, "c", GameConfig(Board(BOARD_FILE, {"turn_limit": 5}), 2, ()), setup=Setup())
    assert [[seat.name for seat in game.seats] for game in lobby.listings()] == [["a"], ["b", "c"]]


def test_an_abandoned_game_traps_nobody_and_expires():
    lobby = new_lobby(empty_game_seconds=60)
    lobby.leave(sit(lobby, "gone", GameConfig(CONFIG.board, 6, ())))
    sit(lobby, "here")
    assert [(game.players, len(game.seats)) for game in lobby.listings()] == [(6, 0), (2, 1)]
    lobby.tick(now=61)
    assert only_room(lobby).config.players == 2


def test_the_opener_comes_back_to_the_same_waiting_game():
    lobby = new_lobby()
    first = sit(lobby, "a", token="t" * 16)
    lobby.leave(first)
    assert sit(lobby, "a", token="t" * 16).messages[0] == first.messages[0]


def test_a_token_takes_its_seat_back_and_the_old_connection_can_no_longer_act():
    lobby = new_lobby()
    old, _ = sit(lobby, "a"), sit(lobby, "b")
    new = sit(lobby, "anything", token=old.messages[0].token)
    assert old.messages[-1].code == "replaced"
    assert code_of(lambda: lobby.act(old, Act(0, EndTurn()), now=0)) == "not_playing"
    lobby.leave(old)
    lobby.act(new, Act(0, EndTurn()), now=0)
    assert new.kinds() == [Seated, State, Update]


def test_a_stranger_gets_no_seat_in_a_running_game_and_a_watcher_cannot_act():
    lobby = new_lobby()
    lobby.leave([sit(lobby, "a"), sit(lobby, "b")][0])
    stranger = Inbox()
    assert (
        code_of(lambda: lobby.join(stranger, ClientQuota(Limits()), Join("a", token="x" * 16), only_room(lobby), 0))
        == "game_full"
    )
    lobby.watch(stranger, only_room(lobby), now=0)
    assert stranger.messages[0].seat is None
    assert code_of(lambda: lobby.act(stranger, Act(0, EndTurn()), now=0)) == "not_playing"


def test_one_connection_holds_one_seat():
    lobby = new_lobby()
    peer = sit(lobby, "a")
    assert (
        code_of(lambda: lobby.join(peer, ClientQuota(Limits()), Join("b"), only_room(lobby), now=0)) == "already_seated"
    )


@pytest.mark.parametrize("name", ["", "  ", "red\x1b[31m"])
def test_a_bad_name_opens_no_game(name):
    lobby = new_lobby()
    with pytest.raises(BadInput):
        sit(lobby, name)
    assert not lobby.rooms


def test_limits_on_games_boards_and_watchers():
    lobby = new_lobby(games=2, watchers_a_game=1, mileposts_in_all=20)
    create(lobby, CONFIG)
    assert code_of(lambda: lobby.watch(Inbox(), only_room(lobby), now=0)) == "game_full"
    assert code_of(lambda: create(lobby, GameConfig(Board(BOARD_FILE), 2, ()))) == "server_full"
    create(lobby, CONFIG)
    assert code_of(lambda: create(lobby, CONFIG)) == "server_full"


def test_a_small_board_with_large_event_areas_counts_for_its_memory():
    foggy = replace(BOARD_FILE, events=(Fog("fog", Area(9, ("Aston",))),) * 10)
    lobby = new_lobby(mileposts_in_all=20)
    assert code_of(lambda: create(lobby, GameConfig(Board(foggy), 2, ()))) == "server_full"


def test_each_of_the_servers_bots_counts_its_board():
    lobby = new_lobby(mileposts_for_bots=24)
    create(lobby, GameConfig(CONFIG.board, 3, (RANDOM, RANDOM)))
    assert code_of(lambda: create(lobby, GameConfig(CONFIG.board, 2, (RANDOM,)))) == "server_full"
    create(lobby, CONFIG)


def test_a_board_stays_shared_however_many_others_are_made():
    boards = [shared_board(BOARD_FILE, {"start_cash": cash}) for cash in range(20)]
    assert shared_board(BOARD_FILE, {"start_cash": 0}) is boards[0]


def test_an_action_is_on_disk_before_it_is_acknowledged(tmp_path):
    lobby = new_lobby(tmp_path)
    peer, _ = sit(lobby, "a"), sit(lobby, "b")
    (log,) = tmp_path.glob("*.jsonl")
    lines_at_acknowledgement = []
    peer.send = lambda _: lines_at_acknowledgement.append(log.read_bytes().count(b"\n"))
    lobby.act(peer, Act(0, EndTurn()), now=0)
    assert lines_at_acknowledgement == [2]


def test_an_action_that_cannot_be_logged_is_told_when_it_can_be_and_no_clock_runs_meanwhile(tmp_path):
    lobby = new_lobby(tmp_path, turn_seconds=60)
    peer, rival = sit(lobby, "a"), sit(lobby, "b", token="t" * 16)
    (log,) = tmp_path.glob("*.jsonl")
    before = log.read_bytes()
    with file_size_limit(len(before) + 10):
        lobby.act(peer, Act(0, EndTurn()), now=0)
        lobby.leave(rival)
        returned = sit(lobby, "b", token="t" * 16)
        for now in range(1000):
            lobby.tick(now)
    assert (peer.kinds()[-2:], returned.kinds(), log.read_bytes()) == ([State, Paused], [Seated, Paused], before)
    lobby.tick(now=1000)
    assert (peer.kinds()[-3:], returned.kinds()[2:]) == ([Paused, Resumed, Update], [Resumed, State])
    assert (rival.kinds()[-1], returned.messages[-1].step, log.read_bytes().count(b"\n")) == (Paused, 1, 2)
    lobby.tick(now=1059)
    assert peer.kinds()[-1] is Update
    lobby.tick(now=1060)
    assert peer.messages[-1].result.winner == "a"


def test_a_finished_game_leaves_memory_and_only_its_log_stays(tmp_path):
    lobby = new_lobby(tmp_path)
    peer, rival = sit(lobby, "a"), sit(lobby, "b")
    table = weakref.ref(only_room(lobby).table)
    lobby.act(peer, Act(0, Resign()), now=0)
    gc.collect()
    assert table() is None
    (log,) = tmp_path.iterdir()
    assert rival.messages[-1] == Over(log.stem, verified_result(log))
    lobby.join(peer, ClientQuota(Limits()), Join("a"), CONFIG, now=0)
