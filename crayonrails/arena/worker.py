"""A child process that plays fixtures, so that a bot which crashes or hangs costs only its own game.

A `ProcessPoolExecutor` would lose every game in flight with one process, and could not tell whose fault that was.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import MutableSequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from pickle import PicklingError
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from crayonrails.arena.entrants import NamedBot
from crayonrails.arena.fixtures import Fixture
from crayonrails.arena.identity import Environment
from crayonrails.arena.play import Crash, Played, play_watched
from crayonrails.arena.watchdog import Watchdog, is_stall, own_frames
from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError

STALL_SECONDS = 300.0
_BOARDS_KEPT = 16
_NOBODY = (-1, 0)
_SPAWN = multiprocessing.get_context("spawn")


class Worker:
    """Its process starts with the first game. One thread plays through it, and any thread may close it."""

    def __init__(self, stall_seconds: float = STALL_SECONDS) -> None:
        self._stall_seconds = stall_seconds
        self._last_call: Any = _SPAWN.RawArray("q", 2)
        """The seat and the number of the latest call into a bot."""
        self._process: BaseProcess | None = None
        self._lock = Lock()
        self._closed = False

    def play(self, fixture: Fixture, environment: Environment, keep_log: bool) -> Played:
        """If a bot brings the process down, plays the game again with that bot resigning at the fatal call."""
        crashes: dict[int, Crash] = {}
        died_before = False
        while True:
            process = self._running_process()
            with suppress(EOFError, OSError):  # A death in mid-message is a plain OSError.
                self._send(fixture, environment, keep_log, crashes)
                return self._receive(process)
            words = self._post_mortem(process)
            seat, call = self._last_call
            # One death may be the system's doing: only a second is held against a bot.
            if is_stall(words) or died_before:
                if seat < 0:
                    raise CrayonError(f"a worker process ended before game {fixture.game} began")
                cause = (
                    f"it gave no action in {_patience(self._stall_seconds, call):g} s"
                    if is_stall(words)
                    else f"it ended its process with status {process.exitcode}"
                )
                crashes[seat] = Crash(
                    call, "\n".join([cause, *own_frames(words)]), "clock" if is_stall(words) else "error"
                )
            died_before = True

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._discard_process()

    def _running_process(self) -> BaseProcess:
        with self._lock:
            self._check_open()
            self._process = self._process or self._start()
            return self._process

    def _start(self) -> BaseProcess:
        self._folder = TemporaryDirectory(prefix="crayonrails-", ignore_cleanup_errors=True)
        self._last_words = Path(self._folder.name, "traceback")
        self._last_words.touch()
        self._boards: list[Board] = []
        self._pipe, far_end = _SPAWN.Pipe()
        with far_end:
            # Python waits at exit for any child but a daemon, and this one waits for its next game.
            arguments = far_end, self._last_call, self._last_words, self._stall_seconds
            process = _SPAWN.Process(target=_serve, args=arguments, daemon=True)
            process.start()
        return process

    def _send(self, fixture: Fixture, environment: Environment, keep_log: bool, crashes: dict[int, Crash]) -> None:
        self._last_call[:] = _NOBODY
        board = self._boards.index(fixture.board) if fixture.board in self._boards else fixture.board
        try:
            self._pipe.send((board, fixture.without_board(), environment, keep_log, crashes))
        except (PicklingError, AttributeError, TypeError) as error:
            raise BadInput(f"a bot of game {fixture.game} cannot be sent to a worker: {error}") from None
        _recall(self._boards, board)

    def _receive(self, process: BaseProcess) -> Played:
        while not self._pipe.poll(1):
            if not process.is_alive():  # A child of the bot's may keep the pipe open.
                raise EOFError
        answer: Played | BadInput = self._pipe.recv()
        if isinstance(answer, BadInput):
            raise answer
        return answer

    def _post_mortem(self, process: BaseProcess) -> str:
        with self._lock:
            self._check_open()
            process.join(5)
            words = self._last_words.read_text("ascii")
            self._discard_process()
        return words

    def _check_open(self) -> None:
        if self._closed:
            raise CrayonError("the arena is closed")

    def _discard_process(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None
            self._folder.cleanup()


def _patience(stall_seconds: float, call: int) -> float:
    """Making a bot may include compiling, which a short limit on actions must not cut off."""
    return stall_seconds if call else max(stall_seconds, STALL_SECONDS)


def _recall(kept: list[Board], sent: Board | int) -> Board:
    """Both ends keep the same list, so that a board is sent once and then named by its index."""
    if isinstance(sent, int):
        return kept[sent]
    kept[:] = *kept[1 - _BOARDS_KEPT :], sent
    return sent


def _serve(pipe: Connection, last_call: MutableSequence[int], last_words: Path, stall_seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    multiprocessing.current_process().daemon = False  # A bot may start processes of its own.
    os.dup2(2, 1)  # A bot's prints must not spoil the result.
    sys.stdout = sys.stderr
    watchdog = Watchdog(last_words)

    def on_call(seat: int, call: int) -> None:
        last_call[:] = seat, call
        watchdog.allow(_patience(stall_seconds, call))

    boards: list[Board] = []
    with suppress(EOFError, ConnectionError):
        while True:
            board, on_board, environment, keep_log, crashes = pipe.recv()
            environment.enter()
            fixture = on_board(board=_recall(boards, board))
            on_call(*_NOBODY)
            answer: Played | BadInput
            try:
                answer = play_watched(fixture, environment.files | _find_bots(fixture), keep_log, crashes, on_call)
            except BadInput as error:
                answer = error
            watchdog.rest()
            pipe.send(answer)


def _find_bots(fixture: Fixture) -> set[str]:
    """Returns their files. A machine that lacks a bot must stop the run, and not count a forfeit against that bot."""
    return {name for entrant in fixture.seats if isinstance(entrant.make, NamedBot) for name in entrant.warm_up()}
