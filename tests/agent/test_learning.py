import json
import os
import subprocess
import sys

import psutil
import pytest
from distributed import LocalCluster

from agent.models.store import FOLDER_VARIABLE, load_weights, save_weights
from agent.papers.classic.chooser import Phases, Preference
from agent.routing.selector import TreeNode
from crayonrails import BadInput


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


def start_training(folder, *venue):
    """Returns once games are being played."""
    arguments = ["train", "value", "--map", "simple", "--games", 20_000, "--out", folder, *venue]
    run = subprocess.Popen([sys.executable, "-m", "run_agent", *map(str, arguments)], stderr=subprocess.PIPE, text=True)
    assert any("round 1" in line for line in run.stderr)
    return run


def workers_of(run):
    return [child for child in psutil.Process(run.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def assert_gives_up(run):
    lines = [line for line in run.communicate(timeout=120)[1].splitlines() if "round 1" not in line]
    assert (run.returncode, len(lines)) == (1, 1), lines
    assert lines[0].startswith("error: the workers could not finish: ")


def test_a_killed_worker_ends_training_with_one_line(tmp_path):
    run = start_training(tmp_path, "--workers", 1)
    workers_of(run)[0].kill()
    assert_gives_up(run)


def test_a_lost_scheduler_ends_training_with_one_line(tmp_path):
    with LocalCluster(1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as dask:
        run = start_training(tmp_path, "--scheduler", dask.scheduler_address)
    assert_gives_up(run)


def test_killed_training_leaves_no_worker(tmp_path):
    with start_training(tmp_path, "--workers", 1) as run:
        assert len(workers_of(run)) == 1
        run.kill()
        # The worker holds the pipe open for as long as it lives.
        assert "Traceback" not in run.communicate(timeout=60)[1]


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
