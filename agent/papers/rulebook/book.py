"""A rulebook: a folder with a rule database and an exercise database."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent.papers.rulebook.database import in_memory
from agent.papers.rulebook.exercises import EXERCISES
from agent.papers.rulebook.rule import Rule, read_rules
from agent.papers.rulebook.rule_database import RULES, RuleDatabase, open_rules
from crayonrails.errors import BadInput
from crayonrails.system.atomic import make_folder, write_outputs
from crayonrails.system.files import located

SHIPPED = Path(__file__).with_name("learned.rules")
STARTER = Path(__file__).with_name("starter.rules")


class Book(NamedTuple):
    folder: Path

    @property
    def rules(self) -> Path:
        return self.folder / "rules.sqlite"

    @property
    def exercises(self) -> Path:
        return self.folder / "exercises.sqlite"


def new_book(folder: Path, rules: Sequence[Rule]) -> Book:
    book = Book(folder)
    with located(folder):
        if book.rules.exists() or book.exercises.exists():
            raise BadInput("the folder already holds a rulebook; choose another")
    with in_memory(EXERCISES) as exercises, in_memory(RULES) as database:
        RuleDatabase(database).rewrite(rules)
        make_folder(folder)
        write_outputs([(book.exercises, exercises.serialize()), (book.rules, database.serialize())], overwrite=False)
    return book


def load_rules(source: Path) -> list[Rule]:
    """Reads the rules of a rulebook's folder, a rule database or a text file."""
    if source.is_dir() or source.suffix.lower() == ".sqlite":
        with open_rules(Book(source).rules if source.is_dir() else source) as database:
            return database.rules()
    return read_rules(source)
