"""Each release must go on opening these samples. Add a file for a new format, and never edit one."""

from math import tanh
from pathlib import Path

import numpy as np
import pytest

from agent.core.features import FEATURES
from agent.core.value import ValueNetwork, ValueWeights
from agent.models.store import FOLDER_VARIABLE, load_weights
from agent.papers.classic.chooser import Phases
from agent.routing.selector import TreeNode
from crayonrails import load_board
from crayonrails.arena import load_decks
from crayonrails.bot import find_bot

HERE = Path(__file__).parent


def test_a_board_and_a_deck_of_format_1():
    board = load_board(HERE / "board-1.json")
    assert (board.name, len(board.cities), len(board.majors), len(board.file.cards)) == (
        "generated:1:24x24",
        12,
        4,
        147,
    )
    assert board.file.events
    assert len(load_decks(HERE / "decks-1", board)) == 1


def test_a_profile():
    router, *_, chooser = find_bot("profile-1.toml", HERE).cls.parts
    assert (router.weights.rent, chooser.constants) == (-1, {"kept_tours": 12})


def test_weights_of_format_1(monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(HERE / "weights-1"))
    assert load_weights("phases", Phases).late.new_track == 3.442
    assert load_weights("selector", TreeNode).threshold == 12

    row = np.array([[{"short": 100, "speed": 15, "cash": 40}.get(name, 7) for name in FEATURES]], float)
    expected = 2 * tanh(1) - 3 * tanh(1.2 - 0.4 + 0.2) + 4 + 12.5
    assert ValueNetwork(load_weights("value", ValueWeights)).turns_left(row) == pytest.approx([expected])
