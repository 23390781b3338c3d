"""The exercise database: each choice of each game, with all the options that were on offer."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from agent.papers.rulebook.database import Kind, transaction
from agent.papers.rulebook.exercise import NOT_ON_OFFER, Choice, Exercise
from agent.papers.rulebook.levels import LEVELS, MISSION, Offer
from crayonrails.errors import BadInput
from crayonrails.system.files import located

EXERCISES = Kind(
    "an exercise database",
    0x43524558,
    """CREATE TABLE exercises (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, from_log INTEGER NOT NULL, turns INTEGER
    );
    CREATE TABLE choices (
        exercise INTEGER NOT NULL REFERENCES exercises, place INTEGER NOT NULL, level TEXT NOT NULL, time REAL NOT NULL,
        taken INTEGER NOT NULL, actions BLOB NOT NULL, facts BLOB NOT NULL, PRIMARY KEY (exercise, place)
    );""",
)
MOST_CHOICES = 150_000
"""Learning reads the latest exercises up to this many choices, which bounds its memory."""

_FACT_TYPE = np.dtype("<f4")


def add_exercises(path: Path, exercises: Iterable[Exercise]) -> int:
    """Returns how many were new."""
    added = 0
    with transaction(path, EXERCISES, writing=True) as database:
        for key, from_log, turns, choices in exercises:
            stored = database.execute("INSERT OR IGNORE INTO exercises VALUES (NULL, ?, ?, ?)", (key, from_log, turns))
            if stored.rowcount:
                added += 1
                rows = [(stored.lastrowid, place, *_row(choice)) for place, choice in enumerate(choices)]
                database.executemany("INSERT INTO choices VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return added


def count_exercises(path: Path) -> int:
    with transaction(path, EXERCISES) as database:
        return int(database.execute("SELECT count(*) FROM exercises").fetchone()[0])


def read_exercises(path: Path) -> list[Exercise]:
    """The latest first, and those from logs, which cannot be played again, before the others."""
    exercises, room = [], MOST_CHOICES
    with transaction(path, EXERCISES) as database:
        listing = "SELECT number, key, from_log, turns FROM exercises ORDER BY from_log DESC, number DESC"
        for number, key, from_log, turns in database.execute(listing):
            rows = database.execute(
                "SELECT level, time, taken, actions, facts FROM choices WHERE exercise = ? ORDER BY place", (number,)
            ).fetchall()  # An error's traceback would keep a half-read cursor, and so the file's lock.
            with located(f"exercise {number}"):
                choices = [_choice(*row) for row in rows]
                if not isinstance(turns, int | None) or (choices and choices[0].level is not MISSION):
                    raise BadInput("its record is damaged")
            exercises.append(Exercise(key, bool(from_log), turns, choices))
            if (room := room - len(choices)) <= 0:
                break
    return exercises


def _row(choice: Choice) -> tuple[object, ...]:
    actions, facts = choice.offer
    return choice.level.name, choice.time, choice.taken, actions.tobytes(), facts.astype(_FACT_TYPE).tobytes()


def _choice(name: str, time: float, taken: int, actions: bytes, facts: bytes) -> Choice:
    try:
        level = LEVELS[name]
        table = np.frombuffer(facts, _FACT_TYPE).reshape(len(level.amounts) + len(level.flags), len(actions))
        in_range = taken in range(NOT_ON_OFFER, len(actions)) and max(actions) < len(level.actions)
        if in_range and np.isfinite(table.sum() + time):
            return Choice(level, time, Offer(np.frombuffer(actions, np.int8), table), taken)
    except (KeyError, TypeError, ValueError):
        pass
    raise BadInput("a choice is damaged")
