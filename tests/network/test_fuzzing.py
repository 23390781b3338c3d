"""Whatever a seated client sends, the server answers without a fault of its own."""

import random
from collections import Counter

from crayonrails.messages import Limits
from tests.mangling import damaged
from tests.network.helpers import BOARD, END_TURN, serving, wire

ROUNDS = 1200
BUILD = {"type": "build", "path": [[0, 0], [1, 0], [2, 0]]}
SETUP = {"players": 2, "bots": ["random"], "seed": 1, "rules": {"start_cash": 60, "open_hands": False}}
MARKER = {"type": "hello", "protocol": 1}


def requests(game):
    return [
        {"type": "act", "step": 0, "action": BUILD, "reasons": {"text": "why", "weighed": [[1.5, "this"]]}},
        {"type": "rehearse", "step": 0, "actions": [BUILD, {"type": "upgrade", "train": "Fast Freight"}, END_TURN]},
        {"type": "rehearse", "step": 0, "actions": [{"type": "deliver", "card": 0, "demand": 1}]},
        {"type": "get_quote", "step": 0, "job": "build", "to": [3, 0], "start": [1, 1], "after": [BUILD]},
        {"type": "get_quote", "step": 0, "job": "run", "to": [3, 0]},
        {"type": "get_frames", "game": game, "start": 1},
        {"type": "get_review", "game": game, "seat": 0},
        {"type": "list_games", "token": "t" * 16},
        {"type": "create", "setup": SETUP | {"board": BOARD | {"cards": BOARD["cards"][:6]}}},
        {"type": "join", "name": "Ann", "token": "t" * 16, "setup": SETUP},
        {"type": "watch", "game": game},
    ]


async def test_a_damaged_message_is_answered(logs, caplog):
    rng, answers = random.Random(0), Counter()
    limits = Limits(messages_a_second=10**6, message_burst=10**6, games=10**4)
    async with serving(logs=logs, limits=limits) as server:
        for _ in range(ROUNDS // 6):
            async with wire(server.url) as client, wire(server.url) as stranger:
                state = await client.ask({"type": "join", "name": "Ann", "setup": {"players": 1}}, "state")
                for request in rng.sample(requests(state["game"]), 6):
                    sender = stranger if request["type"] in ("create", "join", "watch") else client
                    await sender.send(sent := damaged(rng, request))
                    await sender.send(MARKER)
                    while (answer := await sender.receive()).get("reason") != "hello may be sent only once":
                        assert answer.get("code") != "server_fault", sent
                        answers[answer.get("code", answer["type"])] += 1
    assert caplog.text == ""
    assert {"malformed", "bad_request", "update", "rehearsal", "quote", "waiting"} <= set(answers)
