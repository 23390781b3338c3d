"""Child processes that run one job at a time, so that a crash or a stall costs only that job.

A `ProcessPoolExecutor` would lose every running job with one process, and could not tell which job was at fault.
"""

import io
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import MutableSequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from queue import LifoQueue
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from crayonrails.board import Board
from crayonrails.errors import BadInput, CrayonError
from crayonrails.pool.watchdog import NO_MARK, Death, Watchdog

MAX_TRIES = 3
"""A job is given up when its process has died this often at the same mark."""
_SPAWN = multiprocessing.get_context("spawn")

# A board takes long to build, so it is pickled apart from its jobs, and a worker builds it only once.
_dump_board = lru_cache(16)(pickle.dumps)
_load_board = lru_cache(16)(pickle.loads)


def pack(job: object) -> list[bytes]:
    """Returns the pickle of the job, followed by those of the boards that it refers to."""
    pickler = _Pickler(data := io.BytesIO())
    pickler.boards = {}
    try:
        pickler.dump(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise BadInput(f"a bot or its settings cannot be sent to a worker: {error}") from None
    return [data.getvalue(), *map(_dump_board, pickler.boards)]


class _Pickler(ForkingPickler):
    boards: dict[Board, int]

    def persistent_id(self, value: object) -> int | None:
        return self.boards.setdefault(value, len(self.boards)) if isinstance(value, Board) else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, job: bytes, *boards: bytes) -> None:
        super().__init__(io.BytesIO(job))
        self._boards = boards

    def persistent_load(self, index: int) -> object:
        return _load_board(self._boards[index])


class LocalWorkers:
    """Worker processes on this machine. They take jobs from `pack`, and return pickled results."""

    def __init__(self, count: int) -> None:
        self.max_queued = 4 * count
        self._workers = [_Worker() for _ in range(count)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(count)

    def submit(self, *job: bytes) -> Future[bytes]:
        return self._threads.submit(self.run, *job)

    def run(self, *job: bytes) -> bytes:
        """Several threads may call this at once."""
        worker = self._idle.get()
        try:
            return worker.run(*job)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown(cancel_futures=True)


class _Worker:
    """A process that starts with the first job. One thread at a time runs jobs, and any thread may close it."""

    def __init__(self) -> None:
        self._mark: Any = _SPAWN.RawArray("q", len(NO_MARK))
        self._process: BaseProcess | None = None
        self._lock = Lock()
        self._closed = False

    def _start(self) -> BaseProcess:
        self._folder = TemporaryDirectory(prefix="crayonrails-", ignore_cleanup_errors=True)
        self._report = Path(self._folder.name, "traceback")
        self._report.touch()
        self._boards: tuple[bytes, ...] = ()  # Those of the last job, which the process still has.
        self._pipe, far_end = _SPAWN.Pipe()
        with far_end:
            # At exit Python waits for any child but a daemon, and this child would wait for its next job.
            process = _SPAWN.Process(target=_serve, args=(far_end, self._mark, self._report), daemon=True)
            process.start()
        return process

    def run(self, job: bytes, *boards: bytes) -> bytes:
        deaths: list[Death] = []
        while True:
            with self._lock:
                self._check_open()
                process = self._process = self._process or self._start()
            self._mark[:] = NO_MARK
            with suppress(EOFError, OSError):  # A death in the middle of a message is a plain OSError.
                self._pipe.send((job, () if boards == self._boards else boards, deaths))
                self._boards = boards
                while not self._pipe.poll(1):
                    if not process.is_alive():  # A child of the job may keep the pipe open.
                        raise EOFError
                return self._pipe.recv_bytes()
            with self._lock:
                self._check_open()
                process.join(5)
                report = self._report.read_text("ascii")
                self._kill()
            deaths.append(death := Death(tuple(self._mark), process.exitcode, report))
            if sum(each.mark == death.mark for each in deaths) == MAX_TRIES:
                raise CrayonError(f"a job ended its worker process {MAX_TRIES} times, last with {death.cause}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._kill()

    def _check_open(self) -> None:
        if self._closed:
            raise CrayonError("the pool of workers is closed")

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None
            self._folder.cleanup()


def _serve(pipe: Connection, mark: MutableSequence[int], report: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    multiprocessing.current_process().daemon = False  # A job may start processes of its own.
    os.dup2(2, 1)  # What a job prints must not spoil the command's result.
    sys.stdout = sys.stderr
    watchdog = Watchdog.current = Watchdog(mark, report)
    boards: tuple[bytes, ...] = ()
    with suppress(EOFError, ConnectionError):
        while True:
            job, sent, watchdog.deaths = pipe.recv()
            boards = sent or boards
            try:
                result = _Unpickler(job, *boards).load()()
            except BadInput as error:
                result = error
            except Exception as error:
                watchdog.report(error)
                raise
            watchdog.stop()
            pipe.send(result)
