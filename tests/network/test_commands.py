"""`match`, `connect`, `lobby`, `serve` and `replay`, as processes."""

import asyncio
import json
import shutil
import signal
import subprocess
import sys
import time
from itertools import chain

import pytest

from crayonrails.cli.results import print_result
from crayonrails.log import read_log
from crayonrails.match import Result, Standing
from tests.network.helpers import (
    BOARD,
    ROOT,
    assert_one_line,
    fake_server,
    local_log,
    run,
    self_signed,
    server_process,
    started,
    verified_result,
)

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signal to a single process")

BOTS = """
import time
from crayonrails import Bot, EndTurn

print("loading")

class Chatty(Bot):
    def act(self, view):
        print("thinking")
        if self.explain:
            self.explain("waiting in " + view.board.file.cities[1].name)
        return EndTurn()

class Slow(Bot):
    def act(self, view):
        time.sleep(0.005)
        return self.rng.choice(view.legal_actions())

class Stuck(Bot):
    def act(self, view):
        print("stuck", flush=True)
        time.sleep(600)

class Broken(Bot):
    def act(self, view):
        return 1 / 0

class Unmakeable(Chatty):
    def __init__(self):
        1 / 0
"""


@pytest.fixture
def bots(tmp_path):
    path = tmp_path / "my bots" / "bot.py"
    path.parent.mkdir()
    path.write_text(BOTS)
    return path


def result_of(process):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, "Traceback" in err) == (0, False), err
    return json.loads(out)


def wait_for_lines(logs, lines):
    deadline = time.monotonic() + 60
    while not (long := [path for path in logs.glob("*.jsonl") if path.read_bytes().count(b"\n") >= lines]):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return long[0]


@pytest.mark.parametrize(("players", "open_hands"), [(1, True), (2, False), (6, True)])
def test_match_plays_the_game_that_the_same_seed_gives_without_a_socket(board_path, tmp_path, players, open_hands):
    log = tmp_path / "game.jsonl"
    arguments = ["--bots", ",".join(["random"] * players), "--rule", f"open_hands={open_hands}", "--log", log]
    result = json.loads(run("match", "--map", board_path, *arguments, "--json").stdout)
    assert log.read_bytes() == local_log(result["seed"], players, {"open_hands": open_hands}).encode()
    assert (result["winner"], result["turns"], len(result["players"])) == (None, 12, players)
    assert {"name", "bot", "cash", "refused_actions"} <= result["players"][0].keys()


def test_match_deals_a_deck_file_in_order(board_path, tmp_path):
    deck, log = tmp_path / "deck.json", tmp_path / "game.jsonl"
    deck.write_text(json.dumps(BOARD["cards"][10:20]))
    assert run("match", "--map", board_path, "--bots", "random", "--deck", deck, "--log", log).returncode == 0
    assert [event.card[0].payout for event in read_log(log).header.deal[:3]] == [130, 133, 136]


def test_paths_with_spaces_and_accents_on_a_console_that_is_not_utf8(board_path, bots, tmp_path):
    folder = tmp_path / ("my logs" if tmp_path.drive else "C:\\my logs")
    folder.mkdir()
    bot, log = shutil.copy(bots, folder), folder / "a game.jsonl"
    arguments = ["--map", board_path, "--bots", f"{bot}:Chatty", "--log", log, "--explain", "--json"]
    done = run("match", *arguments, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="cp437")
    assert json.loads(done.stdout)["players"][0]["name"] == "Chatty"
    assert "[Chatty] waiting in \\u0141" in done.stderr
    assert "Łódź" in log.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["Broken", "Unmakeable"])
