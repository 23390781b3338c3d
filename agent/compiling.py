"""The one way in which a function becomes a compiled kernel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from crayonrails.system.console import note

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Numba's cache watches only the kernel's own file, so a kernel uses no function or constant from another."""
    try:
        return cast(F, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(F, numba.njit(nogil=True)(function))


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
