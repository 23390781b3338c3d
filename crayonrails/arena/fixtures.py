"""Who plays whom, in which seats and on which deal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, count, islice, repeat
from math import ceil
from pathlib import Path
from typing import NamedTuple

from crayonrails.arena.entrants import Entrant
from crayonrails.board import Board
from crayonrails.boardfile import DeckCard
from crayonrails.errors import BadInput
from crayonrails.loader.load import deck_files, load_deck
from crayonrails.names import numbered
from crayonrails.referee.deck import random_stream
from crayonrails.referee.game import cards_in_play, check_setup
from crayonrails.rules import MAX_PLAYERS
from crayonrails.system.console import printable_line
from crayonrails.system.digests import digest
from crayonrails.system.files import located

_MIN_DEFAULT_GAMES = 100
_MIN_DEFAULT_DEALS = 12

Decks = Mapping[str, tuple[DeckCard, ...]]


class Fixture(NamedTuple):
    """Everything that decides one game."""

    game: int
    board: Board
    seats: tuple[Entrant, ...]
    seed: int
    deck: str | None = None
    stacked: tuple[DeckCard, ...] | None = None

    @property
    def deal(self) -> str:
        """An id that is equal for games with the same cards on the same board, whatever the bots and rules."""
        return digest([_board_digest(self.board), self.stacked or str(self.seed)])[:16]


@lru_cache(maxsize=16)
def _board_digest(board: Board) -> str:
    return digest(board.file)


def load_decks(folder: Path, board: Board) -> Decks:
    """Returns the folder's decks by their file names, made printable."""
    paths = deck_files(folder)
    names = numbered(printable_line(path.name) for path in paths)
    return {name: load_deck(path, board) for name, path in zip(names, paths, strict=True)}


def schedule(
    board: Board,
    entrants: Sequence[Entrant],
    games: int | None = None,
    seed: int = 0,
    *,
    decks: Decks | None = None,
    seats: int | None = None,
    gauntlet: bool = False,
) -> list[Fixture]:
    """A round robin at tables of `seats`, or with `gauntlet` only the tables of the first entrant.

    Each table plays a shuffle once in every rotation of its seats, or each of `decks` once. `games` cuts the list
    short, so a longer schedule begins with the shorter one.
    """
    if seats is None:
        seats = 2 if gauntlet else len(entrants)
    tables = _tables(entrants, seats, gauntlet)
    if decks is None:
        check_setup(board, seats, cards_in_play(board))
        games_a_deal = len(tables) * seats
        games = (
            games_a_deal * max(_MIN_DEFAULT_DEALS, ceil(_MIN_DEFAULT_GAMES / games_a_deal)) if games is None else games
        )
    for name, cards in (decks or {}).items():
        with located(name):
            check_setup(board, seats, cards_in_play(board, cards))

    def fixtures() -> Iterator[Fixture]:
        numbers = count(1)
        for deal, (deck, stacked) in enumerate(repeat((None, None)) if decks is None else decks.items()):
            # Hashed, so that runs with neighbouring seeds share no deal.
            deal_seed = random_stream(seed, "deal", deal).getrandbits(48)
            for table in tables:
                for shift in range(seats) if decks is None else [deal % seats]:
                    yield Fixture(next(numbers), board, table[shift:] + table[:shift], deal_seed, deck, stacked)

    return list(islice(fixtures(), games))


def _tables(entrants: Sequence[Entrant], seats: int, gauntlet: bool) -> list[tuple[Entrant, ...]]:
    if not entrants:
        raise BadInput("name at least one bot")
    if len({entrant.name for entrant in entrants}) < len(entrants):
        raise BadInput("each entrant needs a name of its own")
    if seats > len(entrants):
        raise BadInput(f"{seats} seats need {seats} bots, not {len(entrants)}; a name may be repeated")
    if seats > MAX_PLAYERS:
        raise BadInput(f"a table has at most {MAX_PLAYERS} seats, not {seats}; pass --seats for a round robin")
    if gauntlet and seats > 1:
        return [(entrants[0], *rivals) for rivals in combinations(entrants[1:], seats - 1)]
    return list(combinations(entrants, seats))
