"""Checks that every game of a run, on any worker and after resuming, is played by the same bots."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from crayonrails.arena.entrants import Entrant
from crayonrails.arena.file_use import MISSING, WRITTEN, Digests, as_loaded, on_disk
from crayonrails.errors import BadInput
from crayonrails.plugins import WEIGHTS_VARIABLE

_MAX_NAMED = 3


class Environment(NamedTuple):
    """What a worker takes over from the main process, and the `files` whose digests it must report."""

    folder: str
    weights: str
    files: frozenset[str]

    def enter(self) -> None:
        os.environ[WEIGHTS_VARIABLE] = self.weights
        with suppress(OSError):  # Another machine may lack the folder, which an installed bot does not need.
            os.chdir(self.folder)


class RunIdentity:
    """The digests of all the code and files that the bots use. Making it warms the bots up in this process."""

    def __init__(self, entrants: Iterable[Entrant]) -> None:
        self._folder, self._weights = str(Path.cwd()), os.environ.get(WEIGHTS_VARIABLE, "")
        # By `id`, since an entrant's function need not be hashable. Holding the entrants keeps the ids apart.
        self._entrants = {id(entrant): entrant for entrant in entrants}
        self._files_of = {key: entrant.warm_up() for key, entrant in self._entrants.items()}
        self.files: Digests = {name: as_loaded(name) for names in self._files_of.values() for name in names}
        self._found_in_games: Digests = {}
        self._weights_folder = Path(os.path.abspath(self._weights.strip())) if self._weights.strip() else None  # noqa: PTH100
        self._weights_at_start = set(self._weights_folder.glob("*.json")) if self._weights_folder else set()

    def environment(self, seats: Iterable[Entrant]) -> Environment:
        files = frozenset(name for entrant in seats for name in self._files_of[id(entrant)])
        return Environment(self._folder, self._weights, files)

    def check(self, used: Digests) -> None:
        """Refuses a game that `used` other versions of the files. A file that is new to the run is added."""
        for name, found in used.items():
            if name not in self.files or (found == WRITTEN != self.files[name]):
                self.files[name] = self._found_in_games[name] = WRITTEN if found == WRITTEN else self._at_start(name)
        if changed := [name for name, found in used.items() if self.files[name] not in (found, WRITTEN)]:
            raise BadInput(f"a game was played with a different {_listed(changed)} than the run began with")

    def take_new_files(self) -> Digests:
        """Returns the files that were added since the last call."""
        new, self._found_in_games = self._found_in_games, {}
        return new

    def resume(self, earlier: Digests) -> None:
        """Refuses a journal whose games used other files than these bots do. A file may have moved."""
        unused = _lacking(self.files, earlier)
        changed = _lacking(earlier, self.files) or [name for name in unused if on_disk(name) != earlier[name]]
        if changed:
            raise BadInput(f"its games were played with a different {_listed(changed)}; name a new file")
        self.files |= {name: earlier[name] for name in unused}
        self.files |= {name: found for name, found in earlier.items() if found == WRITTEN}

    def _at_start(self, name: str) -> str:
        """Weights that are trained into the folder during the run would take the place of the shipped ones."""
        path = Path(name)
        is_new = path.parent == self._weights_folder and path.suffix == ".json" and path not in self._weights_at_start
        return MISSING if is_new else on_disk(name)


def _lacking(files: Digests, wanted: Digests) -> list[str]:
    """Returns the inputs among `wanted` that `files` does not hold in any folder."""
    held = {(PurePath(name).name, found) for name, found in files.items()}
    return [
        name
        for name, found in wanted.items()
        if found != WRITTEN and held.isdisjoint((PurePath(name).name, each) for each in (found, WRITTEN))
    ]


def _listed(names: list[str]) -> str:
    shown = [
        name if PurePath(name).name != name else f"release or code of the package {name}" for name in sorted(names)
    ]
    more = len(shown) - _MAX_NAMED
    return " and ".join(shown[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
