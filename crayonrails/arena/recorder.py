"""Records each game as it ends: its result, its log, and a line in the journal from which a run resumes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, astuple, replace

from crayonrails.arena.file_use import Digests
from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.identity import RunIdentity
from crayonrails.arena.play import GameRecord
from crayonrails.errors import BadInput
from crayonrails.events import GameOver
from crayonrails.log import read_log
from crayonrails.referee.game import Game, new_deck
from crayonrails.system.atomic import check_output, make_folder, write_output
from crayonrails.system.console import note
from crayonrails.system.digests import digest
from crayonrails.system.files import located, parse_json, to_text
from crayonrails.system.line_file import LineFile

T = TypeVar("T")

_MAX_HEADER_BYTES = 2**24
"""Another kind of file, named by mistake, is refused without being read whole."""


class _Header(Struct):
    arena_journal: Literal[1]
    digests: dict[str, str]
    release: str | None = None
    files: Digests = {}


class _Line(GameRecord, frozen=True):
    files: Digests = field(default_factory=dict)
    """The files that the bots first used in this game."""


class Journal:
    """A header, and then a line for each game. `settings` decide the games, and are keyed by their name in errors."""

    def __init__(self, path: Path, settings: Mapping[str, object], identity: RunIdentity) -> None:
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
            header = _decode(file.readline(_MAX_HEADER_BYTES), _Header, "it is not an arena's journal; name a new file")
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
    """Uses the standard library, whose escapes keep a file name that is not UTF-8."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def _decode(line: bytes, shape: type[T], problem: str) -> T:
    try:
        return parse_json(to_text(line), shape)
    except BadInput:
        raise BadInput(problem) from None


class Recorder:
    """`pending` lists the fixtures that the journal lacks, or whose wanted logs are missing or damaged."""

    def __init__(
        self, fixtures: Sequence[Fixture], journal: Journal | None, log_folder: Path | None, overwrite: bool
    ) -> None:
        self._journal, self._log_folder, self._overwrite = journal, log_folder, overwrite
        self._failures_shown: set[tuple[str, str]] = set()
        self._damaged_logs: set[Path] = set()
        self.records: list[GameRecord] = []
        self.pending: list[Fixture] = []
        if log_folder:
            make_folder(log_folder)
        earlier = {record.game: record for record in journal.records} if journal else {}
        for fixture in fixtures:
            log = self._log_path(fixture.game)
            if fixture.game in earlier and (log is None or self._has_log(fixture, log)):
                self.records.append(earlier[fixture.game])
                continue
            if log and log.exists():
                check_output(log, overwrite or log in self._damaged_logs)
            self.pending.append(fixture)

    def add(self, record: GameRecord) -> None:
        self.records.append(replace(record, log=None))
        if self._journal:
            self._journal.add(self.records[-1])
        if record.log and (path := self._log_path(record.game)):
            write_output(path, record.log, overwrite=self._overwrite or path in self._damaged_logs)
        for player in record.players:
            if player.failure and (player.name, player.failure) not in self._failures_shown:
                self._failures_shown.add((player.name, player.failure))
                note(f"{player.name} forfeits game {record.game}: {player.failure}")

    def _log_path(self, game: int) -> Path | None:
        return self._log_folder / f"game-{game}.jsonl" if self._log_folder else None

    def _has_log(self, fixture: Fixture, path: Path) -> bool:
        """Whether `path` holds the whole log of this game. Another game's log is not taken for a damaged one."""
        if not path.exists():
            return False
        with suppress(BadInput):
            log = read_log(path)
            game = Game(fixture.board, len(fixture.seats), new_deck(fixture.board, fixture.seed, fixture.stacked))
            names = [entrant.name for entrant in fixture.seats]
            if list(log.header.deal) != list(game.deal) or [seat.name for seat in log.header.seats] != names:
                return False
            if any(isinstance(event, GameOver) for _, entry in log.entries[-1:] for event in entry.events):
                return True
        self._damaged_logs.add(path)
        return False
