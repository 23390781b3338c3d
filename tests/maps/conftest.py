import json

import pytest

from crayonrails import load_board
from tests.arena.support import run_apart
from tests.staging import shared_file


@pytest.fixture(scope="session")
def north_america():
    return load_board("north-america")


@pytest.fixture(scope="session")
def peer_board_path():
    return shared_file("peer/board.json")


@pytest.fixture
def document():
    """A small valid board, as JSON values for a test to change."""
    card = [
        {"good": "Fish", "city": "Łódź", "payout": 9},
        {"good": "Iron Ore", "city": "Port Royal", "payout": 12},
        {"good": "Fish", "city": "Capital", "payout": 7},
    ]
    return {
        "format": 1,
        "name": "tiny",
        "terrain": ["..........", "......^...", "......A...", "......^...", ".........."],
        "cities": [
            {"name": "Capital", "at": [1, 2], "size": "major"},
            {"name": "Łódź", "at": [9, 2], "size": "medium", "goods": ["Iron Ore"]},
            {"name": "Port Royal", "at": [4, 2], "size": "small", "goods": ["Fish"]},
        ],
        "chips": {"Fish": 3, "Iron Ore": 3},
        "crossings": [{"name": "Brook", "kind": "river", "cost": 2, "edges": [[[2, 0], [3, 0]]]}],
        "cards": [[dict(demand) for demand in card] for _ in range(3)],
        "events": [{"kind": "flood", "name": "High water", "river": "Brook"}],
    }


@pytest.fixture
def save(tmp_path):
    def save(document, name="board.json"):
        path = tmp_path / name
        path.write_text(json.dumps(document, ensure_ascii=False, indent=1), "utf-8", "backslashreplace")
        return path

    return save


@pytest.fixture
def run_map(tmp_path):
    """Runs `crayonrails map` in the test's own folder."""
    return lambda *arguments: run_apart("map", *arguments, cwd=tmp_path)
