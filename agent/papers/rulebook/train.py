"""Plays exercises by self-play, and rewrites a rulebook's rules from them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

from agent.papers.rulebook.book import Book, load_rules
from agent.papers.rulebook.bot import BASE_PARTS, planner_of
from agent.papers.rulebook.chooser import RuleChooser
from agent.papers.rulebook.exercises import Exercise, add_exercises, count_exercises, read_exercises
from agent.papers.rulebook.q_function import QFunctions, q_functions_of
from agent.papers.rulebook.q_learning import learn
from agent.papers.rulebook.rule import TAUGHT, Rule
from agent.papers.rulebook.rule_database import open_rules
from agent.parts.part import Assembly, Part
from agent.training.boards import seats_for, varied_board
from agent.training.self_play import SelfPlayRunner, batches, play_table
from crayonrails.board import Board
from crayonrails.errors import BadInput
from crayonrails.referee.deck import random_stream

_TEMPERATURE = 0.3
_FIRST_ROUND = 50
_GAMES_PER_BOARD = 25
_GAMES_PER_SAVE = 20 * _GAMES_PER_BOARD
_TABLE_SIZES = (1, 1, 1, 3)
"""The number of players on each board in turn. Games with rivals also have events."""


class Revision(NamedTuple):
    """The number of games learned from, and how many rules that changed."""

    games: int
    added: int
    taught: int
    """How many of the added rules come from overrides."""
    changed: int
    deleted: int


def revise(book: Book) -> Revision:
    exercises = read_exercises(book.exercises)
    if not exercises:
        raise BadInput(f"{book.folder}: there are no exercises to learn from; run `rulebook exercise`, or name logs")
    with open_rules(book.rules, writing=True) as database:
        before = {rule.number: rule for rule in database.rules()}
        after = database.rewrite(learn(list(before.values()), exercises))
    new = [rule for rule in after if rule.number not in before]
    changed = sum(rule.number in before and rule.value != before[rule.number].value for rule in after)
    taught = sum(rule.origin == TAUGHT for rule in new)
    return Revision(len(exercises), len(new), taught, changed, len(before) + len(new) - len(after))


def train(
    book: Book, games: int, runner: SelfPlayRunner, board: Board | None = None, seed: int = 0
) -> Iterator[Revision]:
    """Alternates between playing and learning. Each round has as many games as all the rounds before it."""
    played = 0
    while played < games:
        count = min(max(played, _FIRST_ROUND), games - played)
        play_exercises(book, count, runner, board, seed)
        played += count
        yield revise(book)


def play_exercises(book: Book, games: int, runner: SelfPlayRunner, board: Board | None, seed: int) -> None:
    """Adds `games` exercises, one for each seat, on new deals. Without a `board`, it plays varied generated ones."""
    rules, first = load_rules(book.rules), count_exercises(book.exercises)
    for numbers in batches(range(first, first + games), _GAMES_PER_SAVE):
        jobs = [partial(_play, rules, board, seed, batch) for batch in batches(numbers, _GAMES_PER_BOARD)]
        add_exercises(book.exercises, [exercise for played in runner.run("boards", jobs) for exercise in played])


class _Recording(Part, frozen=True):
    seam = "chooser"
    q_functions: QFunctions

    def fit(self, assembly: Assembly) -> None:
        assembly.chooser = chooser = RuleChooser(planner_of(assembly), self.q_functions, _TEMPERATURE, assembly.rng)
        chooser.history = []


def _play(rules: Sequence[Rule], board: Board | None, seed: int, numbers: range) -> list[Exercise]:
    parts = (*BASE_PARTS, _Recording(q_functions_of(rules)))
    players = _TABLE_SIZES[numbers.start // _GAMES_PER_BOARD % len(_TABLE_SIZES)]
    board = board or varied_board(seed, numbers.start, events=players > 1)
    exercises = []
    for seats in batches(numbers, seats_for(board, players)):
        deal = random_stream(seed, "exercise", seats.start).getrandbits(64)
        for number, episode in zip(seats, play_table(board, players, deal, lambda _: parts), strict=False):
            choices = cast(RuleChooser, episode.chooser).history or []
            turns = episode.turns if episode.goal_met else None
            exercises.append(Exercise(f"practice {number}", False, turns, choices))
    return exercises
