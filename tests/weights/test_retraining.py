import asyncio

import msgspec
import pytest

from agent.papers.neural.learner import NeuralLearner
from agent.papers.neural.service.client import list_versions, upload_logs
from agent.papers.neural.service.fetch import fetch_weights
from agent.papers.neural.service.learner import Trial
from agent.papers.neural.service.messages import ServiceLimits
from crayonrails import BadInput
from server_stub.weights.store import Store
from server_stub.weights.trainer import School
from server_stub.weights.uploads import admit
from tests.papers.seated_parts import leaning
from tests.weights.support import contents, game, service, stocked, written


class Scripted(NeuralLearner):
    """Each retraining gives other weights, and `wins` says how their trial ends."""

    def __init__(self, wins):
        super().__init__()
        self.wins, self.calls = wins, []

    def retrain(self, weights, logs, refinements):
        self.calls.append((len(logs), refinements))
        return weights + " "

    def trial(self, candidate, current, deals, seed):
        return Trial(seed, deals, 1.0, 0.01 if self.wins else 0.5, self.wins)


def store_with(folder, games):
    store = Store(folder)
    for text in games:
        assert admit(store, ServiceLimits(), "user", text)
    return store


def test_weights_that_never_upgrade_learn_it_from_uploads_and_win_the_real_test(tmp_path):
    store = store_with(tmp_path, [game(seed, players=1) for seed in range(8)])
    store.publish(1, discard := msgspec.json.encode(leaning()).decode())
    learner = NeuralLearner()
    candidate = learner.retrain(discard, store.games(), 0)
    trial = learner.trial(candidate, discard, deals=20, seed=1)
    assert (trial.won, trial.deals) == (True, 20)
    assert not learner.trial(discard, discard, deals=2, seed=1).won


def test_weights_that_do_not_win_are_not_published(tmp_path):
    store = store_with(stocked(tmp_path), [game()])
    before = contents(store.folder / "versions")
    outcome = School(store, Scripted(wins=False), 10).retrain()
    assert (outcome.version, outcome.published, contents(store.folder / "versions")) == (1, False, before)


def test_with_no_new_game_an_idle_service_lowers_the_threshold_three_times(tmp_path):
    school = School(store_with(tmp_path, [game()]), learner := Scripted(wins=False), 10)
    assert not school.is_due(batch=2, idle=False)
    while school.is_due(batch=2, idle=True):
        school.retrain()
    assert learner.calls == [(1, 0), (1, 1), (1, 2), (1, 3)]


async def test_a_batch_of_uploads_brings_a_new_version_and_the_old_one_stays(tmp_path):
    logs = [written(tmp_path, game(seed), f"{seed}.jsonl") for seed in range(2)]
    async with service(tmp_path, Scripted(wins=True), batch=2) as account, asyncio.timeout(60):
        await upload_logs(account, logs)
        while len(Store(tmp_path / "store").numbers()) < 2:
            await asyncio.sleep(0.02)
        first, second = (await list_versions(account)).versions
        assert (first.trial, second.games, second.trial.won) == (None, 2, True)
        for asked, expected in ((None, 2), (1, 1)):
            assert (
                await asyncio.to_thread(fetch_weights, account, tmp_path / "neural.json", asked)
            ).version == expected


def test_a_version_is_never_written_over(tmp_path):
    store = Store(stocked(tmp_path))
    before = contents(tmp_path)
    assert not store.publish(1, "other weights")
    assert contents(tmp_path) == before


def test_a_damaged_version_is_named_and_left_as_it_is(tmp_path):
    path = stocked(tmp_path) / "versions" / "1.json"
    path.write_bytes(path.read_bytes().replace(b"0.0", b"0.1", 1))
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=r"1\.json: the weights do not match their checksum"):
        School(Store(tmp_path / "store"), NeuralLearner(), 10).current()
    assert contents(tmp_path) == before


def test_a_stored_game_that_was_damaged_teaches_nothing_and_stops_nothing(tmp_path, caplog):
    learner = NeuralLearner()
    weights = learner.first_weights()
    assert learner.retrain(weights, [written(tmp_path, "damaged")], 0) == weights
    assert "game.jsonl teaches nothing" in caplog.text
