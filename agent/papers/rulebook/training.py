"""Rewrites a rulebook from its exercises, once or in rounds with new practice."""

from collections.abc import Iterator
from typing import NamedTuple

from agent.papers.rulebook.book import Book
from agent.papers.rulebook.exercise_database import read_exercises
from agent.papers.rulebook.q_learning import learn
from agent.papers.rulebook.rule import TAUGHT
from agent.papers.rulebook.rule_database import open_rules
from agent.papers.rulebook.self_play import Drill, practise
from agent.training.pool import Pool
from crayonrails.errors import BadInput

_FIRST_ROUND = 50


class Revision(NamedTuple):
    """Counts of games, and then of rules."""

    games: int
    added: int
    taught: int
    """Those of the added ones that come from overrides."""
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


def train(book: Book, drill: Drill, games: int, pool: Pool) -> Iterator[Revision]:
    """Each round practises by the rules so far, for as many games as all the rounds before it."""
    played = 0
    while played < games:
        batch = min(max(played, _FIRST_ROUND), games - played)
        practise(book, drill, batch, pool)
        played += batch
        yield revise(book)
