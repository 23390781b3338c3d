"""Ends a worker process that stalls, and records where a job was when its process died."""

import faulthandler
import multiprocessing
import os
import shutil
import time
from collections.abc import MutableSequence
from itertools import dropwhile, takewhile
from pathlib import Path
from threading import Thread
from typing import ClassVar, NamedTuple, NoReturn

NO_MARK = (-1, 0)
_SLACK = 0.01
"""A stall may be noticed late by this share of its limit, since each restart of the timer starts a thread."""
_MAX_SECONDS = 1e6
"""Windows cannot time much more."""
_RAISED = "Raised "
# The fault handler writes paths in ASCII.
_KIT_FOLDER = f"{Path(__file__).parents[1]}{os.sep}".encode("ascii", "backslashreplace").decode()


class Death(NamedTuple):
    """The end of a worker process: the job's last mark, the exit status, and what the watchdog wrote."""

    mark: tuple[int, ...]
    status: int | None
    report: str

    @property
    def stalled(self) -> bool:
        return self.report.startswith("Timeout")

    @property
    def cause(self) -> str:
        return self.report.removeprefix(_RAISED) if self.report.startswith(_RAISED) else f"status {self.status}"

    @property
    def own_frames(self) -> list[str]:
        """The frames of the innermost code from outside the kit, such as a bot's, in a traceback's order."""
        in_python = self.report.partition("C stack trace")[0]  # Python 3.14 adds one.
        main_thread = in_python.rpartition("(most recent call first)")[2]
        frames = [line for line in main_thread.splitlines() if line.startswith("  File")]
        outside_kit = dropwhile(lambda frame: _KIT_FOLDER in frame, frames)
        return list(takewhile(lambda frame: _KIT_FOLDER not in frame, outside_kit))[::-1]


class Watchdog:
    """Writes a traceback to `path` on a stall, a fatal signal or `os._exit`, and ends this process with its parent."""

    current: ClassVar["Watchdog"]
    """Set in a worker process only."""
    deaths: list[Death]
    """The earlier tries at the running job."""

    def __init__(self, mark: MutableSequence[int], path: Path) -> None:
        self._mark, self._path, self._file = mark, path, path.open("wb", buffering=0)
        self._seconds = self._restart_at = 0.0
        faulthandler.enable(self._file, all_threads=False)
        self._exit_at_once = os._exit
        os._exit = self._exit_with_traceback
        Thread(target=self._follow_parent, daemon=True).start()

    def mark(self, mark: tuple[int, int], seconds: float) -> None:
        """Records how far the job is. Without another call in `seconds` the process ends, even if the GIL is held."""
        self._mark[:] = mark
        if (now := time.monotonic()) >= self._restart_at or seconds != self._seconds:
            self._seconds, seconds = seconds, min(_MAX_SECONDS, seconds)
            self._restart_at = now + _SLACK * seconds
            faulthandler.dump_traceback_later((1 + _SLACK) * seconds, file=self._file, exit=True)

    def stop(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._restart_at = 0.0

    def report(self, error: Exception) -> None:
        self._file.write(f"{_RAISED}{error!a}".encode())

    def _exit_with_traceback(self, status: int) -> NoReturn:
        faulthandler.dump_traceback(self._file, all_threads=False)
        self._exit_at_once(status)

    def _follow_parent(self) -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            self._file.close()  # Windows cannot delete an open file.
            shutil.rmtree(self._path.parent, ignore_errors=True)
            self._exit_at_once(0)
