"""Fuzzy rules, and the parser of their files. A file's text is only matched against patterns, and never run."""

import re
from itertools import chain, pairwise
from pathlib import Path
from typing import Literal, NamedTuple, cast

from crayonrails.errors import BadInput
from crayonrails.names import Names, clean_name
from crayonrails.system.files import located, read_bytes, to_text

SHIPPED = Path(__file__).with_name("shipped.rules")
MAX_BYTES = 2**16

Question = Literal["demand", "keep", "build"]

_PLAYER_INPUTS = ("cash", "progress", "discards")
_TOUR_INPUTS = ("profit", "wait", "outlay", "lasting", "reserve", "deliveries", "regret")

INPUTS: dict[Question, tuple[str, ...]] = {
    "demand": (*_TOUR_INPUTS, *_PLAYER_INPUTS),
    "keep": (*_TOUR_INPUTS, "outlook", *_PLAYER_INPUTS),
    "build": ("premium", "delay", "lasting", "reserve", *_PLAYER_INPUTS),
}
"""The inputs of each question. `shipped.rules` explains them."""

VERDICT = "verdict"
"""The name of the output variable."""

MIN_VERDICT, NEUTRAL, MAX_VERDICT = 0.0, 50.0, 100.0

_SHAPES = {"falls": (1.0, 0.0), "rises": (0.0, 1.0), "peaks": (0.0, 1.0, 0.0), "holds": (0.0, 1.0, 1.0, 0.0)}
_MAX_NUMBER = 10**6
_HEADING = re.compile(r"\[(.*)\]")
_TERM = re.compile(r"(\S+) is ([^\s=]+) ?= ?(\S+) ?(.*)")
_RULE = re.compile(rf"if (.+) then (?:{VERDICT} is )?(\S+)")
_CONDITION = re.compile(r"(\S+) is (not )?(\S+)")
_KEYWORDS = ("if", "is", "not", "and", "or", "then")
_VARIABLES = Names("input", dict.fromkeys([*chain(*INPUTS.values()), VERDICT]))


class FuzzySet(NamedTuple):
    """A linguistic term. Its membership function is linear between the corners, and constant beyond them."""

    variable: str
    name: str
    corners: tuple[float, ...]
    degrees: tuple[float, ...]


class Antecedent(NamedTuple):
    term: FuzzySet
    negated: bool


class FuzzyRule(NamedTuple):
    conditions: tuple[Antecedent, ...]
    verdict: FuzzySet
    line: int

    def __str__(self) -> str:
        clauses = (f"{term.variable} is {'not ' * negated}{term.name}" for term, negated in self.conditions)
        return f"if {' and '.join(clauses)} then {self.verdict.name}"


RuleSet = dict[Question, tuple[FuzzyRule, ...]]
"""The rules of each question that has any."""
_Terms = dict[str, dict[str, FuzzySet]]
"""The terms of each variable, by their names."""


def read_rules(path: Path) -> RuleSet:
    data = read_bytes(path, MAX_BYTES)
    with located(path):
        return parse_rules(to_text(data))


def parse_rules(text: str) -> RuleSet:
    """A term may be defined after a rule that uses it, so the rules are parsed last."""
    terms: _Terms = {}
    rule_lines: list[tuple[int, Question, str]] = []
    question: Question | None = None
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = " ".join(raw.partition("#")[0].casefold().split())
        with located(f"line {number}"):
            if heading := _HEADING.fullmatch(line):
                question = cast(Question, Names("question", INPUTS).resolve(heading[1]))
            elif line.startswith("if "):
                if question is None:
                    raise BadInput(f"a rule belongs under a heading: [{'], ['.join(INPUTS)}]")
                rule_lines.append((number, question, line))
            elif line:
                _add_term(terms, line)
    if not rule_lines:
        raise BadInput("the file holds no rule")
    rules: RuleSet = {}
    for number, question, line in rule_lines:
        with located(f"line {number}"):
            rules[question] = (*rules.get(question, ()), _parse_rule(terms, question, line, number))
    return rules


def _add_term(terms: _Terms, line: str) -> None:
    if not (found := _TERM.fullmatch(line)):
        raise BadInput("expected a [heading], a rule that starts with 'if', or a term like 'cash is low = falls 10 30'")
    variable, name = _VARIABLES.resolve(found[1]), clean_name(found[2], "term")
    shape = Names("shape", _SHAPES).resolve(found[3])
    known = terms.setdefault(variable, {})
    if name in _KEYWORDS:
        raise BadInput(f"{name!r} cannot name a term")
    if name in Names("term", known):
        raise BadInput(f"'{variable} is {name}' is defined twice")
    corners = tuple(map(_parse_number, found[4].split()))
    if len(corners) != len(_SHAPES[shape]):
        raise BadInput(f"{shape!r} takes {len(_SHAPES[shape])} numbers, not {len(corners)}")
    if any(left >= right for left, right in pairwise(corners)):
        raise BadInput("each number must be greater than the one before it")
    if variable == VERDICT and not (MIN_VERDICT <= corners[0] <= corners[-1] - 2 <= MAX_VERDICT - 2):
        raise BadInput(f"a verdict lies between {MIN_VERDICT:g} and {MAX_VERDICT:g}, and is at least 2 wide")
    known[name] = FuzzySet(variable, name, corners, _SHAPES[shape])


def _parse_number(word: str) -> float:
    try:
        value = float(word.replace("−", "-"))
    except ValueError:
        raise BadInput(f"{word[:40]!r} is not a number; write them like 2 or -0.5, with spaces between") from None
    if not abs(value) <= _MAX_NUMBER:
        raise BadInput(f"{word[:40]!r} is not between -{_MAX_NUMBER:,} and {_MAX_NUMBER:,}")
    return value


def _parse_rule(terms: _Terms, question: Question, line: str, number: int) -> FuzzyRule:
    if " or " in line:
        raise BadInput("a rule has no 'or': write one rule for each case")
    if not (found := _RULE.fullmatch(line)):
        raise BadInput("a rule ends with 'then' and one verdict, as in 'if cash is low then avoid'")
    conditions = []
    for clause in found[1].split(" and "):
        if not (parts := _CONDITION.fullmatch(clause)):
            raise BadInput(f"{clause[:80]!r} is not a condition like 'cash is low' or 'cash is not low'")
        if (variable := _VARIABLES.resolve(parts[1])) not in INPUTS[question]:
            raise BadInput(f"[{question}] has no input {variable!r}; it has {', '.join(INPUTS[question])}")
        conditions.append(Antecedent(_find_term(terms, variable, parts[3]), bool(parts[2])))
    return FuzzyRule(tuple(conditions), _find_term(terms, VERDICT, found[2]), number)


def _find_term(terms: _Terms, variable: str, typed: str) -> FuzzySet:
    known = terms.get(variable, {})
    return known[Names(f"term for {variable}:", known).resolve(typed)]
