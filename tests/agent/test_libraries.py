"""What the agent assumes of GTPyhop and numba. Both keep state for the whole process, so each case has its own."""

import os
import subprocess
import sys

import pytest

from agent.bots.stock import Swift
from crayonrails import load_board
from crayonrails.local import play_game

OTHER_DOMAIN = """
import gtpyhop
gtpyhop.Domain("another author's")
def wave(state):
    state.waved = True
    return state
gtpyhop.declare_actions(wave)
"""
OURS = "from agent.bots.stock import Swift\n"
BOTH_PLAN = """
from crayonrails.local import play_game
from crayonrails import load_board
assert play_game(load_board("simple"), [Swift()], 1).players[0].goal_met
assert gtpyhop.find_plan(gtpyhop.State("start", waved=False), [("wave",)]) == [("wave",)]
assert not gtpyhop.get_recursive_planning()
"""
KERNEL = """
from crayonrails.graph.jit import kernel
@kernel
def double(number):
    return 2 * number
print(double(21), sum(double.stats.cache_hits.values()))
"""
FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""


def run(folder, script, **variables):
    path = folder / "script.py"
    if not path.exists():
        path.write_text(script)
    done = subprocess.run([sys.executable, path], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("imports", [OURS + OTHER_DOMAIN, OTHER_DOMAIN + OURS], ids=["ours first", "theirs first"])
def test_another_bot_may_use_gtpyhop_in_the_same_process(tmp_path, imports):
    run(tmp_path, imports + BOTH_PLAN)


def test_the_longest_turn_fits_in_the_recursion():
    trains = [{"name": "Express", "loads": 10, "speed": 100}]
    assert play_game(load_board("generated:1:30x30", {"trains": trains}), [Swift()], 1).players[0].goal_met


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_cache_that_was_cut_short_is_made_anew(tmp_path, ending):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert run(tmp_path, KERNEL, **cache) == ["42", "0"]
    (damaged,) = tmp_path.rglob(f"*.{ending}")
    damaged.write_bytes(damaged.read_bytes()[:40])
    assert run(tmp_path, KERNEL, **cache) == ["42", "0"]
    assert run(tmp_path, KERNEL, **cache) == ["42", "1"]


def test_a_kernel_is_compiled_again_when_a_file_beside_it_changes(tmp_path):
    script = KERNEL.replace("@kernel", "from factors import FACTOR\n@kernel").replace("2 * number", "FACTOR * number")
    for factor, expected in ((2, ["42", "0"]), (2, ["42", "1"]), (10, ["210", "0"])):
        (tmp_path / "factors.py").write_text(f"FACTOR = {factor}")
        assert run(tmp_path, script, NUMBA_CACHE_DIR=str(tmp_path)) == expected


def test_a_kernel_runs_though_its_cache_cannot_be_written(tmp_path):
    pytest.importorskip("resource")
    assert run(tmp_path, FULL_DISK + KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == ["42", "0"]
    assert not list(tmp_path.rglob("*.nbc"))
