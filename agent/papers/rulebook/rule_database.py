"""The rule database, and the editor's operations on it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from agent.papers.rulebook.database import DatabaseKind, transaction
from agent.papers.rulebook.rule import MAX_RULES, Rule, check_count, parse_rule
from crayonrails.errors import BadInput
from crayonrails.system.files import located

RULES = DatabaseKind(
    "a rule database",
    0x43525255,
    """CREATE TABLE rules (
        number INTEGER PRIMARY KEY AUTOINCREMENT, level TEXT NOT NULL, action TEXT NOT NULL, value REAL NOT NULL,
        per TEXT NOT NULL, conditions TEXT NOT NULL, origin TEXT NOT NULL, trials INTEGER NOT NULL
    );""",
)
_COLUMNS = "number, level, action, value, per, conditions, origin, trials"


class RuleDatabase:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def rules(self) -> list[Rule]:
        """Parses each rule as if it had been typed, since other programs can write to the file."""
        rows = self._database.execute(f"SELECT {_COLUMNS} FROM rules ORDER BY number").fetchmany(MAX_RULES + 1)
        check_count(len(rows))
        rules = []
        for number, level, action, value, per, conditions, origin, trials in rows:
            clauses = f" per {per}" * bool(per) + f" when {conditions}" * bool(conditions)
            with located(f"rule {number}"):
                rule = parse_rule(f"{level} {action} {value}{clauses} [{origin} {trials}]")
            rules.append(rule._replace(number=number))
        return rules

    def add(self, rule: Rule) -> Rule:
        """Returns the rule with its number, which no other rule has had."""
        check_count(len(self._numbers()) + 1)
        return self._store(rule)

    def change(self, number: int, rule: Rule) -> Rule:
        self._check_exists(number)
        return self._store(rule._replace(number=number))

    def delete(self, number: int) -> None:
        self._check_exists(number)
        self._database.execute("DELETE FROM rules WHERE number = ?", (number,))

    def rewrite(self, rules: Sequence[Rule]) -> list[Rule]:
        """Replaces all the rules. Those that have numbers keep them."""
        self._database.execute("DELETE FROM rules")
        for rule in sorted(rules, key=lambda rule: rule.number is None):
            self._store(rule)
        return self.rules()

    def _numbers(self) -> set[int]:
        return {number for (number,) in self._database.execute("SELECT number FROM rules")}

    def _check_exists(self, number: int) -> None:
        if number not in self._numbers():
            raise BadInput(f"there is no rule {number}")

    def _store(self, rule: Rule) -> Rule:
        row = rule.number, rule.level.name, rule.action, rule.value, rule.per or "", rule.when, rule.origin, rule.trials
        stored = self._database.execute(f"REPLACE INTO rules ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        return rule._replace(number=stored.lastrowid)


@contextmanager
def open_rules(path: Path, *, writing: bool = False) -> Iterator[RuleDatabase]:
    with transaction(path, RULES, writing=writing) as database:
        yield RuleDatabase(database)
