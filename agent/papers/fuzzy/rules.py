"""What a set of fuzzy rules is made of, and what its rules may speak of."""

from typing import Literal, NamedTuple

Question = Literal["demand", "keep", "build"]

_OF_THE_PLAYER = ("cash", "progress", "discards")
_OF_A_TOUR = ("profit", "wait", "outlay", "lasting", "reserve", "deliveries", "regret")

INPUTS: dict[Question, tuple[str, ...]] = {
    "demand": (*_OF_A_TOUR, *_OF_THE_PLAYER),
    "keep": (*_OF_A_TOUR, "outlook", *_OF_THE_PLAYER),
    "build": ("premium", "delay", "lasting", "reserve", *_OF_THE_PLAYER),
}
"""The shipped rule file says what each means."""

VERDICT = "verdict"
"""The output of every question."""

LOWEST, NEUTRAL, HIGHEST = 0.0, 50.0, 100.0
"""The scale of a verdict."""


class Term(NamedTuple):
    """A fuzzy set: the degree of membership runs straight between the corners, and level beyond them."""

    variable: str
    name: str
    corners: tuple[float, ...]
    degrees: tuple[float, ...]


class Condition(NamedTuple):
    term: Term
    negated: bool


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    verdict: Term
    line: int

    def __str__(self) -> str:
        clauses = (f"{term.variable} is {'not ' * negated}{term.name}" for term, negated in self.conditions)
        return f"if {' and '.join(clauses)} then {self.verdict.name}"


RuleSet = dict[Question, tuple[Rule, ...]]
"""A question that has no rules is absent."""
