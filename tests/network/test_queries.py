"""What a page requests from the server: the page itself, frames, rehearsals, hints and reviews."""

import asyncio
import json
import threading
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus
from websockets.uri import parse_uri

from crayonrails.actions import EndTurn
from crayonrails.log import read_log
from crayonrails.messages import Advice, Limits
from crayonrails.reasons import Reasons
from server_stub import queries
from tests.network.helpers import END_TURN, HELLO, ILLEGAL, serving, until, wire
from tests.network.test_hidden_information import payouts_in

SOLO = {"type": "join", "name": "a", "setup": {"players": 1}}
BUILD = {"type": "build", "path": [[0, 0], [1, 0]]}


def get(server, path):
    connection = HTTPConnection("127.0.0.1", parse_uri(server.url).port)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()
    finally:
        connection.close()


async def test_the_server_serves_one_page_under_a_strict_policy(server):
    status, headers, page = await asyncio.to_thread(get, server, "/")
    policy = headers["Content-Security-Policy"]
    assert (status, headers.get_all("Content-Type"), page[:15]) == (
        200,
        ["text/html; charset=utf-8"],
        "<!doctype html>",
    )
    assert ("default-src 'none'" in policy, "frame-ancestors 'none'" in policy, "unsafe" in policy) == (
        True,
        True,
        False,
    )
    for path in ("/live.js", "/../pyproject.toml"):
        assert (await asyncio.to_thread(get, server, path))[0] == 404


@pytest.mark.parametrize("key", ["", "sesame"])
async def test_a_page_under_another_name_for_the_server_gets_in_only_where_a_key_is_needed(key):
    async with serving(key=key) as server:
        port = parse_uri(server.url).port

        async def admits(origin):
            try:
                named = f"ws://club.example:{port}/"
                async with wire(named, HELLO | {"key": key}, origin=origin, host="127.0.0.1", port=port):
                    return True
            except InvalidStatus:
                return False

        assert await admits(f"http://club.example:{port}") is bool(key)
        assert not await admits(f"http://other.example:{port}")


async def test_frames_hide_hands_refusals_and_reasons_until_the_end(server, logs):
    async with wire(server.url) as first, wire(server.url) as second, wire(server.url) as watcher:
        join = {"type": "join", "name": "a", "setup": {"rules": {"open_hands": False}}}
        game = (await first.ask(join, "seated"))["game"]
        await second.ask(join, "state")
        await first.act(0, ILLEGAL)
        await first.ask(
            {"type": "act", "step": 1, "action": {"type": "discard"}, "reasons": {"text": "mine"}}, "update"
        )
        request = {"type": "get_frames", "game": game}
        own, rivals, watched = [await client.ask(request, "frames") for client in (first, second, watcher)]
        assert [len(payouts_in([frames])) for frames in (own, rivals, watched)] == [18, 9, 0]
        assert ["is refused" in json.dumps(frames) for frames in (own, rivals, watched)] == [True, False, False]
        assert '"mine"' not in json.dumps([client.received for client in (first, second, watcher)])
        assert (await watcher.ask(request | {"start": 2}, "frames"))["frames"] == watched["frames"][2:]
        assert (await watcher.ask({"type": "get_review", "game": game, "seat": 0}, "error"))["code"] == "bad_request"

        await second.act(2, {"type": "resign"}, "over")
        revealed = await watcher.ask(request, "frames")
        assert (revealed["ended"], len(payouts_in([revealed]))) == (True, 27)
        assert revealed["frames"][2]["reasons"] == {"text": "mine"}
        (ended,) = (await watcher.ask({"type": "list_finished"}, "finished"))["games"]
        assert (ended["game"], ended["result"]["winner"]) == (game, "a")


async def test_frames_come_in_parts(server, monkeypatch):
    monkeypatch.setattr(queries, "_FRAMES_PER_REPLY", 2)
    async with wire(server.url) as client:
        game = (await client.ask(SOLO, "state"))["game"]
        for step in range(2):
            await client.act(step, END_TURN)
        parts = [await client.ask({"type": "get_frames", "game": game, "start": at}, "frames") for at in (0, 2, 9)]
    assert [(len(part["frames"]), part["more"]) for part in parts] == [(2, True), (1, False), (0, False)]


async def test_a_rehearsal_changes_nothing_and_shows_no_card(server, logs):
    async with wire(server.url) as client:
        game = (await client.ask(SOLO, "state"))["game"]

        async def rehearse(*actions):
            return await client.ask({"type": "rehearse", "step": 0, "actions": actions}, "rehearsal")

        built = await rehearse(BUILD)
        assert (built["frames"][0]["players"], built["budget"]) == ({"0": {"cash": 49, "sections": 1, "majors": 1}}, 19)
        twice = await rehearse(BUILD, BUILD)
        assert (len(twice["frames"]), twice["refused"]["rule"]) == (1, "R28")
        discarded = await rehearse({"type": "discard"}, BUILD)
        assert (discarded["binding"], discarded["frames"], payouts_in([discarded])) == (True, [], set())
        quote = {"type": "get_quote", "step": 0, "job": "build", "to": [3, 0]}
        for wrong, code in (
            ({"after": [END_TURN]}, "bad_request"),
            ({"to": [9, 9]}, "bad_request"),
            ({"step": 1}, "stale_step"),
        ):
            assert (await client.ask(quote | wrong, "error"))["code"] == code
        assert read_log(logs / f"{game}.jsonl").entries == []


async def test_reasons_beyond_the_limit_are_refused(server):
    async with wire(server.url) as client:
        await client.ask(SOLO, "state")
        act = {"type": "act", "step": 0, "action": END_TURN, "reasons": {"text": "x" * 9000}}
        assert "at most 8,192 bytes" in (await client.ask(act, "error"))["reason"]
        assert (await client.act(0, END_TURN))["step"] == 1


async def test_the_server_plays_on_while_it_works_out_a_hint_and_refuses_too_many(monkeypatch):
    thinking, go = threading.Event(), threading.Event()

    def slow_hint(view, names):
        thinking.set()
        go.wait(60)
        return Advice(f"cash {view.me.cash}", [EndTurn()], "", Reasons(""))

    monkeypatch.setattr(queries, "_warm_up_analysis", lambda: None)
    monkeypatch.setattr(queries, "_hint", slow_hint)
    async with (
        serving(limits=Limits(advice_at_once=1)) as server,
        wire(server.url) as first,
        wire(server.url) as second,
    ):
        for client in (first, second):
            await client.ask(SOLO | {"setup": SOLO["setup"] | {"hints": True}}, "state")
        await first.send({"type": "get_hint", "step": 0, "after": [BUILD]})
        await until(thinking.is_set)
        assert (await second.ask({"type": "get_hint", "step": 0}, "error"))["code"] == "busy"
        await second.act(0, END_TURN)
        go.set()
        assert (await first.expect("hint"))["advice"]["plan"] == "cash 49"
        await second.ask({"type": "get_hint", "step": 1}, "hint")
