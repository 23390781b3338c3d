import asyncio

import msgspec
import pytest

from agent.papers.neural.service.client import list_versions, upload_logs
from agent.papers.neural.service.fetch import fetch_weights
from agent.papers.neural.service.messages import ServiceLimits, Trial
from agent.papers.neural.train import DEFAULT_THRESHOLD
from crayonrails import BadInput
from server_stub.weights import trainer
from server_stub.weights.store import WeightsStore
from server_stub.weights.trainer import Retrainer, paired_test
from server_stub.weights.uploads import admit
from tests.papers.seated_parts import leaning
from tests.weights.support import contents, game, service, stocked, written


def script(monkeypatch, wins):
    """Each fit gives other weights, and `wins` says how their test ends. Returns the list of the fits' thresholds."""
    thresholds = []
    monkeypatch.setattr(trainer, "fit", lambda weights, answers, threshold: thresholds.append(threshold) or leaning())
    monkeypatch.setattr(trainer, "paired_test", lambda new, old, deals, seed: Trial(seed, deals, 1.0, 0.01, wins))
    return thresholds


def store_with(folder, games):
    store = WeightsStore(folder)
    for text in games:
        assert admit(store, ServiceLimits(), "user", text)
    return store


def test_weights_that_never_upgrade_learn_it_from_uploads_and_win_the_real_test(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer.secrets, "randbits", lambda bits: 1)
    store = store_with(tmp_path, [game(seed, players=1) for seed in range(8)])
    store.publish(1, msgspec.json.encode(leaning()).decode())
    result = Retrainer(store, deals=20).retrain()
    assert (result.version, result.trial.won, result.trial.deals) == (2, True, 20)
    assert not paired_test(leaning(), leaning(), deals=2, seed=1).won


def test_weights_that_do_not_win_are_not_published(tmp_path, monkeypatch):
    script(monkeypatch, wins=False)
    store = store_with(stocked(tmp_path), [game()])
    before = contents(store.folder / "versions")
    outcome = Retrainer(store, 10).retrain()
    assert (outcome.version, outcome.published, contents(store.folder / "versions")) == (1, False, before)


def test_with_no_new_game_an_idle_service_lowers_the_threshold_three_times(tmp_path, monkeypatch):
    thresholds = script(monkeypatch, wins=False)
    retrainer = Retrainer(store_with(tmp_path, [game()]), 10)
    assert not retrainer.is_due(batch=2, idle=False)
    while retrainer.is_due(batch=2, idle=True):
        retrainer.retrain()
    assert thresholds == [DEFAULT_THRESHOLD / divisor for divisor in (1, 4, 16, 64)]


async def test_a_batch_of_uploads_brings_a_new_version_and_the_old_one_stays(tmp_path, monkeypatch):
    script(monkeypatch, wins=True)
    logs = [written(tmp_path, game(seed), f"{seed}.jsonl") for seed in range(2)]
    async with service(tmp_path, batch=2) as account, asyncio.timeout(60):
        await upload_logs(account, logs)
        while len(WeightsStore(tmp_path / "store").numbers()) < 2:
            await asyncio.sleep(0.02)
        first, second = (await list_versions(account)).versions
        assert (first.trial, second.games, second.trial.won) == (None, 2, True)
        for asked, expected in ((None, 2), (1, 1)):
            assert (
                await asyncio.to_thread(fetch_weights, account, tmp_path / "neural.json", asked)
            ).version == expected


def test_a_version_is_never_written_over(tmp_path):
    store = WeightsStore(stocked(tmp_path))
    before = contents(tmp_path)
    assert not store.publish(1, "other weights")
    assert contents(tmp_path) == before


def test_a_damaged_version_is_named_and_left_as_it_is(tmp_path):
    path = stocked(tmp_path) / "versions" / "1.json"
    path.write_bytes(path.read_bytes().replace(b"0.0", b"0.1", 1))
    before = contents(tmp_path)
    with pytest.raises(BadInput, match=r"1\.json: the weights do not match their checksum"):
        Retrainer(WeightsStore(tmp_path / "store"), 10).current()
    assert contents(tmp_path) == before


def test_a_stored_game_that_was_damaged_teaches_nothing_and_stops_nothing(tmp_path, caplog):
    (store := WeightsStore(tmp_path)).add_game("user", "game", b"damaged")
    assert Retrainer(store, 10).retrain().trial is None
    assert "game.jsonl teaches nothing" in caplog.text
