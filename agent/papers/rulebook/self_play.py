"""Plays games by the rules, with some whim, to make exercises."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from agent.papers.rulebook.book import Book, load_rules
from agent.papers.rulebook.bot import STAFF_PARTS, staff_of
from agent.papers.rulebook.chooser import RuleChooser
from agent.papers.rulebook.exercise import Choice, Exercise
from agent.papers.rulebook.exercise_database import add_exercises, count_exercises
from agent.papers.rulebook.querying import Queries, attach
from agent.papers.rulebook.rule import Rule
from agent.parts.part import Assembly, Part
from agent.parts.planning_bot import PlanningBot
from agent.training.boards import seats_for, varied_board
from agent.training.pool import Pool
from crayonrails.board import Board
from crayonrails.local import play_game
from crayonrails.referee.deck import random_stream

_WHIM = 0.3
_GAMES_A_BOARD = 25
_BOARDS_AT_ONCE = 20
_TABLES = (1, 1, 1, 3)
"""The players on each board in turn. Games with rivals have events too."""


class Drill(NamedTuple):
    """`board` is None for varied generated boards."""

    board: Board | None = None
    seed: int = 0


class _Pupil(Part, frozen=True):
    seam = "chooser"
    queries: Queries
    journal: list[Choice]

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = chooser = RuleChooser(staff_of(assembly), self.queries, _WHIM, assembly.rng)
        chooser.journal = self.journal


def practise(book: Book, drill: Drill, games: int, pool: Pool) -> None:
    """Adds an exercise for each of `games` seats, on deals that the book has not had."""
    rules = load_rules(book.rules)
    first = count_exercises(book.exercises)
    numbers = range(first, first + games)
    jobs = [partial(_play, rules, drill, part) for part in _pieces(numbers, _GAMES_A_BOARD)]
    for batch in _pieces(range(len(jobs)), _BOARDS_AT_ONCE):
        played = pool.run("boards", jobs[batch.start : batch.stop])
        add_exercises(book.exercises, (exercise for exercises in played for exercise in exercises))


def _pieces(numbers: range, size: int) -> Iterator[range]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def _play(rules: Sequence[Rule], drill: Drill, numbers: range) -> list[Exercise]:
    queries = attach(rules)
    players = _TABLES[numbers.start // _GAMES_A_BOARD % len(_TABLES)]
    board = drill.board or varied_board(drill.seed, numbers.start, events=players > 1)
    players = seats_for(board, players)
    exercises = []
    for seats in _pieces(numbers, players):
        pupils = [_Pupil(queries, []) for _ in range(players)]
        seed = random_stream(drill.seed, "exercise", seats.start).getrandbits(64)
        end = play_game(board, [PlanningBot(*STAFF_PARTS, pupil) for pupil in pupils], seed)
        for number, pupil, player in zip(seats, pupils, end.players, strict=False):
            exercises.append(
                Exercise(f"practice {number}", False, end.round if player.goal_met else None, pupil.journal)
            )
    return exercises
