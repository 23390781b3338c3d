"""Writes a board's picture, its file and new decks for it."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile
from crayonrails.errors import BadInput
from crayonrails.rules import resolve_rules
from crayonrails.system.atomic import check_output, make_folder, write_outputs
from crayonrails.system.console import progress
from crayonrails.system.files import located
from maps.deck import generate_cards
from maps.drawing.picture import draw_board, draw_regions
from maps.hauls import measure_hauls
from maps.regions import Division
from maps.serialize import board_text, deck_text

_Job = tuple[Path, Callable[[], str]]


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
    """Returns the paths written. If any file cannot be written, none is."""
    jobs: list[_Job] = []
    if decks:
        hauls = measure_hauls(board)

        def deck(seed: int) -> str:
            return deck_text(generate_cards(board, seed, deck_size, hauls))

        jobs += [(decks / f"{seed}.json", partial(deck, seed)) for seed in deck_seeds]
    if svg:
        jobs.append((svg, partial(draw_regions, board, division) if division else partial(draw_board, board)))
    if out:
        jobs.append((out, partial(board_text, _with_overrides(board))))
    paths = [path for path, _ in jobs]
    _check_free(paths, overwrite)
    with progress("files", len(jobs)) as advance:
        write_outputs(_texts(jobs, advance), overwrite=overwrite)
    return paths


def _texts(jobs: Sequence[_Job], advance: Callable[[], None]) -> Iterator[tuple[Path, str]]:
    """Makes one text at a time, since ten thousand decks should not be held in memory."""
    for path, make_text in jobs:
        text = make_text()
        make_folder(path.parent)
        yield path, text
        advance()


def _check_free(paths: Sequence[Path], overwrite: bool) -> None:
    seen = set()
    for path in paths:
        with located(path):
            if (place := os.path.realpath(path)) in seen:  # `Path.resolve` raises for a loop of links.
                raise BadInput("the file is named for two outputs")
            seen.add(place)
        if path.exists():
            check_output(path, overwrite)


def _with_overrides(board: Board) -> BoardFile:
    """The board's file, including the rule overrides that it was loaded with."""
    file = board.file
    if board.rules == resolve_rules(len(board.majors), file.rules, {}):
        return file
    return msgspec.structs.replace(file, rules=msgspec.json.decode(msgspec.json.encode(board.rules)))
