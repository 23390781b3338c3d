"""A rule, and how it is parsed from and written as a line of text."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from agent.papers.rulebook.levels import ANY, LEVELS, Level
from crayonrails.errors import BadInput
from crayonrails.names import Names
from crayonrails.system.files import located, read_bytes, to_text

MAX_RULES = 1000
MAX_CONDITIONS = 6
MAX_NUMBER = 1_000_000
MAX_FILE_BYTES = 2**20
_MAX_LINE = 400

FIXED, DRAFT, LEARNED, TAUGHT = ORIGINS = ("fixed", "draft", "learned", "taught")
"""Learning leaves a fixed rule alone, and may rewrite any other."""

_FORM = "LEVEL ACTION VALUE [per FACT] [when CONDITION and ...], as in 'mission discard +2 when cash < 10'"
_RULE = re.compile(
    r"(?P<level>\S+) (?P<action>\S+) (?P<value>\S+)( per (?P<per>[^\s\[]+))?( when (?P<when>[^\[]+?))?"
    r"( ?\[ ?(?P<origin>\w+)( (?P<trials>[0-9]{1,12}))? ?\])?"
)
_COMPARISON = re.compile(r"(?P<fact>[^<>=]+?) ?(?P<sign><=|>=|<|>|=) ?(?P<limit>[^\s<>=]+)")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")


class Condition(NamedTuple):
    fact: str
    sign: str
    limit: float

    def text(self, level: Level) -> str:
        if self.fact in level.flags:
            return self.fact if self.limit else f"not {self.fact}"
        return f"{self.fact} {self.sign} {self.limit:.7g}"


class Rule(NamedTuple):
    """Where its conditions hold, a rule adds `value` to its action's Q-value, times the fact `per` if it has one."""

    level: Level
    action: str
    value: float
    per: str | None = None
    conditions: tuple[Condition, ...] = ()
    origin: str = FIXED
    trials: int = 0
    """The number of choices that its value was fitted to."""
    number: int | None = None
    """The rule's number in a rule database."""

    @property
    def pattern(self) -> object:
        """A key that is equal for two rules that differ only in their values."""
        return self.level, self.action, self.per, frozenset(self.conditions)

    @property
    def when(self) -> str:
        return " and ".join(condition.text(self.level) for condition in self.conditions)

    @property
    def wording(self) -> str:
        """The rule's text without its level and origin."""
        clauses = f" per {self.per}" * bool(self.per) + f" when {self.when}" * bool(self.conditions)
        return f"{self.action} {self.value:+.7g}{clauses}"

    def __str__(self) -> str:
        suffix = f" [{self.origin}{f' {self.trials}' * bool(self.trials)}]" * (self.origin != FIXED)
        return f"{self.level.name} {self.wording}{suffix}"


def parse_rule(text: str) -> Rule:
    line = " ".join(text.replace("−", "-").lower().split())
    if len(line) > _MAX_LINE:
        raise BadInput(f"a rule has at most {_MAX_LINE} characters, not {len(line):,}")
    if not (parts := _RULE.fullmatch(line)):
        raise BadInput(f"{line!r} is not a rule; write {_FORM}")
    level = LEVELS[Names("level", LEVELS).resolve(parts["level"])]
    action = Names(f"{level.name} action", [ANY, *level.actions]).resolve(parts["action"])
    clauses = parts["when"].split(" and ") if parts["when"] else []
    if len(clauses) > MAX_CONDITIONS:
        raise BadInput(f"a rule has at most {MAX_CONDITIONS} conditions, not {len(clauses)}")
    return Rule(
        level,
        action,
        _number(parts["value"]),
        _fact(level, parts["per"]) if parts["per"] else None,
        tuple(_condition(level, clause) for clause in clauses),
        Names("origin", ORIGINS).resolve(parts["origin"] or FIXED),
        int(parts["trials"] or 0),
    )


def read_rules(path: Path) -> list[Rule]:
    """Reads a text file with a rule on each line. `#` starts a comment."""
    data = read_bytes(path, MAX_FILE_BYTES)
    rules: list[Rule] = []
    with located(path):
        for number, line in enumerate(to_text(data).splitlines(), 1):
            if written := line.partition("#")[0].strip():
                with located(f"line {number}"):
                    rules.append(parse_rule(written)._replace(number=len(rules) + 1))
                    check_count(len(rules))
    return rules


def rules_text(rules: Iterable[Rule]) -> str:
    return "".join(f"{rule}\n" for rule in in_reading_order(rules))


def in_reading_order(rules: Iterable[Rule]) -> list[Rule]:
    """Sorts rules by level, and the general before the particular."""
    levels = list(LEVELS.values())
    return sorted(rules, key=lambda rule: (levels.index(rule.level), rule.action, len(rule.conditions), rule.per or ""))


def check_count(rules: int) -> None:
    if rules > MAX_RULES:
        raise BadInput(f"there are more rules than the limit of {MAX_RULES:,}")


def _condition(level: Level, clause: str) -> Condition:
    if parts := _COMPARISON.fullmatch(clause):
        if (fact := _fact(level, parts["fact"])) in level.flags:
            raise BadInput(f"{fact} is true or false; write '{fact}' or 'not {fact}'")
        return Condition(fact, parts["sign"], _number(parts["limit"]))
    word = clause.removeprefix("not ")
    if not word.replace("-", "_").isidentifier():
        raise BadInput(f"{clause!r} is not a condition; write one such as 'cash < 10', and join several with 'and'")
    if (fact := _fact(level, word)) not in level.flags:
        raise BadInput(f"{fact} is a number; compare it, as in '{fact} >= 10'")
    return Condition(fact, "=", float(word == clause))


def _fact(level: Level, typed: str) -> str:
    return Names(f"{level.name} fact", level.facts).resolve(typed)


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text) or abs(float(text)) > MAX_NUMBER:
        raise BadInput(f"{text!r} is not a number such as -2.5, of at most {MAX_NUMBER:,}")
    return float(text)
