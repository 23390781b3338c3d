"""Whatever the product writes, it reads."""

import base64
import gzip
import io
import json
import re
import tracemalloc

import msgspec
import pytest

from crayonrails import Board, Bot, Discard, EndTurn, local, log
from crayonrails.actions import Drop
from crayonrails.errors import BadInput
from crayonrails.events import Dropped, TurnBegan
from crayonrails.local import play_out
from crayonrails.log import Entry, Seat, parse_log, read_log
from crayonrails.match import Match
from crayonrails.replay import Replay
from crayonrails.rules import MAX_PLAYERS
from server_stub.documents import replay_page
from tests.network.helpers import BOARD_FILE

SEATS = [Seat(str(seat), "discarder") for seat in range(MAX_PLAYERS)]


class Discarder(Bot):
    def act(self, view):
        return Discard()


def discarding(turns, file):
    match = Match.begin(Board(BOARD_FILE, {"turn_limit": turns}), SEATS, 1, log=file)
    play_out(match, [Discarder() for _ in SEATS])
    return match.result()


def test_six_players_who_discard_for_the_longest_game_write_a_log_that_replays(tmp_path):
    with (path := tmp_path / "game.jsonl").open("x", encoding="utf-8") as file:
        result = discarding(10_000, file)
    assert (result.ending, path.stat().st_size > 2**26) == ("turn_limit", True)
    assert Replay(read_log(path)).finish() == result


def test_a_log_that_is_read_takes_little_more_memory_than_its_text():
    discarding(100, text := io.StringIO())
    data = text.getvalue().encode()
    tracemalloc.start()
    try:
        entries = parse_log(data).entries
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(entries), held < len(data) / 4) == (600, True)
    assert [number for number, _ in entries[-2:]] == [600, 601]


def test_the_page_of_a_long_game_has_every_frame():
    discarding(200, text := io.StringIO())
    packed = re.search(r'id="recording">([^<]+)', replay_page(parse_log(text.getvalue().encode()), {}))[1]
    frames = json.loads(gzip.decompress(base64.b64decode(packed)))["frames"]
    assert (len(frames), frames[-1]["position"]["ending"]) == (1201, "turn_limit")


def test_a_player_who_fills_its_part_of_a_log_forfeits_with_or_without_one(monkeypatch):
    monkeypatch.setattr(local, "MAX_BYTES_PER_SEAT", 10_000)
    result = discarding(100, text := io.StringIO())
    assert sorted(player.cause or "" for player in result.players) == ["", *["limit"] * 5]
    assert result == discarding(100, None) == Replay(parse_log(text.getvalue().encode())).finish()


def test_the_parts_of_a_log_at_their_limits_fit_the_limits_of_the_whole():
    seats = MAX_PLAYERS * (log.MAX_BYTES_PER_SEAT + log.MAX_REASONS_BYTES_PER_SEAT)
    assert log.MAX_LINE_BYTES + seats < log.MAX_LOG_BYTES
    shortest = [Entry(0, EndTurn(), [TurnBegan(0, 1)]), Entry(0, Drop("A"), [Dropped(0, "A")])]
    assert MAX_PLAYERS * log.MAX_BYTES_PER_SEAT / min(map(len, map(msgspec.json.encode, shortest))) < log.MAX_LINES


def test_a_header_that_could_not_be_read_is_not_written(monkeypatch):
    monkeypatch.setattr(log, "MAX_LINE_BYTES", 1000)
    with pytest.raises(BadInput, match="do not fit in a log"):
        discarding(1, text := io.StringIO())
    assert text.getvalue() == ""
