"""The service's folder. A version or a game is written whole, once, and never changed."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from agent.papers.neural.service.messages import Trial, Version, digest
from crayonrails.errors import BadInput
from crayonrails.system.atomic import write_atomically
from crayonrails.system.files import read_json


class Release(Struct, frozen=True, forbid_unknown_fields=True):
    """`weights` is the text of the weights file."""

    format: Literal[1]
    version: Version
    weights: str


class RetrainState(Struct, frozen=True, forbid_unknown_fields=True):
    """How many games the last retraining saw, and how many retrainings in a row had no new game."""

    format: Literal[1]
    games: int = 0
    refinements: int = 0


class WeightsStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._progress = folder / "progress.json"

    def numbers(self) -> list[int]:
        stems = (path.stem for path in self.folder.glob("versions/*.json"))
        return sorted(int(stem) for stem in stems if stem.isdecimal() and stem == str(int(stem)))

    def release(self, number: int | None = None) -> Release:
        """Returns the current version by default."""
        path = self._version_path(number or max(self.numbers(), default=1))
        release = read_json(path, Release)
        if digest(release.weights) != release.version.sha256:
            raise BadInput(f"{path}: the weights do not match their checksum")
        return release

    def publish(self, number: int, weights: str, games: int = 0, trial: Trial | None = None) -> bool:
        """Returns False if another process has published this version first."""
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

    def progress(self) -> RetrainState:
        return read_json(self._progress, RetrainState) if self._progress.exists() else RetrainState(1)

    def save_progress(self, progress: RetrainState) -> None:
        write_atomically(self._progress, msgspec.json.encode(progress))

    def _version_path(self, number: int) -> Path:
        return self.folder / "versions" / f"{number}.json"
