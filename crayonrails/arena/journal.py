"""A file of the games played so far, from which an interrupted run resumes: a header, then a line for each game."""

import codecs
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from crayonrails.arena.digests import digest
from crayonrails.arena.playing import GameRecord
from crayonrails.errors import BadInput
from crayonrails.system.appending import LineFile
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
        header = _Header(1, {name: digest(value) for name, value in settings.items()})
        with located(path):
            is_new = not path.exists() or (path.is_file() and not path.stat().st_size)
            if not is_new:
                self._read(header)
        if is_new:
            LineFile.create(path, msgspec.json.encode(header), overwrite=True).close()

    def add(self, record: GameRecord) -> None:
        with LineFile(self._path) as file:
            file.append(msgspec.json.encode(record))

    def _read(self, header: _Header) -> None:
        with self._path.open("rb") as file:
            _check_header(file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8), header)
            for number, line in enumerate(file, 2):
                if line.strip() and not _is_torn(line):
                    self.records.append(_decode(line, GameRecord, f"line {number} is not a game's record"))


def _is_torn(line: bytes) -> bool:
    """A killed run leaves the start of a line, and a power cut may leave zeros. Such a game is played again."""
    return not line.endswith(b"\n") or b"\0" in line


def _check_header(line: bytes, expected: _Header) -> None:
    found = _decode(line, _Header, "it is not an arena's journal; name a new file")
    if changed := [name for name, own in expected.digests.items() if found.digests.get(name) != own]:
        raise BadInput(f"its games were played with a different {' and '.join(changed)}; name a new file")


def _decode(line: bytes, shape: type[T], problem: str) -> T:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadInput(problem) from None
