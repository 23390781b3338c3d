"""Gathers all the mistakes of a file, so that its author need not find them one run at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from crayonrails.errors import BadInput

MOST_MISTAKES = 50

T = TypeVar("T")


class Mistakes(BadInput):
    """Its `args` are a line for each. Its message is the first."""

    def __str__(self) -> str:
        others = len(self.args) - 1
        count = f"at least {others}" if len(self.args) >= MOST_MISTAKES else others
        return str(self.args[0]) + f" (and {count} more, which `crayonrails map --check` lists)" * bool(others)


class Findings:
    def __init__(self) -> None:
        self._lines: list[str] = []

    def add(self, place: str, mistake: object) -> None:
        self._lines.append(f"{place}: {mistake}" if place else str(mistake))
        if len(self._lines) >= MOST_MISTAKES:
            self.raise_any()

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Notes bad input that is raised inside, and goes on after the block."""
        try:
            yield
        except Mistakes:
            raise
        except BadInput as error:
            self.add(place, error)

    def passed(self, check: Callable[[T], T], items: Iterable[tuple[str, T]]) -> tuple[T, ...]:
        """What `check` makes of each item that it accepts. Each comes with its place."""
        results = []
        for place, item in items:
            with self.at(place):
                results.append(check(item))
        return tuple(results)

    def raise_any(self) -> None:
        if self._lines:
            raise Mistakes(*self._lines)
