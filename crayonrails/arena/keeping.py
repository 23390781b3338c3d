"""What a run keeps of each game as it ends: its record, a line in the journal, its log, and word of a forfeit."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.journal import Journal
from crayonrails.arena.playing import GameRecord
from crayonrails.errors import BadInput
from crayonrails.system.console import note
from crayonrails.system.files import create_file, located


class Keeper:
    """`pending` are the fixtures that the journal lacks, or whose logs are wanted and missing."""

    def __init__(
        self, fixtures: Sequence[Fixture], journal: Journal | None, log_folder: Path | None, overwrite: bool
    ) -> None:
        self._journal, self._log_folder, self._overwrite = journal, log_folder, overwrite
        self._failures_shown: set[tuple[str, str]] = set()
        self.records: list[GameRecord] = []
        self.pending: list[Fixture] = []
        if log_folder:
            with located(log_folder):
                log_folder.mkdir(parents=True, exist_ok=True)
        earlier = {record.game: record for record in journal.records} if journal else {}
        for fixture in fixtures:
            log = self._log_path(fixture.game)
            if fixture.game in earlier and (log is None or log.exists()):
                self.records.append(earlier[fixture.game])
                continue
            if log and not overwrite and log.exists():
                raise BadInput(f"{log}: the file exists; choose another folder, or pass --force to replace it")
            self.pending.append(fixture)

    def keep(self, record: GameRecord) -> None:
        self.records.append(replace(record, log=None))
        if self._journal:
            self._journal.add(self.records[-1])
        if record.log and (path := self._log_path(record.game)):
            with create_file(path, overwrite=self._overwrite) as file:
                file.write(record.log)
        for player in record.players:
            if player.failure and (player.name, player.failure) not in self._failures_shown:
                self._failures_shown.add((player.name, player.failure))
                note(f"{player.name} forfeits game {record.game}: {player.failure}")

    def _log_path(self, game: int) -> Path | None:
        return self._log_folder / f"game-{game}.jsonl" if self._log_folder else None
