"""With closed hands, nothing that a seat or a watcher receives holds the seed, the deck or a rival's cards."""

import json
import random
import re
import sys
from contextlib import AsyncExitStack

import msgspec

from crayonrails.events import Delivered, Drew
from crayonrails.log import read_log
from tests.network.helpers import BOARD_FILE, ILLEGAL, wire


def payouts_in(messages):
    without_board = [{key: value for key, value in message.items() if key != "board"} for message in messages]
    return set(map(int, re.findall(r'"payout": (\d+)', json.dumps(without_board))))


async def test_a_seat_and_a_watcher_learn_only_what_the_table_shows(server, logs):
    rng = random.Random(0)
    setup = {"rules": {"open_hands": False, "turn_limit": 300}}
    async with AsyncExitStack() as stack:
        mine, rival, watcher, returning, late = [await stack.enter_async_context(wire(server.url)) for _ in range(5)]
        seated = await mine.ask({"type": "join", "name": "me", "setup": setup}, "seated")
        game = seated["game"]
        await watcher.ask({"type": "watch", "game": game}, "waiting")
        rival_token = (await rival.ask({"type": "join", "name": "rival", "game": game}, "seated"))["token"]
        latest = [await client.expect("state") for client in (mine, rival, watcher)][-1]
        secret_path = logs / f"{game}.secret"
        secrets = json.loads(secret_path.read_text())
        assert sys.platform == "win32" or secret_path.stat().st_mode & 0o077 == 0

        deliverers = set()
        while len(deliverers) < 2 or latest["step"] < 150:
            seat = latest["position"]["turn"]["seat"]
            actor = (mine, rival)[seat]
            by_kind = {"illegal": [ILLEGAL]}
            for action in (await actor.ask({"type": "list_actions"}, "legal_actions"))["actions"]:
                by_kind.setdefault(action["type"], []).append(action)
            # A loaded train that stays in its city soon draws a card that pays there.
            urgent = [kind for kind in ("deliver", "place", "pick_up") if kind in by_kind]
            kind = urgent[0] if urgent else rng.choice(sorted(by_kind.keys() - {"move", "drop"}))
            deliverers |= {seat} if kind == "deliver" else set()
            await actor.send({"type": "act", "step": latest["step"], "action": rng.choice(by_kind[kind])})
            latest = [await client.expect("update") for client in (mine, rival, watcher)][-1]

        await returning.ask({"type": "join", "name": "me", "token": seated["token"]}, "state")
        await late.ask({"type": "watch", "game": game}, "state")
        await late.ask({"type": "list_games"}, "games")
        await late.ask({"type": "get_log", "game": game}, "error")

    log = read_log(logs / f"{game}.jsonl")
    events = [*log.header.deal, *(event for _, entry in log.entries for event in entry.events)]
    public = {event.demand.payout for event in events if isinstance(event, Delivered)}
    own = {demand.payout for event in events if isinstance(event, Drew) and event.seat == 0 for demand in event.card}
    assert payouts_in(rival.received) - own - public, "the rival must have had something to hide"
    for client, known in ((mine, own | public), (returning, own | public), (watcher, public), (late, public)):
        assert payouts_in(client.received) == known
        text = json.dumps(client.received)
        assert not [word for word in (str(secrets["seed"]), rival_token, *secrets["token_hashes"]) if word in text]
        (state,) = (message for message in client.received if message["type"] == "state")
        assert state["board"] == json.loads(msgspec.json.encode(BOARD_FILE))
    assert not any(message.get("refused") for message in watcher.received)
    assert secrets["seed"].bit_length() > 64
    assert not [path for path in logs.iterdir() if rival_token in path.read_text(encoding="utf-8")]
