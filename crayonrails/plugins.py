"""Finds installed bots, parts and boards by name, through entry points."""

from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar, cast

from crayonrails.errors import BadInput
from crayonrails.names import Names

WEIGHTS_VARIABLE = "CRAYONRAILS_WEIGHTS"
"""This environment variable names a folder of learned weights, which the installed bots use in place of theirs."""

T = TypeVar("T")


class PluginGroup(Generic[T]):
    """The entry points of the group `crayonrails.<kind>s`, each of which loads a `T`. They are read on first use."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        if entries := entry_points(group=f"crayonrails.{self._kind}s"):
            return {entry.name: entry for entry in entries}
        raise BadInput(f"no {self._kind} is installed; run `pip install .` in the project's folder")

    @cached_property
    def names(self) -> Names:
        return Names(self._kind, self.installed)

    @cached_property
    def installed(self) -> list[str]:
        return sorted(self._entries)

    @cached_property
    def packages(self) -> set[str]:
        return {entry.module.partition(".")[0] for entry in self._entries.values()}

    def name_of(self, cls: type) -> str:
        path = f"{cls.__module__}:{cls.__name__}"
        return next((name for name, entry in self._entries.items() if entry.value == path), cls.__name__)

    def load(self, name: str) -> T:
        return cast(T, self._entries[self.names.resolve(name)].load())
