"""Opens a SQLite file of a known kind, for one transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from crayonrails.errors import BadInput
from crayonrails.system.files import located

FORMAT = 1
_WAIT_SECONDS = 3.0


class DatabaseKind(NamedTuple):
    name: str
    application_id: int
    schema: str


@contextmanager
def in_memory(kind: DatabaseKind) -> Iterator[sqlite3.Connection]:
    """Opens an empty database, whose `serialize` gives the bytes of a new file."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        marks = f"PRAGMA application_id = {kind.application_id}; PRAGMA user_version = {FORMAT};"
        database.executescript(f"{marks} {kind.schema}")
        yield database


@contextmanager
def transaction(path: Path, kind: DatabaseKind, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """An error inside the block leaves the file as it was."""
    if not path.is_file():
        raise BadInput(f"{path}: there is no such file; `crayonrails rulebook new` makes a rulebook")
    with _connection(path) as database, database:
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        if database.execute("PRAGMA application_id").fetchone()[0] != kind.application_id:
            raise BadInput(f"the file is not {kind.name}")
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
            raise BadInput(f"format {version} is unknown; this release reads {FORMAT}")
        yield database


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    """The connection is never read-only, since a reader may have to roll back what a killed writer left."""
    with located(path):
        try:
            with closing(sqlite3.connect(path.absolute(), timeout=_WAIT_SECONDS, isolation_level=None)) as database:
                yield database
        except sqlite3.Error as error:
            raise BadInput(str(error)) from None
