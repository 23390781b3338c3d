"""Runs the `arena` command on a small board."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec
from click.testing import CliRunner

from agent.models.store import SHIPPED
from crayonrails import load_board
from crayonrails.cli.arena import arena

ROOT = Path(__file__).resolve().parents[2]
SMALL = "generated:1:24x24"
COMMAND = [sys.executable, "-X", "utf8", str(ROOT / "run_agent.py")]


def bot(name):
    return f"{Path(__file__).with_name('bots.py')}:{name}"


def run_here(*arguments):
    return CliRunner().invoke(arena, ["--map", SMALL, *map(str, arguments)], catch_exceptions=False)


def report(*arguments):
    return json.loads(run_here(*arguments, "--json").stdout)


def run_apart(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def write_decks(folder, names):
    folder.mkdir()
    cards = load_board(SMALL).file.cards
    for shift, name in enumerate(names):
        (folder / name).write_bytes(msgspec.json.encode(cards[shift:] + cards[:shift]))
    return cards


def other_weights(folder):
    """A folder with values by which `swift` plays other games: the shipped ones, with their features in reverse."""
    folder.mkdir(exist_ok=True)
    for name in ("value.json", "broad-value.json"):
        weights = json.loads((SHIPPED / name).read_bytes())
        (folder / name).write_text(json.dumps(weights | {"features": weights["features"][::-1]}))
    return folder


def untimed(value):
    """A report without its CPU times, which alone differ between runs."""
    if isinstance(value, dict):
        return {key: untimed(part) for key, part in value.items() if not key.startswith("think_seconds")}
    return [untimed(part) for part in value] if isinstance(value, list) else value
