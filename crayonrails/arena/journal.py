"""A file of the games played so far, from which an interrupted run resumes: a header, then a line for each game."""

import codecs
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from crayonrails.arena.playing import GameRecord
from crayonrails.errors import BadInput
from crayonrails.system.files import located

T = TypeVar("T")

_LONGEST_HEADER = 2**16
"""Another kind of file, named by mistake, is refused without being read."""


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
            if not (first := file.readline(_LONGEST_HEADER)):
                file.write(msgspec.json.encode(header) + b"\n")
                return
            _check_header(first.removeprefix(codecs.BOM_UTF8), header)
            if not first.endswith(b"\n"):
                file.write(b"\n")
            for number, line in enumerate(file, 2):
                if not line.endswith(b"\n"):  # The run ended in mid-line.
                    file.truncate(file.seek(-len(line), os.SEEK_END))
                elif line.strip():
                    self.records.append(_decode(line, GameRecord, f"line {number} is not a game's record"))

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
