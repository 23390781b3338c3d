import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pytest
from click.testing import CliRunner
from distributed import LocalCluster
from sklearn.neural_network import MLPRegressor

from agent.cli.train import train
from agent.models.store import FOLDER_VARIABLE, load_weights, save_weights
from agent.papers.classic.chooser import Phases, Preference
from agent.routing.selector import TreeNode
from agent.training import train_value
from agent.training.checkpoint import SavedResults
from agent.training.value_games import play_batch
from crayonrails import BadInput
from crayonrails.graph.arrays import Floats


def crayonrails(*arguments, **environment):
    command = [sys.executable, "-m", "run_agent", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_train_writes_weights_that_a_bot_then_plays_with(tmp_path):
    folder = tmp_path / "my weights"
    arguments = ("train", "--map", "simple", "--games", 16, "--workers", 0, "--out", folder)
    trained = crayonrails(*arguments, "--json")
    assert sorted(json.loads(trained.stdout)["models"]) == ["neural", "phases", "selector", "value"]

    saved = (folder / "phases.json").read_text()
    again = crayonrails(*arguments)
    assert (again.returncode, again.stderr.count("\n")) == (1, 1)
    assert "--force" in again.stderr
    assert (folder / "phases.json").read_text() == saved

    arguments = ("arena", "--map", "simple", "--bots", "classic,swift", "--games", 1, "--json")
    played = crayonrails(*arguments, **{FOLDER_VARIABLE: str(folder)})
    assert json.loads(played.stdout)["unfinished"] == 0


def test_training_gives_the_same_weights_in_process_in_workers_and_on_dask(tmp_path):
    arguments = ("train", "Value", "--map", "simple", "--also", "generated:1:30x30", "--games", 8)
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as dask:
        venues = [("--workers", 0), ("--workers", 2), ("--scheduler", dask.scheduler_address)]
        for number, venue in enumerate(venues):
            assert crayonrails(*arguments, *venue, "--out", tmp_path / str(number)).returncode == 0
    assert len({(tmp_path / str(number) / "value.json").read_text() for number in range(3)}) == 1


RUN = ("train", "selector", "value", "--map", "generated:1:24x24", "--rule", "cash_to_win=100", "--games", 24)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def train_here(*arguments):
    return CliRunner().invoke(train, list(map(str, arguments[1:])), catch_exceptions=False)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    train_here(*RUN, "--workers", 0, "--out", folder := tmp_path_factory.mktemp("unbroken"))
    assert sorted(contents(folder)) == ["selector.json", "value.json"]
    return contents(folder)


@contextmanager
def paused_training(folder, saved, *venue):
    """Trains until the stage `saved` has its first result, and holds the process still for the `with` block."""
    command = [sys.executable, "-m", "run_agent", *map(str, [*RUN, "--out", folder, *venue])]
    run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    while not any(folder.glob(f"progress-*/{saved}-*")):
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.005)
    (process := psutil.Process(run.pid)).suspend()
    try:
        yield run
    finally:
        with suppress(psutil.NoSuchProcess):
            process.resume()


