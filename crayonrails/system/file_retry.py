"""Windows neither replaces a file that somebody has open, nor opens one that is just being replaced."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_WINDOWS = sys.platform == "win32"
_PAUSE_SECONDS = 0.02


def when_free(operation: Callable[[], T], seconds: float) -> T:
    """Repeats `operation` for up to `seconds` while Windows refuses it. Elsewhere it is called once."""
    for _ in range(round(seconds / _PAUSE_SECONDS) if _WINDOWS else 0):
        try:
            return operation()
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    return operation()
