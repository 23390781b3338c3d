"""Whatever is done to a log, it is told and drawn, or the error names a line."""

import json
import random
from collections import Counter

from crayonrails import BadInput
from crayonrails.log import read_log
from crayonrails.narration import describe_turns
from crayonrails.replay import Replay
from server_stub.documents import replay_page
from tests.mangling import damaged

ROUNDS = 600


def test_a_damaged_log_replays_or_names_its_line(sample_lines, saved):
    rng, outcomes = random.Random(0), Counter()
    for _ in range(ROUNDS):
        lines, index = list(sample_lines), rng.choice([0, rng.randrange(len(sample_lines))])
        lines[index] = damaged(rng, json.loads(lines[index]))
        try:
            log = read_log(saved(lines))
            replay = Replay(log)
            list(describe_turns(replay.match.game, [seat.name for seat in log.header.seats], replay.steps()))
            outcomes["drawn"] += bool(replay_page(log, {}))
        except BadInput as error:
            assert "line " in str(error), lines[index]
            outcomes["refused"] += 1
    assert min(outcomes["drawn"], outcomes["refused"]) > ROUNDS / 20
