"""How a worker process that crashes or stalls leaves word of where its bot stood, and how that is read."""

import faulthandler
import multiprocessing
import os
import shutil
import time
from itertools import dropwhile, takewhile
from pathlib import Path
from threading import Thread
from typing import NoReturn

_SLACK = 0.01
"""A stall is noticed at most this share late, since winding the watchdog at every action would start a thread each."""
_LONGEST_SECONDS = 1e6
"""Windows cannot time much more."""
# The fault handler writes paths in ASCII.
_KIT_FOLDER = f"{Path(__file__).parents[1]}{os.sep}".encode("ascii", "backslashreplace").decode()


class Watchdog:
    """Has a stall, a fatal signal or `os._exit` leave a traceback at `path`, and ends this process with its parent."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = path.open("wb")
        self._patience = self._wind_again_at = 0.0
        faulthandler.enable(self._file, all_threads=False)
        self._exit_at_once = os._exit
        os._exit = self._exit_with_traceback
        Thread(target=self._follow_parent, daemon=True).start()

    def allow(self, seconds: float) -> None:
        """Ends the process unless it is called again in time, even while the bot holds the interpreter's lock."""
        if (now := time.monotonic()) >= self._wind_again_at or seconds != self._patience:
            self._patience, seconds = seconds, min(_LONGEST_SECONDS, seconds)
            self._wind_again_at = now + _SLACK * seconds
            faulthandler.dump_traceback_later((1 + _SLACK) * seconds, file=self._file, exit=True)

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._wind_again_at = 0.0

    def _exit_with_traceback(self, status: int) -> NoReturn:
        faulthandler.dump_traceback(self._file, all_threads=False)
        self._exit_at_once(status)

    def _follow_parent(self) -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            self._file.close()  # Windows deletes no open file.
            shutil.rmtree(self._path.parent, ignore_errors=True)
            self._exit_at_once(0)


def is_stall(words: str) -> bool:
    return words.startswith("Timeout")


def own_frames(words: str) -> list[str]:
    """The bot's frames, outermost first as in a traceback."""
    in_python = words.partition("C stack trace")[0]  # Python 3.14 adds one.
    main_thread = in_python.rpartition("(most recent call first)")[2]
    frames = [line for line in main_thread.splitlines() if line.startswith("  File")]
    from_the_bot = dropwhile(lambda frame: _KIT_FOLDER in frame, frames)
    return list(takewhile(lambda frame: _KIT_FOLDER not in frame, from_the_bot))[::-1]