def test_a_bot_that_raises_shows_its_traceback_and_forfeits(board_path, bots, name):
    done = run("match", "--map", board_path, "--bots", f"{bots}:{name},random")
    assert done.stdout.startswith("random wins on turn 1: every rival forfeited after an error.")
    assert all(words in done.stderr for words in (f"{name} forfeits", "bot.py", "1 / 0", "ZeroDivisionError"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--bots", "randm"], "did you mean 'random'"),
        (["--bots", ","], "1 to 6 players"),
        (["--bots", ",".join(["random"] * 7)], "1 to 6 players"),
        (["--map", "simpel"], "did you mean 'simple'"),
        (["--deck", "no such deck.json"], "no such deck.json"),
        (["--rule", "honeymoon=true"], "R54"),
    ],
)
def test_bad_input_to_match_touches_no_log(board_path, tmp_path, arguments, words):
    old = tmp_path / "old.jsonl"
    old.write_text("precious")
    options = {"--map": board_path, "--bots": "random", "--log": old} | dict([arguments])
    assert_one_line(run("match", "--force", *chain.from_iterable(options.items())), words)
    assert old.read_text() == "precious"


def test_a_log_is_replaced_only_when_asked(board_path, tmp_path):
    old = tmp_path / "old.jsonl"
    old.write_text("precious")
    arguments = ["match", "--map", board_path, "--bots", "random,random", "--seed", 1, "--log"]
    assert_one_line(run(*arguments, old), "--force")
    assert old.read_text() == "precious"
    assert_one_line(run(*arguments, tmp_path / "no folder" / "a.jsonl"), "no folder")
    run(*arguments, old, "--force")
    assert old.read_text(encoding="utf-8") == local_log(1)


@needs_signals
def test_ctrl_c_stops_a_match_whose_bot_is_stuck(board_path, bots, tmp_path):
    log = tmp_path / "game.jsonl"
    with started("match", "--map", board_path, "--bots", f"random,{bots}:Stuck", "--log", log) as process:
        assert "stuck\n" in iter(process.stderr.readline, "")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().strip() == "error: interrupted"
    assert verified_result(log).ending is None


@pytest.mark.parametrize("url", ["localhost:80", "http://localhost/", "ws://", "ws://localhost:port/", "ws://[/"])
def test_a_bad_address_is_one_line(url):
    assert_one_line(run("connect", url, "--bot", "random"), "ws://HOST:PORT/")


def test_an_absent_server_is_one_line_and_leaves_no_log(dead_url, tmp_path):
    assert_one_line(run("connect", dead_url, "--bot", "random", "--log", tmp_path / "a.jsonl"), dead_url)
    assert not list(tmp_path.iterdir())


def test_two_plain_clients_meet_and_the_lobby_shows_the_wait(board_path, logs, tmp_path):
    copy = tmp_path / "copy.jsonl"
    with (
        server_process(board_path, logs) as server,
        started("connect", server.url, "--bot", "random", "--name", "[bold]Zoë", "--json") as first,
    ):
        assert "waits for 1 more" in first.stderr.readline()
        assert "[bold]Zoë" in run("lobby", server.url).stdout
        second = json.loads(run("connect", server.url, "--bot", "random", "--log", copy, "--json").stdout)
        assert result_of(first) == second
    assert copy.read_bytes() == (logs / f"{second['game']}.jsonl").read_bytes()


def test_connect_sends_a_board_file_and_is_told_what_the_server_refuses(board_path, logs):
    with server_process("simple", logs, "--key", "sesame") as server:
        connect = ["connect", server.url, "--bot", "random", "--key", "sesame"]
        assert_one_line(run(*connect[:4]), "needs a key")
        assert_one_line(run(*connect, "--against", "randm"), "did you mean 'random'")
        assert_one_line(run(*connect, "--game", "nope"), "no game 'nope'")
        assert_one_line(run("serve", "--port", server.port, "--logs", logs), f"port {server.port} is in use")
        done = run(*connect, "--against", "random,random", "--map", board_path, "--rule", "turn_limit=4", "--json")
    result = json.loads(done.stdout)
    assert (result["turns"], len(result["players"])) == (4, 3)
    assert read_log(logs / f"{result['game']}.jsonl").header.board.name == "Tiny"


