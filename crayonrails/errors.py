"""Every error that a user is meant to read.

CrayonError
├── BadInput               a file, a name or a setting that cannot be used
│   └── ValidationErrors   all the errors that were found in one board or deck
├── MalformedAction        something that is not an action at all
└── Refusal                an action that the rules forbid
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

MAX_VALIDATION_ERRORS = 50

T = TypeVar("T")


class CrayonError(Exception):
    """An error whose message is one line, to be shown without a traceback."""


class BadInput(CrayonError):
    """The message names the cause and the place."""


class ValidationErrors(BadInput):
    """`args` has one line for each error. The message gives the first and counts the others."""

    def __str__(self) -> str:
        others = len(self.args) - 1
        count = f"at least {others}" if len(self.args) >= MAX_VALIDATION_ERRORS else others
        return str(self.args[0]) + f" (and {count} more, which `crayonrails map --check` lists)" * bool(others)


class MalformedAction(CrayonError):
    """A value of the wrong shape was offered as an action."""


class Refusal(CrayonError):
    """An illegal action, which changed nothing.

    `rule` is a number on the manual's rules page, such as "R23", and `code` is a stable word for programs.
    """

    def __init__(self, rule: str, code: str, reason: str) -> None:
        super().__init__(rule, code, reason)
        self.rule = rule
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}"


class ErrorCollector:
    """Gathers all the errors in a file, so that its author need not find them one run at a time."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def add(self, place: str, error: object) -> None:
        self._lines.append(f"{place}: {error}" if place else str(error))
        if len(self._lines) >= MAX_VALIDATION_ERRORS:
            self.raise_any()

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Records any `BadInput` raised in the block, and continues after it."""
        try:
            yield
        except ValidationErrors:
            raise
        except BadInput as error:
            self.add(place, error)

    def map(self, check: Callable[[T], T], items: Iterable[tuple[str, T]]) -> tuple[T, ...]:
        """Applies `check` to each (place, item), and returns the results for those that pass."""
        results = []
        for place, item in items:
            with self.at(place):
                results.append(check(item))
        return tuple(results)

    def raise_any(self) -> None:
        if self._lines:
            raise ValidationErrors(*self._lines)
