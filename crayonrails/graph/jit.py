"""The decorators that compile a function with numba, and the cache that keeps the result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache

from crayonrails.system.console import note

as_int64: Any = np.int64
"""Numba compiles a kernel again for each width of integer that it is given, so callers widen their arguments."""

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache watches one file only, and fails the call if the disk is full or a cache file is damaged."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folders = Path(function.__code__.co_filename).parent, Path(__file__).parent
        self._cache_file._source_stamp = tuple(map(_source_digest, folders))

    def load_overload(self, *signature: object) -> object:
        try:
            return super().load_overload(*signature)
        except Exception:  # Unpickling may raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *compiled: object) -> None:
        with suppress(Exception):
            super().save_overload(*compiled)


@cache
def _source_digest(folder: Path) -> bytes:
    return sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).digest()


def kernel(function: F) -> F:
    """Compiles on first use. A kernel may use names from its own package and this one, which the cache watches."""
    compiled = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # No cache folder is writable.
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A helper that is compiled into the kernels that call it."""
    return cast(F, numba.njit(inline="always")(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, _: object) -> None:
        if not self.announced:
            _Announcer.announced = True
            note("Compiling the planner. This takes 10 to 30 seconds, once: the result is cached.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Tells the user if anything inside has to be compiled rather than loaded."""
    with event.install_listener("numba:compile", _Announcer()):
        yield