@needs_signals
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_clients_finish_their_game_after_the_server_is_stopped_and_started(board_path, bots, logs, stop):
    options = ["--bot", f"{bots}:Slow", "--players", 3, "--against", "random", "--rule", "turn_limit=20", "--json"]
    with (
        server_process(board_path, logs) as server,
        started("connect", server.url, *options) as first,
        started("connect", server.url, *options) as second,
    ):
        path = wait_for_lines(logs, 20)
        first.send_signal(signal.SIGSTOP)  # Holds the game in its middle.
        server.send_signal(getattr(signal, stop))
        status, told = server.wait(60), server.stderr.read()
        assert stop == "SIGKILL" or (status, "Traceback" in told, "stopped" in told) == (0, False, True)
        before = path.read_bytes()
        assert verified_result(path).ending is None
        path.write_bytes(before + b'{"seat":1,"action":{"ty')
        first.send_signal(signal.SIGCONT)
        with server_process(board_path, logs, port=server.port):
            result = result_of(first)
            assert result_of(second) == result
    assert path.read_bytes().startswith(before)
    assert result["ending"] == verified_result(path).ending != "last_player"
    assert [player["refused_actions"] for player in result["players"]] == [0, 0, 0]


def test_a_killed_client_returns_to_its_seat_with_its_token(board_path, bots, logs):
    with server_process(board_path, logs) as server:
        connect = ["connect", server.url, "--against", "random", "--token", "a secret of my own", "--json"]
        with started(*connect, "--bot", f"{bots}:Stuck") as crashed:
            assert "stuck\n" in iter(crashed.stderr.readline, "")
        result = json.loads(run(*connect, "--bot", "random").stdout)
    assert (result["players"][0]["name"], result["ending"], len(list(logs.glob("[!.]*")))) == ("Stuck", "turn_limit", 1)


def test_wss_works_and_an_unknown_certificate_is_refused(board_path, logs, tmp_path):
    certificate, key = self_signed(tmp_path)
    assert_one_line(run("serve", "--port", 0, "--logs", logs, "--cert", certificate), "private key")
    with server_process(board_path, logs, "--cert", certificate, "--cert-key", key) as server:
        connect = ["connect", server.url, "--bot", "random", "--against", "random", "--json"]
        assert server.url.startswith("wss://")
        assert_one_line(run(*connect), "certificate verify failed")
        assert json.loads(run(*connect, "--ca", certificate).stdout)["turns"] == 12


async def test_a_servers_words_cannot_drive_the_terminal():
    async def hostile(socket):
        await socket.recv()
        await socket.send(json.dumps({"type": "error", "code": "x", "reason": "\x1b[2J\nerror: \x9b"}))

    async with fake_server(hostile) as url:
        done = await asyncio.to_thread(run, "lobby", url)
    assert_one_line(done, "\\x1b[2J", "\\x9b")


def test_a_players_name_cannot_drive_the_terminal_or_forge_a_line(capsys):
    name = "\x1b]0;x\x07[red]\nb wins"
    print_result(Result(name, 3, "goal", [Standing(name, name, 1, 0, False)]), as_json=False)
    out = capsys.readouterr().out
    assert (out.count("\n"), out.count("[red]"), "\x1b" in out) == (3, 3, False)


def test_hosting_and_replaying_import_neither_numba_nor_the_planner(tmp_path):
    (log := tmp_path / "game.jsonl").write_text(local_log(1), encoding="utf-8")
    script = "import sys, run_agent, server_stub.server; run_agent.root.main(sys.argv[1:], standalone_mode=False); "
    script += "assert not sys.modules.keys() & {'numba', 'agent.analysis'}"
    arguments = ["replay", log, "--verify", "--html", tmp_path / "game.html"]
    subprocess.run([sys.executable, "-c", script, *arguments], cwd=ROOT, check=True)
