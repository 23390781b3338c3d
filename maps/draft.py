"""Completes a user's board file that lacks demand cards or event cards."""

from collections.abc import Mapping
from random import Random
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.loader.parse import as_board_file
from crayonrails.names import fold
from maps.areas import sea_coast
from maps.deck import generate_cards
from maps.events import event_cards, event_sites

_CARDS_PER_CITY = 2.45
_MIN_CARDS = 60


def draft_board(document: object, overrides: Mapping[str, Any], *, keep_cards: bool) -> Board:
    """Raises `ValidationErrors`, whose messages do not name the file."""
    if isinstance(document, dict) and not keep_cards:
        document = {key: value for key, value in document.items() if fold(key) != "cards"}
    return Board(as_board_file(document), overrides, needs_cards=False)


def with_new_cards(board: Board, seed: int, count: int | None) -> Board:
    usual = max(round(_CARDS_PER_CITY * len(board.cities)), _MIN_CARDS)
    cards = generate_cards(board, seed, usual if count is None else count)
    return Board(replace(board.file, cards=cards), to_builtins(board.rules))


def with_new_events(board: Board, seed: int) -> Board:
    file = board.file
    coast = sea_coast(board.terrain.keys(), max(map(len, file.terrain)), len(file.terrain))
    sites = event_sites(board.terrain, coast, file.cities, file.crossings, Random(f"events {seed}"))
    return Board(replace(file, events=event_cards(sites, coast)), to_builtins(board.rules))