def workers_of(run):
    return [child for child in psutil.Process(run.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def test_a_killed_worker_is_replaced_and_the_weights_are_the_same(tmp_path, unbroken):
    with paused_training(tmp_path, "selector/boards", "--workers", 1) as run:
        workers_of(run)[0].kill()
    assert "error" not in run.communicate(timeout=240)[1]
    assert contents(tmp_path) == unbroken


def test_training_resumes_after_a_kill_a_lost_scheduler_and_ctrl_c(tmp_path, unbroken, monkeypatch):
    with paused_training(tmp_path, "selector/boards", "--workers", 1) as run:
        run.kill()
    # The pipe stays open for as long as the worker lives, so this also shows that the worker ends.
    assert "Traceback" not in run.communicate(timeout=60)[1]

    dask = LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with dask, paused_training(tmp_path, "value/round-1", "--scheduler", dask.scheduler_address) as run:
        dask.close()
    errors = run.communicate(timeout=120)[1]
    assert (run.returncode, "Traceback" in errors) == (1, False), errors
    assert errors.splitlines()[-1].startswith("error: the workers could not finish: ")

    with paused_training(tmp_path, "value/fit-2", "--workers", 1) as run:
        run.terminate() if sys.platform == "win32" else run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=60)[1]

    (torn,) = tmp_path.glob("progress-*/value/round-2-*")
    torn.write_bytes(torn.read_bytes()[:-100])
    played = []
    monkeypatch.setattr(train_value, "play_batch", lambda *job: played.append(job[3]) or play_batch(*job))
    notes = train_here(*RUN, "--workers", 0, "--out", tmp_path).stderr
    assert (played[0], "Resuming from" in notes, "Training selector" in notes) == (1, True, False)
    assert contents(tmp_path) == unbroken


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "other", [("--seed", 2**70), ("--games", 2), ("--rule", "start_cash=70"), ("--also", "simple")]
)
def test_another_command_leaves_saved_progress_alone(tmp_path, monkeypatch, other):
    run = ("train", "value", "--map", "simple", "--games", 1, "--workers", 0, "--out", tmp_path)
    # scikit-learn swallows a Ctrl-C that comes here.
    monkeypatch.setattr(MLPRegressor, "_backprop", interrupt)
    assert "Aborted" in train_here(*run).stderr
    (first,) = tmp_path.iterdir()
    assert [path.name[:7] for path in (first / "value").iterdir()] == ["round-1"]
    assert f"Ignoring {first}" in train_here(*run, *other).stderr
    assert len(list(tmp_path.iterdir())) == 2


def test_resuming_does_not_replace_weights_that_the_run_did_not_write(tmp_path, monkeypatch):
    run = ("train", "selector", "value", "--map", "simple", "--games", 1, "--workers", 0, "--out", tmp_path)
    monkeypatch.setattr(train_value, "play_batch", interrupt)
    assert "Aborted" in train_here(*run).stderr
    (tmp_path / "selector.json").write_text("my own")
    with pytest.raises(BadInput, match=r"selector\.json: the file exists"):
        train_here(*run)


def test_saved_results_come_back_exactly_and_damaged_ones_not_at_all(tmp_path):
    saved, rows = SavedResults(tmp_path, "games", Floats), np.array([[np.nan, 0.1], [-np.inf, 1 / 3]])
    for index in range(4):
        saved.add(index, rows)
    (path,) = tmp_path.iterdir()
    first, second, third, last = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(first + second[:50] + bytes(8) + second[58:] + third + last[:-9])
    saved.add(4, rows)
    assert {index: found.tobytes() for index, found in saved.load().items()} == dict.fromkeys((0, 2, 4), rows.tobytes())
    assert not SavedResults(tmp_path, "games", Floats, inputs="other weights").load()


def test_own_weights_replace_only_the_models_that_they_hold(tmp_path, monkeypatch):
    shipped = load_weights("selector", TreeNode)
    own = Phases(early=Preference(richness=0.25))
    save_weights(tmp_path / "phases.json", own, overwrite=False)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert (load_weights("phases", Phases), load_weights("selector", TreeNode)) == (own, shipped)


def test_broken_weights_name_the_file_and_the_cause(tmp_path, monkeypatch):
    tree = {"feature": "distance", "threshold": 1, "at_most": "hex", "above": "psychic"}
    (tmp_path / "selector.json").write_text(json.dumps(tree))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(BadInput, match=r"selector\.json: unknown heuristic 'psychic'"):
        load_weights("selector", TreeNode)


def test_an_unknown_model_gets_the_nearest_name():
    assert crayonrails("train", "selctor").stderr == "error: unknown model 'selctor'; did you mean 'selector'?\n"
