"""A file's name may hold any byte. What the commands print or write about it is plain text."""

import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from crayonrails.system.console import printable_line
from tests.staging import run_command

ODD = "caf\udce9\x1b[31m"
SHOWN = r"caf\xe9\x1b[31m"
LOG = Path(__file__).parents[1] / "logs" / "format-1.jsonl"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a line in which @ stands for the odd name, in a folder of that name."""
    try:
        (tmp_path / ODD).mkdir()
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only UTF-8 names")
    monkeypatch.chdir(tmp_path / ODD)
    shutil.copy(LOG, f"{ODD}.jsonl")
    Path(f"{ODD}.bad").write_text("{ x")
    return lambda line: run_command(capsys, *line.replace("@", ODD).split())


def test_a_name_keeps_its_letters_and_stays_on_one_line():
    assert printable_line(f"Besançon\n{ODD}\ud800") == rf"Besançon\n{SHOWN}\ud800"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("map simple --out @.json --svg @.svg --decks @ --count 1", 0),
        ("map @.bad --check", 1),
        ("replay @.jsonl --html @.html", 0),
        ("replay @.bad", 1),
        ("fuzzy copy @.rules", 0),
        ("fuzzy check @.bad", 1),
        ("rulebook new @", 0),
        ("weights remove-user ann --store @", 1),
        ("rules --map @.json", 1),
    ],
)
def test_a_command_shows_the_name_with_escapes(run, line, status):
    found, out, err = run(line)
    assert (found, SHOWN in out + err) == (status, True)
    assert (out + err).replace("\n", "").isprintable()


def test_a_profile_plays_under_its_name_with_escapes(run):
    Path(f"{ODD}.toml").touch()
    _, out, _ = run("match --map simple --bots @.toml --rule turn_limit=1 --log @.log --json")
    assert msgspec.json.decode(out)["players"][0]["name"] == SHOWN
    assert SHOWN in run("replay @.log")[1]


def test_json_holds_the_name_with_escapes(run):
    _, out, _ = run("map simple --out @.json --json")
    assert msgspec.json.decode(out)["written"] == [f"{SHOWN}.json"]


def test_a_log_record_holds_the_name_with_escapes():
    program = "import logging, crayonrails.system.console as c; c.start_logging(); logging.warning('%s', {!a})"
    done = subprocess.run([sys.executable, "-c", program.format(ODD)], capture_output=True, text=True, check=True)
    assert done.stderr == f"{SHOWN}\n"
