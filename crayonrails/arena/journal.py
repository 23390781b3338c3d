"""A file of the games played so far, from which an interrupted run resumes: a header, then a line for each game."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from crayonrails.arena.playing import GameRecord
from crayonrails.errors import BadInput
from crayonrails.system.files import located

T = TypeVar("T")


class _Header(Struct):
    arena_journal: Literal[1]
    digests: dict[str, str]


class Journal:
    """`settings` are all that decides the games, by the name to show if the file was written under others."""

    def __init__(self, path: Path, settings: Mapping[str, object]) -> None:
        self._path = path
        self.records: list[GameRecord] = []
        header = _Header(1, {name: _digest(value) for name, value in settings.items()})
        with located(path), path.open("a+b") as file:
            file.seek(0)
            if not (first := file.readline()):
                file.write(msgspec.json.encode(header) + b"\n")
                return
            _check_header(first, header)
            for number, line in enumerate(file.readlines(), 2):
                if line.endswith(b"\n"):
                    with located(f"line {number}"):
                        self.records.append(_decode(line, GameRecord, "it is not a game's record"))
                else:
                    file.truncate(file.tell() - len(line))  # The run ended in mid-line.

    def add(self, record: GameRecord) -> None:
        with located(self._path), self._path.open("ab") as file:
            file.write(msgspec.json.encode(record) + b"\n")


def _check_header(line: bytes, expected: _Header) -> None:
    found = _decode(line, _Header, "it is not an arena's journal; name a new file")
    if changed := [name for name, digest in expected.digests.items() if found.digests.get(name) != digest]:
        raise BadInput(f"its games were played with a different {' and '.join(changed)}; name a new file")


def _decode(line: bytes, shape: type[T], problem: str) -> T:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadInput(problem) from None


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()
