"""The self-play runner of all training."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from agent.models.store import save_weights
from agent.parts.part import Part
from agent.parts.planning_bot import PlanningBot
from agent.tours.chooser import Chooser
from agent.tours.warmup import load_kernels
from agent.training.boards import seats_for
from agent.training.checkpoint import SavedResults, progress_folder
from crayonrails import Board
from crayonrails.local import play_game
from crayonrails.pool import Pool
from crayonrails.system.atomic import check_output
from crayonrails.system.console import note, progress

T = TypeVar("T")


class Episode(NamedTuple):
    """One seat's game. The `chooser` holds whatever it recorded, and `turns` is the length of the game."""

    chooser: Chooser
    turns: int
    goal_met: bool
    won: bool
    cash: int


def play_table(board: Board, players: int, deal: int, parts: Callable[[int], Sequence[Part]]) -> list[Episode]:
    """Plays one game with as near to `players` seats as the board allows. `parts(seat)` makes up each seat's bot."""
    bots = [PlanningBot(*parts(seat)) for seat in range(seats_for(board, players))]
    end = play_game(board, bots, deal)
    return [
        Episode(bot.chooser, end.round, player.goal_met, seat == end.winner, player.cash)
        for seat, (bot, player) in enumerate(zip(bots, end.players, strict=True))
    ]


def batches(numbers: range, size: int) -> list[range]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]


class SelfPlayRunner(AbstractContextManager["SelfPlayRunner"]):
    """Runs batches of games in a `Pool`. While `folder` is set, it saves each result there and repeats none."""

    def __init__(self, workers: int | None = 0, scheduler: str | None = None) -> None:
        self._pool = Pool(workers, scheduler)
        self.folder: Path | None = None

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def run(
        self, label: str, jobs: Sequence[Callable[[], T]], shape: type[T] | None = None, inputs: object = None
    ) -> list[T]:
        """Returns the results in the jobs' order, so that they do not depend on where or when the jobs ran.

        Results are saved only if their `shape` is given. They are filed under the `label` and a digest of `inputs`,
        which is whatever the jobs depend on apart from the command's settings.
        """
        saved = SavedResults(self.folder, label, shape, inputs) if self.folder and shape else None
        results = saved.load() if saved else {}
        pending = [(index, job) for index, job in enumerate(jobs) if index not in results]
        load_kernels()  # The workers then find the kernels in the cache.
        with progress(label, len(pending)) as advance:
            for index, result in self._pool.as_completed(pending):
                results[index] = saved.add(index, result) if saved else result
                advance()
        return [results[index] for index in range(len(jobs))]

    def step(self, label: str, compute: Callable[[], T], shape: type[T]) -> T:
        """Runs a step between the games, such as a fit, in this process, unless its result is saved."""
        if not self.folder:
            return compute()
        saved = SavedResults(self.folder, label, shape)
        return found[0] if (found := saved.load()) else saved.add(0, compute(), sync=True)

    def train(self, trainers: Mapping[Path, Callable[[], object]], settings: object, overwrite: bool) -> None:
        """Writes each trainer's weights to its path. It resumes an earlier run with equal `settings`."""
        root = progress_folder(next(iter(trainers)).parent, settings)
        # Weights are saved here first, so that a resumed run can tell its own files from the user's.
        saved = SavedResults(root, "weights", str)
        finished = saved.load()
        unwritten = {index: path for index, path in enumerate(trainers) if not _holds(path, finished.get(index))}
        for path in unwritten.values():
            check_output(path, overwrite)
        for index, path in unwritten.items():
            self.folder = root / path.stem
            if index not in finished:
                note(f"Training {path.stem}")
                finished[index] = saved.add(index, msgspec.json.encode(trainers[path]()).decode(), sync=True)
            shutil.rmtree(self.folder, ignore_errors=True)
            save_weights(path, msgspec.Raw(finished[index]), overwrite=overwrite)
        shutil.rmtree(root, ignore_errors=True)


def _holds(path: Path, json: str | None) -> bool:
    return bool(json and path.is_file() and b"".join(path.read_bytes().split()) == b"".join(json.encode().split()))
