"""Writes a board's picture, its file and new decks for it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import msgspec

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.rules import resolve_rules
from crayonrails.showing.regions import Division
from crayonrails.system.console import progress
from crayonrails.system.files import check_creatable, create_file, located
from maps.deck import generate_cards
from maps.distances import Hauls, measure_hauls
from maps.drawing.picture import draw_board
from maps.drawing.tints import draw_regions
from maps.writing import board_text, deck_text


def export(
    board: Board,
    *,
    svg: Path | None,
    out: Path | None,
    decks: Path | None,
    deck_seeds: Sequence[int],
    deck_size: int | None,
    overwrite: bool,
    division: Division | None = None,
) -> list[Path]:
    """Returns the files written. If one is in the way, none is written."""
    jobs: list[tuple[Path, Callable[[], str]]] = []
    if decks:
        hauls = measure_hauls(board)
        jobs += [(decks / f"{seed}.json", partial(_deck, board, seed, deck_size, hauls)) for seed in deck_seeds]
    if svg:
        jobs.append((svg, partial(draw_regions, board, division) if division else partial(draw_board, board)))
    if out:
        jobs.append((out, partial(board_text, _under_its_rules(board))))
    paths = [path for path, _ in jobs]
    _check_free(paths, overwrite)
    with progress("files", len(jobs)) as advance:
        for path, make_text in jobs:
            text = make_text()
            with located(path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
            with create_file(path, overwrite=overwrite) as file, located(path):
                file.write(text)
            advance()
    return paths


def _check_free(paths: Sequence[Path], overwrite: bool) -> None:
    seen = set()
    for path in paths:
        with located(path):
            if (place := path.resolve()) in seen:
                raise BadInput("the file is named for two outputs")
            seen.add(place)
        if path.exists():
            check_creatable(path, overwrite)


def _deck(board: Board, seed: int, size: int | None, hauls: Hauls) -> str:
    return deck_text(generate_cards(board, seed, size, hauls))


def _under_its_rules(board: Board) -> BoardFile:
    """The board's file, with the overrides that it was loaded under made its own."""
    file = board.file
    if board.rules == resolve_rules(len(board.majors), file.rules, {}):
        return file
    return msgspec.structs.replace(file, rules=msgspec.json.decode(msgspec.json.encode(board.rules)))
