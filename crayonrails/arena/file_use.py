"""Finds the files that a bot's code uses, through Python's audit events, and takes their digests.

A file is known by a name that is the same on every machine of a cluster:

| Name | Stands for |
|---|---|
| `agent` | all the code of a package that has bots or parts, or of `crayonrails` |
| `agent/papers/fuzzy/shipped.rules` | another file in such a package |
| an absolute path | any other file, apart from those of Python, its libraries and the system |
"""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.util import find_spec, source_from_cache
from pathlib import Path
from typing import Any

from crayonrails.bot import BOTS
from crayonrails.plugins import PluginGroup
from crayonrails.system.digests import code_digest, file_digest

Digests = dict[str, str]
"""Digests by file name."""

WRITTEN = "written"
"""Stands for the digest of a file that the bot writes, which is an output and may change."""
MISSING = "missing"

_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share")
_NUMBA_CACHES = (".nbi", ".nbc")
_EVENTS = frozenset({"open", "os.rename", "sqlite3.connect"})

_events: ContextVar[list[tuple[str, str]] | None] = ContextVar("events", default=None)
_as_used: Digests = {}


@contextmanager
def watching(names: set[str], *, in_game: bool = False) -> Iterator[None]:
    """Adds the files that this thread uses inside the block to `names`.

    Before the games, a file that is written and then read, such as a download, counts as read. In a game it does not.
    """
    _listen()
    events: list[tuple[str, str]] = []
    token = _events.set(events)
    try:
        yield
    finally:
        _events.reset(token)
    written: dict[str, bool] = {}
    for use, path in events:
        # Nothing tells a database's reader from its writer, so only one that was opened before the games counts.
        if (name := name_of(path)) and not (in_game and use == "connect" and name not in _as_used):
            written[name] = use == "write" or (in_game and written.get(name, False))
    for name, is_written in written.items():
        # A file that a game looked for in vain may be one that another machine has.
        if (found := on_disk(name)) != MISSING or (in_game and not is_written):
            _as_used[name] = WRITTEN if is_written and name not in _packages() else found
            names.add(name)


def as_used(names: Iterable[str]) -> Digests:
    """The digests from when this process last used each file, since a bot may keep a file in memory."""
    found = {name: on_disk(name) for name in names}
    return {name: _as_used.get(name, now) if now != MISSING else now for name, now in found.items()}


def as_loaded(name: str) -> str:
    """The digest that a process would find if it started now."""
    return WRITTEN if _as_used.get(name) == WRITTEN else on_disk(name)


def on_disk(name: str) -> str:
    if name in _packages():
        return code_digest(_packages()[name])
    package, _, rest = name.partition("/")
    path = _packages()[package] / rest if package in _packages() else Path(name)
    try:
        status = path.stat()
        return file_digest(path, status.st_mtime_ns, status.st_size, status.st_ino) if path.is_file() else MISSING
    except (OSError, ValueError):
        return MISSING


@lru_cache(maxsize=4096)
def name_of(absolute: str) -> str | None:
    """Returns None for a file that is no part of a bot."""
    path = Path(absolute)
    if path.suffix in _NUMBA_CACHES or "__pycache__" in path.parts or path.parent.suffix.endswith("-info"):
        return None
    for package, root in _packages().items():
        if path.is_relative_to(root):
            return package if path.suffix == ".py" else f"{package}/{path.relative_to(root).as_posix()}"
    return None if any(map(path.is_relative_to, _library_folders())) else absolute


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or (events := _events.get()) is None:
        return
    # An error here would fail the bot's own call. A descriptor has no path, nor has bytecode always a source.
    with suppress(TypeError, ValueError, OSError):
        path = os.path.abspath(os.fsdecode(arguments[1 if event == "os.rename" else 0]))  # noqa: PTH100
        if path.endswith(".pyc"):  # An import reads only the cached bytecode.
            events.append(("read", source_from_cache(path)))
        elif event == "open":
            events.append(("write" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "read", path))
        else:
            events.append(("write" if event == "os.rename" else "connect", path))


@cache
def _packages() -> dict[str, Path]:
    """Each package's folder, or its file if it is a single module."""
    names = {"crayonrails", *BOTS.packages, *PluginGroup[object]("part").packages}
    specs = filter(None, map(find_spec, sorted(names)))
    return {spec.name: Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))) for spec in specs}


@cache
def _library_folders() -> list[str]:
    python = [sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib", "purelib", "platlib")]
    return [*python, *site.getsitepackages(), site.getusersitepackages(), *_SYSTEM_FOLDERS]
