"""Adds the games of logs to a rulebook's exercises."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent.papers.rulebook.book import Book, load_rules
from agent.papers.rulebook.exercise import Exercise
from agent.papers.rulebook.exercise_database import add_exercises
from agent.papers.rulebook.querying import attach
from agent.papers.rulebook.watching import overrides, watch
from agent.tours.warmup import load_kernels
from crayonrails.errors import BadInput
from crayonrails.log import Log, read_log
from crayonrails.names import fold
from crayonrails.system.console import progress
from crayonrails.system.files import located

_PERSON = "human"
"""What a log gives as the bot of a seat that was played in the browser."""


class Watched(NamedTuple):
    games: int
    new_games: int
    choices: int
    overrides: int


def add_logs(book: Book, paths: Sequence[Path], players: Sequence[str]) -> Watched:
    """Each path is a log or a folder of them. One bad log keeps all out. With no `players`, the people are watched."""
    queries = attach(load_rules(book.rules))
    files = [file for path in paths for file in _log_files(path)]
    exercises: list[Exercise] = []
    seated: dict[str, str] = {}
    load_kernels()
    with progress("logs", len(files)) as advance:
        for file in files:
            log = read_log(file)
            seated |= {fold(seat.name): seat.name for seat in log.header.seats}
            with located(file):
                exercises += [watch(log, seat, queries) for seat in _seats(log, players)]
            advance()
    names = ", ".join(list(seated.values())[:12])
    if missing := [player for player in players if fold(player) not in seated]:
        raise BadInput(f"no log has a player named {missing[0]!r}; they have {names}")
    if not exercises:
        raise BadInput(f"only bots play in these logs; to learn from one, name it with --player: {names}")
    return Watched(
        len(exercises),
        add_exercises(book.exercises, exercises),
        sum(len(exercise.choices) for exercise in exercises),
        sum(int(overrides(exercise, queries)) for exercise in exercises),
    )


def _log_files(path: Path) -> list[Path]:
    with located(path):
        files = sorted(each for each in path.iterdir() if each.suffix.lower() == ".jsonl") if path.is_dir() else [path]
        if not files:
            raise BadInput("the folder holds no .jsonl log")
    return files


def _seats(log: Log, players: Sequence[str]) -> list[int]:
    wanted = set(map(fold, players))
    return [
        index
        for index, seat in enumerate(log.header.seats)
        if (fold(seat.name) in wanted if players else fold(seat.bot) == _PERSON)
    ]
