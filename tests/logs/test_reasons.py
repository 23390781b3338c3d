"""A bot's reasons on their way into a log, and the commands that show a log."""

import io
import json
import math

import msgspec
import numpy as np
import pytest

from crayonrails import match
from crayonrails.actions import EndTurn
from crayonrails.bot import Bot
from crayonrails.log import MAX_REASONS_BYTES, Seat, read_log
from crayonrails.reason_buffer import ReasonBuffer
from crayonrails.reasons import Reasons, Weighed
from crayonrails.system import browser
from tests.logs.scripted import SAMPLE
from tests.staging import run_command, tiny_board


class Idle(Bot):
    def act(self, view):
        return EndTurn()


def buffered(*explanations):
    buffer = ReasonBuffer()
    bot = buffer.attach(Idle())
    for said in explanations:
        bot.explain(said)
    reasons = buffer.take()
    assert buffer.take() is None
    return reasons


def test_what_is_said_before_one_action_is_joined():
    plan = Reasons("plan", (Weighed(1, "this"),))
    assert buffered(plan, "and more") == Reasons("plan\nand more", plan.weighed)


@pytest.mark.parametrize(
    "said",
    ["é" * 10**6, "\ud800", 7, Reasons("a", (Weighed(math.inf, "b"),)), Reasons("a", route=((np.int64(1), 2),) * 9999)],
    ids=["long", "no UTF-8", "no text", "infinite", "numpy"],
)
def test_whatever_a_bot_says_fits_a_log(said):
    encoded = msgspec.json.encode(buffered(said))
    assert len(encoded) <= MAX_REASONS_BYTES
    assert msgspec.json.decode(encoded, type=Reasons).text


def test_reasons_beyond_a_seats_limit_are_dropped(monkeypatch):
    monkeypatch.setattr(match, "MAX_REASONS_BYTES_PER_SEAT", 30)
    game = match.Match.begin(tiny_board(), [Seat("a", "test")], 1, log=(log := io.StringIO()))
    for _ in range(3):
        game.submit(0, EndTurn(), Reasons("why"))
    assert ["reasons" in line for line in log.getvalue().splitlines()[1:]] == [True, True, False]


def test_logged_reasons_affect_neither_the_game_nor_verify_nor_review(tmp_path, capsys):
    path = tmp_path / "game.jsonl"
    game = ["match", "--bots", "greedy", "--seed", 3, "--rule", "turn_limit=8", "--json"]
    assert run_command(capsys, *game, "--log", path)[1] == run_command(capsys, *game)[1]
    assert "play_turn" in read_log(path).entries[0][1].reasons.text
    path.write_text(path.read_text("utf-8").replace("play_turn", "edited"), "utf-8")
    status, out, _ = run_command(capsys, "replay", path, "--verify", "--review", "GREEDY", "--json")
    (review,) = json.loads(out)["reviews"]
    losses = [lesson["turns_lost"] for lesson in review["lessons"]]
    assert (status, review["player"], losses) == (0, "greedy", sorted(losses, reverse=True))
    assert review["lessons"][0]["better"]["actions"] != review["lessons"][0]["played"]


def test_the_arena_keeps_reasons_in_its_logs(tmp_path, capsys):
    run_command(capsys, "arena", "--bots", "greedy", "--games", 1, "--rule", "turn_limit=3", "--logs", tmp_path)
    (path,) = tmp_path.glob("game-*.jsonl")
    assert "play_turn" in read_log(path).entries[0][1].reasons.text


def test_a_page_replaces_a_file_only_when_asked_and_never_its_log(tmp_path, capsys, saved):
    log, page = saved(SAMPLE.read_bytes()), tmp_path / "old.html"
    page.write_text("precious")
    for options, words in (
        (["--html", page], "--force"),
        (["--html", log, "--force"], "its own log"),
        (["--html", page, "--force", "--review", "Lukasz"], "did you mean 'Łukasz'"),
        (["--html", page, "--force", "--review", "åse"], "knows no board like this one"),
    ):
        status, _, err = run_command(capsys, "replay", log, *options)
        assert (status, words in err, err.count("\n")) == (1, True, 1), err
    assert (page.read_text(), log.read_bytes()) == ("precious", SAMPLE.read_bytes())
    assert json.loads(run_command(capsys, "replay", log, "--html", page, "--force", "--json")[1])["winner"] == "Åse"
    assert page.read_text("utf-8").startswith("<!doctype html>")


def test_open_shows_the_page(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(browser, "show_in_browser", (opened := []).append)
    run_command(capsys, "replay", SAMPLE, "--html", tmp_path / "a game.html", "--open")
    assert opened == [(tmp_path / "a game.html").as_uri()]
