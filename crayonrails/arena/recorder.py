"""What a run keeps of each game as it ends: its record, a line in the journal, its log, and word of a forfeit."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.journal import Journal
from crayonrails.arena.play import GameRecord
from crayonrails.errors import BadInput
from crayonrails.events import GameOver
from crayonrails.log import read_log
from crayonrails.referee.game import Game, new_deck
from crayonrails.system.atomic import check_output, make_folder, write_output
from crayonrails.system.console import note


class Keeper:
    """`pending` are the fixtures that the journal lacks, or whose logs are wanted and are missing or damaged."""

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
            if fixture.game in earlier and (log is None or self._is_kept(fixture, log)):
                self.records.append(earlier[fixture.game])
                continue
            if log and log.exists():
                check_output(log, overwrite or log in self._damaged_logs)
            self.pending.append(fixture)

    def keep(self, record: GameRecord) -> None:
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

    def _is_kept(self, fixture: Fixture, path: Path) -> bool:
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
