"""A file of the games played so far, from which an interrupted run resumes: a header, then a line for each game."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, astuple

from crayonrails.arena.file_use import Digests
from crayonrails.arena.identity import Identity
from crayonrails.arena.play import GameRecord
from crayonrails.errors import BadInput
from crayonrails.system.digests import digest
from crayonrails.system.files import located, parse_json, to_text
from crayonrails.system.line_file import LineFile

T = TypeVar("T")

_LONGEST_HEADER = 2**24
"""Another kind of file, named by mistake, is refused without being read whole."""


class _Header(Struct):
    arena_journal: Literal[1]
    digests: dict[str, str]
    release: str | None = None
    files: Digests = {}


class _Line(GameRecord, frozen=True):
    files: Digests = field(default_factory=dict)
    """Those that the bots first used in this game."""


class Journal:
    """`settings` are all else that decides the games, by the name to show if the file was written under others."""

    def __init__(self, path: Path, settings: Mapping[str, object], identity: Identity) -> None:
        self._path, self._identity = path, identity
        self.records: list[GameRecord] = []
        digests = {name: digest(value) for name, value in settings.items()}
        header = _Header(1, digests, version("crayonrails"), identity.files)
        with located(path):
            is_new = not path.exists() or not path.stat().st_size
            if not is_new:
                self._read(header)
        if is_new:
            LineFile.create(path, _encode(header), overwrite=True).close()

    def add(self, record: GameRecord) -> None:
        with LineFile(self._path) as file:
            file.append(_encode(_Line(**asdict(record), files=self._identity.take_new_files())))

    def _read(self, expected: _Header) -> None:
        with self._path.open("rb") as file:
            header = _decode(file.readline(_LONGEST_HEADER), _Header, "it is not an arena's journal; name a new file")
            _check_header(header, expected)
            files = header.files
            for number, text in enumerate(file, 2):
                if text.strip() and not _is_torn(text):
                    line = _decode(text, _Line, f"line {number} is not a game's record")
                    files |= line.files
                    self.records.append(GameRecord(*astuple(line)[:-1]))
        self._identity.resume(files)


def _is_torn(line: bytes) -> bool:
    """A killed run leaves the start of a line, and a power cut may leave zeros. Such a game is played again."""
    return not line.endswith(b"\n") or b"\0" in line


def _check_header(found: _Header, expected: _Header) -> None:
    if found.release != expected.release:
        other = f"release {found.release}" if found.release else "an earlier release"
        raise BadInput(f"its games were played by {other} of crayonrails; name a new file")
    if changed := [name for name, own in expected.digests.items() if found.digests.get(name, own) != own]:
        raise BadInput(f"its games were played with a different {' and '.join(changed)}; name a new file")


def _encode(value: Struct) -> bytes:
    """By the standard library, whose escapes keep a file's name that is not UTF-8."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def _decode(line: bytes, shape: type[T], problem: str) -> T:
    try:
        return parse_json(to_text(line), shape)
    except BadInput:
        raise BadInput(problem) from None
