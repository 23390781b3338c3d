"""A run plays exactly the bots that were named: on every worker, to its end, and after resuming."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agent.models.store import FOLDER_VARIABLE
from agent.papers.fuzzy.rules import SHIPPED as FUZZY_RULES
from agent.papers.rulebook.book import STARTER, load_rules, new_book
from agent.papers.rulebook.rule_database import open_rules
from crayonrails import BadInput, load_board
from crayonrails.arena import Arena, named_entrants, schedule
from tests.arena.support import ROOT, SMALL, bot, other_weights, report, run_apart, run_here
from tests.staging import tiny_board

SHORT = ("--rule", "turn_limit=3", "--workers", 0)
READER = """
from pathlib import Path
import helper
from crayonrails import Bot, EndTurn

class Mine(Bot):
    def prepare(self, board):
        Path("model.txt").read_text()
        count = Path("count.txt")
        count.write_text(count.read_text() + "." if count.exists() else ".")

    def act(self, view):
        return EndTurn()
"""


def test_a_journal_of_other_weights_is_refused_wherever_they_are(tmp_path, monkeypatch):
    run = ("--bots", "swift", *SHORT, "--games", 1, "--resume", tmp_path / "journal")
    monkeypatch.setenv(FOLDER_VARIABLE, str(other_weights(tmp_path / "w")))
    report(*run)
    monkeypatch.setenv(FOLDER_VARIABLE, str((tmp_path / "w").rename(tmp_path / "moved")))
    assert "1 played" in run_here(*run).stderr
    done = run_apart("arena", "--map", SMALL, *run, env=os.environ | {FOLDER_VARIABLE: ""})
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "agent/models/value.json; name a new file" in done.stderr


def test_a_journal_is_refused_when_a_file_that_a_profile_names_has_changed(tmp_path):
    shutil.copy(FUZZY_RULES, tmp_path / "my.rules")
    book = new_book(tmp_path / "book", load_rules(STARTER))
    (tmp_path / "a.toml").write_text('chooser = "fuzzy"\n[fuzzy]\nrules = "my.rules"')
    (tmp_path / "b.toml").write_text('chooser = "rulebook"\n[rulebook]\nrules = "book"')
    run = ("--bots", f"{tmp_path / 'a.toml'},{tmp_path / 'b.toml'}", *SHORT, "--games", 1, "--resume", tmp_path / "j")
    report(*run)
    assert "1 played" in run_here(*run).stderr
    with open_rules(book.rules, writing=True) as database:
        database.delete(1)
    with pytest.raises(BadInput, match=r"different \S*rules\.sqlite; name a new file"):
        run_here(*run)
    (tmp_path / "my.rules").write_bytes(FUZZY_RULES.read_bytes() + b"# edited")
    with pytest.raises(BadInput, match=r"different .*my\.rules"):
        run_here(*run)


def test_a_bots_own_modules_and_data_count_but_not_the_files_that_it_writes(tmp_path):
    for name, text in {"mine.py": READER, "helper.py": "", "model.txt": "1"}.items():
        (tmp_path / name).write_text(text)

    def resume(games):
        run = ("--map", "simple", "--bots", "mine.py:Mine", "--games", games, "--rule", "turn_limit=3", "--resume", "j")
        return run_apart("arena", *run, "--workers", 1, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    assert [resume(games).returncode for games in (2, 3)] == [0, 0]
    assert (tmp_path / "count.txt").read_text() == "..."
    for name in ("model.txt", "helper.py", "mine.py"):
        (tmp_path / name).write_text((tmp_path / name).read_text() + "\n# edited")
        done = resume(3)
        assert (done.returncode, name in done.stderr) == (1, True), done.stderr


def test_a_journal_of_another_release_is_refused(tmp_path):
    run = ("--map", "simple", "--bots", bot("Idle"), *SHORT, "--games", 1, "--resume", journal := tmp_path / "j")
    shutil.copytree(ROOT / "crayonrails", tmp_path / "crayonrails")
    (tmp_path / "crayonrails" / "new.py").touch()
    script = "from crayonrails.cli.arena import arena; arena()"
    subprocess.run([sys.executable, "-c", script, *map(str, run)], cwd=tmp_path, check=True)
    with pytest.raises(BadInput, match="different release or code of the package crayonrails"):
        run_here(*run)
    header = json.loads(journal.read_bytes().splitlines()[0])
    journal.write_text(json.dumps({key: header[key] for key in ("arena_journal", "digests")}) + "\n")
    with pytest.raises(BadInput, match="played by an earlier release"):
        run_here(*run)


def test_rules_that_are_edited_during_a_run_stop_it(tmp_path):
    shutil.copy(STARTER, rules := tmp_path / "my.rules")
    (profile := tmp_path / "a.toml").write_text('chooser = "rulebook"\n[rulebook]\nrules = "my.rules"')
    games = Arena(0).as_played(schedule(load_board(SMALL, {"turn_limit": 3}), named_entrants([str(profile)]), 2))
    next(games)
    rules.write_text("")
    with pytest.raises(BadInput, match=r"different \S*my\.rules than the run began with"):
        next(games)


@pytest.mark.parametrize("appear", [True, False])
def test_weights_that_appear_or_go_during_a_run_stop_it(tmp_path, monkeypatch, appear):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path if appear else other_weights(tmp_path)))
    games = Arena(0).as_played(schedule(load_board(SMALL, {"turn_limit": 3}), named_entrants(["swift"]), 2))
    next(games)
    other_weights(tmp_path) if appear else (tmp_path / "value.json").unlink()
    with pytest.raises(BadInput, match=r"different \S*value\.json"):
        next(games)


def test_a_worker_plays_on_with_the_code_that_it_has_loaded(tmp_path):
    (path := tmp_path / "mine.py").write_text("from tests.arena.bots import Idle")
    with Arena(1) as arena:
        games = arena.as_played(schedule(tiny_board(rules={"turn_limit": 3}), named_entrants([f"{path}:Idle"]), 9))
        next(games)
        path.write_text("from tests.arena.bots import Raises as Idle")
        assert [record.players[0].failure for _, record in games] == [None] * 8
