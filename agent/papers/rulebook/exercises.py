"""The exercise database. An exercise is one seat's game: each choice in it, with all the options that were offered."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agent.papers.rulebook.database import DatabaseKind, transaction
from agent.papers.rulebook.levels import LEVELS, MISSION, Level, OptionTable
from crayonrails.errors import BadInput
from crayonrails.system.files import located

NOT_OFFERED = -1


class RecordedChoice(NamedTuple):
    level: Level
    time: float
    """The player's turns since the game began."""
    offer: OptionTable
    taken: int
    """The option's index, or `NOT_OFFERED` if the player of a log did something that the level did not offer."""


class Exercise(NamedTuple):
    key: str
    """Identifies the game and the seat, so that no exercise is stored twice."""
    from_log: bool
    turns: int | None
    """The turn in which the seat met the goal, or None if the game ended first."""
    choices: list[RecordedChoice]
    """The choices in order of play. A choice of a lower level belongs to the mission before it."""


EXERCISES = DatabaseKind(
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
MAX_CHOICES = 150_000
"""Learning reads at most this many choices, which bounds its memory."""

_FACT_TYPE = np.dtype("<f4")


def add_exercises(path: Path, exercises: Iterable[Exercise]) -> int:
    """Returns the number of exercises that were new."""
    added = 0
    with transaction(path, EXERCISES, writing=True) as database:
        for key, from_log, turns, choices in exercises:
            stored = database.execute("INSERT OR IGNORE INTO exercises VALUES (NULL, ?, ?, ?)", (key, from_log, turns))
            if stored.rowcount:
                added += 1
                rows = [(stored.lastrowid, index, *_to_row(choice)) for index, choice in enumerate(choices)]
                database.executemany("INSERT INTO choices VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    return added


def count_exercises(path: Path) -> int:
    with transaction(path, EXERCISES) as database:
        return int(database.execute("SELECT count(*) FROM exercises").fetchone()[0])


def read_exercises(path: Path) -> list[Exercise]:
    """Returns the newest first, but those from logs before all others, since they cannot be played again."""
    exercises, remaining = [], MAX_CHOICES
    with transaction(path, EXERCISES) as database:
        listing = "SELECT number, key, from_log, turns FROM exercises ORDER BY from_log DESC, number DESC"
        for number, key, from_log, turns in database.execute(listing):
            rows = database.execute(
                "SELECT level, time, taken, actions, facts FROM choices WHERE exercise = ? ORDER BY place", (number,)
            ).fetchall()  # An error's traceback would keep a half-read cursor, and so the file's lock.
            with located(f"exercise {number}"):
                choices = [_from_row(*row) for row in rows]
                if not isinstance(turns, int | None) or (choices and choices[0].level is not MISSION):
                    raise BadInput("its record is damaged")
            exercises.append(Exercise(key, bool(from_log), turns, choices))
            if (remaining := remaining - len(choices)) <= 0:
                break
    return exercises


def _to_row(choice: RecordedChoice) -> tuple[object, ...]:
    actions, facts = choice.offer
    return choice.level.name, choice.time, choice.taken, actions.tobytes(), facts.astype(_FACT_TYPE).tobytes()


def _from_row(name: str, time: float, taken: int, actions: bytes, facts: bytes) -> RecordedChoice:
    try:
        level = LEVELS[name]
        table = np.frombuffer(facts, _FACT_TYPE).reshape(len(level.numbers) + len(level.flags), len(actions))
        in_range = taken in range(NOT_OFFERED, len(actions)) and max(actions) < len(level.actions)
        if in_range and np.isfinite(table.sum() + time):
            return RecordedChoice(level, time, OptionTable(np.frombuffer(actions, np.int8), table), taken)
    except (KeyError, TypeError, ValueError):
        pass
    raise BadInput("a choice is damaged")
