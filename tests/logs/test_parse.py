import io
import json
import unicodedata

import pytest

from crayonrails import City, EndTurn, PickUp, Place, Refusal, log, replay
from crayonrails.errors import BadInput
from crayonrails.log import Seat, read_log
from crayonrails.match import Match
from crayonrails.system import files
from tests.logs.scripted import SAMPLE
from tests.staging import ALPHA, CITIES, run_command, tiny_board

DATA = SAMPLE.read_bytes()
HEADER = DATA.splitlines(keepends=True)[0]

SAME_GAME = {
    "a byte-order mark": b"\xef\xbb\xbf" + DATA,
    "CRLF": DATA.replace(b"\n", b"\r\n"),
    "blank lines": b"\n" + DATA.replace(b"\n", b"\n \n"),
    "decomposed accents": unicodedata.normalize("NFD", DATA.decode()).encode(),
    "no last line ending": DATA.rstrip(),
    "written again by another program": "\n".join(
        json.dumps(json.loads(line), sort_keys=True) for line in DATA.splitlines()
    ).encode(),
}

BROKEN = {
    "empty": (b"\n", "the file is empty"),
    "prose": (b"hello\nthere\n", "line 1 is not the header"),
    "no header": (DATA.removeprefix(HEADER), "line 1 is not the header"),
    "half a header": (HEADER[:500], "line 1 is not the header"),
    "a newer format": (DATA.replace(b'"format":1', b'"format":2', 1), "log format 2 is unknown"),
    "UTF-16": (DATA.decode().encode("utf-16"), "save the file as UTF-8"),
    "a Windows code page": (DATA.decode().encode("cp1257"), "line 1 is not UTF-8"),
    "a bad line in the middle": (DATA.replace(b'"build_ferry"', b'"fly"'), "line 3 is not an action"),
    "a cut line in the middle": (DATA.replace(b"8}]}\n", b"8\n", 1), "line 2 is not an action"),
    "a whole last line of junk": (DATA + b"the end\n", "line 27 is not an action"),
    "two games": (DATA + DATA, "line 27 is not an action"),
    "no players": (json.dumps(json.loads(HEADER) | {"seats": []}).encode(), "line 1: a game has 1 to 6 players"),
    "an unknown rule": (DATA.replace(b'"honeymoon"', b'"honeymon"'), "line 1: rules: unknown rule"),
    "a deep header": (b'{"rules":' + b"[" * 2_000_000 + b"\n", "line 1 is nested too deeply"),
    "a deep event": (HEADER + b'{"events":[{"x":' + b"[" * 2_000_000 + b"\n", "line 2 is nested too deeply"),
    "a long name": (DATA.replace(b"tiny", b"x" * 1001), "1 to 80 characters, not 1001"),
    "too many lines": (DATA + b"\n" * log.MAX_LINES, "limit of 5,000,000 lines"),
}


@pytest.mark.parametrize("form", SAME_GAME)
def test_a_log_saved_in_another_way_gives_the_same_result(capsys, saved, form):
    expected = run_command(capsys, "replay", SAMPLE, "--verify", "--json")
    assert run_command(capsys, "replay", saved(SAME_GAME[form]), "--verify", "--json") == expected


def test_blank_lines_count_in_line_numbers(saved):
    assert [number for number, _ in read_log(saved(SAME_GAME["blank lines"])).entries[:2]] == [4, 6]


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_log_gets_one_line(capsys, saved, fault):
    content, message = BROKEN[fault]
    status, out, err = run_command(capsys, "replay", saved(content))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "game.jsonl" in err
    assert message in err


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_a_path_that_is_no_file_gets_one_line(capsys, tmp_path, name):
    status, _, err = run_command(capsys, "replay", tmp_path / name)
    assert (status, err.count("\n")) == (1, 1)
    assert str(tmp_path) in err


@pytest.mark.parametrize("ending", [b"", b"\r\n"])
def test_a_log_cut_anywhere_keeps_its_whole_lines(saved, ending):
    for size in range(len(HEADER), len(DATA) - 1, 7):
        whole_lines = DATA[: size + 1].count(b"\n")
        assert len(read_log(saved(DATA[:size] + ending)).entries) == whole_lines - 1


def test_a_log_cut_short_is_an_unfinished_game(capsys, saved):
    status, out, err = run_command(capsys, "replay", saved(DATA[:-20]), "--verify", "--json")
    assert (status, json.loads(out)["winner"], json.loads(out)["turns"]) == (0, None, 5)
    assert "Line 26 is cut short" in err


@pytest.mark.parametrize("ending", [b"\n", b" "])
def test_a_log_may_have_just_the_limit_of_lines(saved, ending):
    full = DATA + b"\n" * (log.MAX_LINES - DATA.count(b"\n") - 1) + ending
    assert len(read_log(saved(full)).entries) == 25
    with pytest.raises(BadInput, match="limit of 5,000,000 lines"):
        read_log(saved(b"\n" + full))


def test_a_header_has_the_limit_of_a_board_on_its_values_and_none_on_its_length(saved):
    assert read_log(saved(b" " * 2**25 + DATA)).intact
    with pytest.raises(BadInput, match=r"line 1: .* limit of 10,000,000 keys and values"):
        read_log(saved(b"[" * (files.MAX_JSON_VALUES + 1)))


def game_with_accents(good, typed):
    """The log of a game in which `typed` is asked for where `good` is made, and whether that was refused."""
    board = tiny_board(cities=(City("Alpha", ALPHA, "major", ("Coal", good)), *CITIES[1:]))
    match = Match.begin(board, [Seat("Åse", "test")], 1, log=(text := io.StringIO()))
    for action in (EndTurn(), EndTurn(), Place(ALPHA)):
        match.submit(0, action)
    try:
        match.submit(0, PickUp(typed))
    except Refusal:
        return text.getvalue(), True
    return text.getvalue(), False


@pytest.mark.parametrize("escaped", [False, True])
def test_decomposed_names_in_actions_are_the_boards_even_where_they_grow_too_long(saved, escaped):
    text, refused = game_with_accents("é" * 80, "é" * 80)
    lines = [
        json.dumps(json.loads(line), ensure_ascii=escaped)
        for line in unicodedata.normalize("NFD", text).split("\n")[:-1]
    ]
    assert not refused
    assert read_log(saved(lines)) == read_log(saved(text.encode()))


def test_an_action_that_was_refused_for_its_decomposed_name_still_is(capsys, saved):
    text, refused = game_with_accents("Café", unicodedata.normalize("NFD", "Café"))
    assert (refused, run_command(capsys, "replay", saved(text.encode()), "--verify")[0]) == (True, 0)


def test_a_replay_stops_when_it_passes_its_cpu_limit(monkeypatch):
    monkeypatch.setattr(replay, "MAX_CPU_SECONDS", 0)
    with pytest.raises(BadInput, match="line 1: the replay has passed the limit of 0 CPU seconds"):
        replay.Replay(log.parse_log(HEADER))
