import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from crayonrails import BadInput
from crayonrails.bot import find_bot
from crayonrails.system.extras import MissingExtra, needs_extra
from tests.arena.support import ROOT, SMALL, run_apart

TEN_LINES = (ROOT / "examples" / "opportunist.py").read_text("utf-8")
SHORT_RUN = ("arena", "--map", SMALL, "--games", 1, "--rule", "turn_limit=10", "--json")


def assert_played(done, name):
    found = json.loads(done.stdout)
    assert [(row["name"], row["refused_actions"], row["forfeits"]) for row in found["bots"]] == [(name, 0, 0)]
    assert found["results"][0]["turns"] == 10


def test_a_bot_plays_from_a_file_even_one_named_like_a_package(tmp_path):
    (tmp_path / "maps.py").write_text(TEN_LINES)
    assert_played(run_apart(*SHORT_RUN, "--bots", "maps.py:Opportunist", cwd=tmp_path), "Opportunist")


def test_a_bot_plays_from_its_own_package(tmp_path):
    (tmp_path / "my_bot.py").write_text(TEN_LINES)
    (info := tmp_path / "my_bot-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-bot\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[crayonrails.bots]\nmine = my_bot:Opportunist\n")
    assert_played(run_apart(*SHORT_RUN, "--bots", "mine", env=os.environ | {"PYTHONPATH": str(tmp_path)}), "mine")


def test_a_windows_path_splits_at_the_last_colon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "my bot.py" if sys.platform == "win32" else Path(r"C:\my bots\bot.py")
    path.write_text(TEN_LINES)
    assert find_bot(f"{path}:Opportunist").cls.__name__ == "Opportunist"


def test_an_error_on_import_shows_its_own_traceback(tmp_path, capsys):
    (tmp_path / "broken.py").write_text("\nopen('no weights here')\n")
    with pytest.raises(BadInput, match="raised FileNotFoundError"):
        find_bot(f"{tmp_path / 'broken.py'}:Mine")
    shown = capsys.readouterr().err
    assert 'broken.py", line 2' in shown
    assert shown.count('File "') == 1


def test_a_mistyped_class_suggests_the_nearest():
    with pytest.raises(BadInput, match="did you mean 'Hauler'"):
        find_bot(f"{ROOT / 'examples' / 'hauler.py'}:Haler")


def test_a_missing_extra_gives_the_install_command():
    with (
        pytest.raises(MissingExtra, match=r'absent_library is not installed.*pip install "\.\[env\]"'),
        needs_extra("env"),
    ):
        import absent_library  # noqa: F401


def test_the_kit_loads_no_numerical_library():
    script = "import sys; from crayonrails import *; assert not sys.modules.keys() & {'numpy', 'scipy'}"
    subprocess.run([sys.executable, "-c", script], check=True)
