"""Matches names as people type them: letter case, spacing and the composition of accents do not matter."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TypeVar

from crayonrails.errors import BadInput

T = TypeVar("T")

MAX_NAME_LENGTH = 80
_MAX_INPUT_LENGTH = 8 * MAX_NAME_LENGTH
"""No name is this long in any spelling, and composing a long run of accents takes quadratic time."""
_MAX_CANDIDATES = 2000
"""The most known names that are compared in search of a suggestion."""


def composed(name: str) -> str:
    """The NFC form, in which a letter and its accent are one character where Unicode has one."""
    return unicodedata.normalize("NFC", name) if len(name) <= _MAX_INPUT_LENGTH else name


def clean_name(name: str, kind: str) -> str:
    """The form in which a name is stored and shown."""
    cleaned = composed(" ".join(name.split()))
    if not 0 < len(cleaned) <= MAX_NAME_LENGTH:
        raise BadInput(f"each {kind} name has 1 to {MAX_NAME_LENGTH} characters, not {len(cleaned)}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in cleaned):
        raise BadInput(f"the {kind} name {cleaned!r} holds a control character")
    return cleaned


def fold(name: str) -> str:
    """A key that is equal for all spellings of one name."""
    spaced = " ".join(name.replace("_", " ").replace("-", " ").split())
    return unicodedata.normalize("NFKC", spaced[:_MAX_INPUT_LENGTH]).casefold()


class Names:
    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self._kind = kind
        self._by_key: dict[str, str] = {}
        for name in names:
            if (key := fold(name)) in self._by_key:
                raise BadInput(f"the {kind} {name!r} is listed twice")
            self._by_key[key] = name

    def __contains__(self, typed: str) -> bool:
        return fold(typed) in self._by_key

    def resolve(self, typed: str) -> str:
        """The known name that `typed` spells. If there is none, raises `BadInput` with a suggestion."""
        key = fold(typed)
        if key in self._by_key:
            return self._by_key[key]
        problem = f"unknown {self._kind} {typed[:MAX_NAME_LENGTH]!r}"
        if near := difflib.get_close_matches(key[:MAX_NAME_LENGTH], islice(self._by_key, _MAX_CANDIDATES), n=1):
            raise BadInput(f"{problem}; did you mean {self._by_key[near[0]]!r}?")
        if 0 < len(self._by_key) <= 20:
            raise BadInput(f"{problem}; choose from {', '.join(self._by_key.values())}")
        raise BadInput(problem)

    def resolve_keys(self, table: Mapping[str, T]) -> dict[str, T]:
        """Raises `BadInput` if two keys spell one name."""
        Names(self._kind, table)
        return {self.resolve(key): value for key, value in table.items()}


def numbered(names: Iterable[str]) -> list[str]:
    """Makes names distinct by numbering the repeats: a second swift becomes swift-2."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, count = name, 1
        while candidate in distinct:
            count += 1
            candidate = f"{name}-{count}"
        distinct[candidate] = None
    return list(distinct)
