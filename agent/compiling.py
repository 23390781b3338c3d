"""The one way in which a function becomes a compiled kernel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

from crayonrails.system.console import note

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own fails the call when the disk is full, and for good once a file is cut short or names a lost class."""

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


def kernel(function: F) -> F:
    """Numba's cache watches only the kernel's own file, so a kernel uses no function or constant from another."""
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
            self.announced = True
            note("Compiling the planner. This takes 10 to 20 seconds, once: the result is cached.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Tells the user if anything inside has to be compiled rather than loaded."""
    with event.install_listener("numba:compile", _Announcer()):
        yield
