"""The protocol's manual, its schema and the JavaScript bot, against the real server."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from typing import get_args

import pytest

from crayonrails.actions import Action
from crayonrails.events import Event
from crayonrails.messages import Limits, Reply, Request
from crayonrails.online.schema import protocol_schema
from tests.network.helpers import ROOT, environment, serving, verified_result, wire

MANUAL = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
LEFT_OUT = "…"


def test_the_committed_schema_is_current():
    committed = (ROOT / "docs" / "protocol.schema.json").read_text(encoding="utf-8")
    assert committed == protocol_schema(), "run: python -m crayonrails.online.schema > docs/protocol.schema.json"


@pytest.mark.parametrize("union", [Request, Reply, Action, Event], ids=["requests", "replies", "actions", "events"])
def test_the_manual_has_a_row_for_every_type_with_all_its_fields(union):
    for kind in get_args(union):
        rows = [line for line in MANUAL.splitlines() if line.startswith(f"| `{kind.__struct_config__.tag}` |")]
        assert any(all(f"`{field}`" in row for field in kind.__struct_fields__) for row in rows), kind


def test_the_manual_states_every_limit_and_error_code():
    for name in Limits.__struct_fields__:
        assert f"| `{name}` | {getattr(Limits(), name):,} |" in MANUAL
    game_server = [path for path in (ROOT / "server_stub").rglob("*.py") if path.parent.name != "weights"]
    source = "".join(path.read_text(encoding="utf-8") for path in game_server)
    documented = re.findall(r"^\| `(\w+)` \|", MANUAL.partition("## Errors")[2].partition("\n## ")[0], re.MULTILINE)
    assert set(re.findall(r'(?:Rejected\(|Error\(|rate,)\s*"(\w+)",', source)) == set(documented)


def as_shown(real, shown):
    """`real` with the same parts left out as in `shown`."""
    if isinstance(real, dict) and isinstance(shown, dict):
        keys = shown if LEFT_OUT in shown else real
        return {key: LEFT_OUT if key == LEFT_OUT else as_shown(real[key], shown.get(key)) for key in keys}
    if isinstance(real, list) and isinstance(shown, list) and len(real) == len(shown):
        return list(map(as_shown, real, shown))
    return LEFT_OUT if shown == LEFT_OUT else real


async def test_the_example_game_is_what_the_server_says(server):
    example = "".join(re.findall(r"```text\n(.*?)```", MANUAL.partition("## A whole game")[2], re.DOTALL))
    async with wire(server.url, hello=None) as client:
        for direction, text in re.findall(r"^([→←]) (.*?)(?=^[→←]|\Z)", example, re.MULTILINE | re.DOTALL):
            if direction == "→":
                await client.send(text)
            else:
                shown = json.loads(re.sub(r", …\}", ', "…": …}', text).replace(": …", ': "…"'))
                assert as_shown(await client.receive(), shown) == shown
    assert client.received[-1]["result"]["ending"] == "goal"


@pytest.fixture
def node():
    command = [shutil.which("node"), "--experimental-websocket"]
    if command[0] and subprocess.run([*command, "-e", "WebSocket"], capture_output=True).returncode == 0:
        return command
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Node 20.10 or later")


async def test_the_javascript_bot_delivers_and_survives_a_restart(node, logs):
    settings = {"logs": logs, "key": "sesame", "rules": {"turn_limit": 100}}
    async with serving(**settings) as server:
        command = [*node, str(ROOT / "examples" / "bot.mjs"), server.url]
        bot = await asyncio.create_subprocess_exec(
            *command, stdout=subprocess.PIPE, env=environment(CRAYONRAILS_KEY="sesame")
        )
        async with wire(server.url, {"type": "hello", "protocol": 1, "key": "sesame"}) as rival:
            seated = await rival.ask({"type": "join", "name": "idle"}, "seated")
            await rival.expect("state")
    try:
        port = int(server.url.rpartition(":")[2].strip("/"))
        async with (
            serving(port=port, **settings) as server,
            wire(server.url, {"type": "hello", "protocol": 1, "key": "sesame"}) as rival,
        ):
            latest = await rival.ask({"type": "join", "name": "idle", "token": seated["token"]}, "state")
            seat = latest["seat"]
            while not latest["position"]["ending"]:
                if latest["position"]["turn"]["seat"] == seat:
                    await rival.send({"type": "act", "step": latest["step"], "action": {"type": "end_turn"}})
                latest = await rival.expect("update")
            out, _ = await asyncio.wait_for(bot.communicate(), 60)
    finally:
        if bot.returncode is None:
            bot.kill()
    standing = verified_result(logs / f"{seated['game']}.jsonl").players[1 - seat]
    assert (bot.returncode, json.loads(out)["players"][1 - seat]["cash"]) == (0, standing.cash)
    assert (standing.name, standing.refused_actions, standing.cash > 100) == ("javascript", 0, True)
