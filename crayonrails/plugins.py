"""What one package offers another, found by name through entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from crayonrails.errors import BadInput
from crayonrails.names import Names

WEIGHTS_VARIABLE = "CRAYONRAILS_WEIGHTS"
"""It names a folder of learned weights, which the installed bots use in place of their own."""


class Plugins:
    """The entry points of the group `crayonrails.<kind>s`."""

    def __init__(self, kind: str) -> None:
        self._entries: dict[str, EntryPoint] = {
            entry.name: entry for entry in entry_points(group=f"crayonrails.{kind}s")
        }
        if not self._entries:
            raise BadInput(f"no {kind} is installed; run `pip install .` in the project's folder")
        self.installed = sorted(self._entries)
        self.packages = {entry.module.partition(".")[0] for entry in self._entries.values()}
        self.names = Names(kind, self.installed)

    def name_of(self, offered: type) -> str:
        path = f"{offered.__module__}:{offered.__name__}"
        return next((name for name, entry in self._entries.items() if entry.value == path), offered.__name__)

    def load(self, name: str) -> Any:
        return self._entries[self.names.resolve(name)].load()


plugins = cache(Plugins)
