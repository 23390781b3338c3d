"""Finds boards and decks by name or by path."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile, DeckCard
from crayonrails.errors import BadInput, ValidationErrors
from crayonrails.loader.parse import as_board_file, as_deck, read_document
from crayonrails.plugins import PluginGroup
from crayonrails.system.files import located, user_path

DEFAULT_BOARD = "north-america"

BOARDS = PluginGroup[Callable[[str], BoardFile]]("board")


def load_board(name_or_path: str | Path = DEFAULT_BOARD, overrides: Mapping[str, Any] | None = None) -> Board:
    """An installed board such as `simple` or `generated:7`, or a board file, with `overrides` on its rules."""
    path = board_path(name_or_path)
    if path is None:
        return installed_board(str(name_or_path).strip(), overrides)
    document = read_document(path)
    with located(path):
        file = as_board_file(document)
        del document  # On a large board it takes as much memory as the indexes.
        return Board(file, overrides)


def board_path(name_or_path: str | Path) -> Path | None:
    """The path of a board file, or None if the text is meant as an installed board's name."""
    path = user_path(name_or_path)
    installed = isinstance(name_or_path, str) and name_or_path.partition(":")[0] in BOARDS.names
    with located(path):
        is_file = not installed and bool(path.suffix or len(path.parts) > 1 or path.is_file())
    return path if is_file else None


def installed_board(name: str, overrides: Mapping[str, Any] | None = None) -> Board:
    """No path is opened, so `name` may come from the network. The entry point gets the text after the first colon."""
    family, _, argument = name.partition(":")
    return Board(BOARDS.load(family)(argument.strip()), overrides)


def load_deck(path: Path, board: Board) -> tuple[DeckCard, ...]:
    """The cards of a deck file, in drawing order."""
    document = read_document(path)
    with located(path):
        try:
            return board.checked_deck(as_deck(document))
        except ValidationErrors as error:
            raise BadInput(error.args[0]) from None


def deck_files(folder: Path) -> list[Path]:
    """The deck files of a folder, with 2.json before 10.json."""
    with located(folder):
        paths = [p for p in folder.iterdir() if p.suffix.lower() == ".json" and not p.name.startswith(".")]
        if not paths:
            raise BadInput("the folder holds no .json deck file")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name))
