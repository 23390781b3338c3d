"""The service's folder. A version or a game is written whole, once, and never changed."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from agent.papers.neural.service.learner import Trial
from agent.papers.neural.service.messages import Version, digest
from crayonrails.errors import BadInput
from crayonrails.system.atomic import write_atomically
from crayonrails.system.files import read_json


class Release(Struct, frozen=True, forbid_unknown_fields=True):
    """`weights` is the text of the weights file."""

    format: Literal[1]
    version: Version
    weights: str


class Progress(Struct, frozen=True, forbid_unknown_fields=True):
    """At the last retraining: the games that there were, and how often it had run with no new one."""

    format: Literal[1]
    games: int = 0
    refinements: int = 0


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._progress = folder / "progress.json"

    def numbers(self) -> list[int]:
        stems = (path.stem for path in self.folder.glob("versions/*.json"))
        return sorted(int(stem) for stem in stems if stem.isdecimal() and stem == str(int(stem)))

    def release(self, number: int | None = None) -> Release:
        """By default the current one."""
        path = self._version_path(number or max(self.numbers(), default=1))
        release = read_json(path, Release)
        if digest(release.weights) != release.version.sha256:
            raise BadInput(f"{path}: the weights do not match their checksum")
        return release

    def publish(self, number: int, weights: str, games: int = 0, trial: Trial | None = None) -> bool:
        """False if that version exists: another process was first."""
        version = Version(number, datetime.now(UTC).isoformat(timespec="seconds"), digest(weights), games, trial)
        data = msgspec.json.encode(Release(1, version, weights))
        return write_atomically(self._version_path(number), data, replace=False)

    def games(self, user: str = "*") -> list[Path]:
        return sorted(self.folder.glob(f"games/{user}/*.jsonl"))

    def has_game(self, fingerprint: str) -> bool:
        return any(self.folder.glob(f"games/*/{fingerprint}.jsonl"))

    def add_game(self, user: str, fingerprint: str, log: bytes) -> bool:
        path = self.folder / "games" / user / f"{fingerprint}.jsonl"
        return write_atomically(path, log, replace=False, private=True)

    def progress(self) -> Progress:
        return read_json(self._progress, Progress) if self._progress.exists() else Progress(1)

    def save_progress(self, progress: Progress) -> None:
        write_atomically(self._progress, msgspec.json.encode(progress))

    def _version_path(self, number: int) -> Path:
        return self.folder / "versions" / f"{number}.json"
