"""The bots of an arena, in a form that can be sent to another process."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from crayonrails.arena.file_use import name_of, watching
from crayonrails.bot import OWN_BUDGET, Bot, BotType, Budget, find_bot, report_failure
from crayonrails.names import numbered
from crayonrails.plugins import WEIGHTS_VARIABLE


class Entrant(NamedTuple):
    """`make` returns a new bot for each game. It must pickle: a class, a module's function or a `partial` of one."""

    name: str
    make: Callable[[], Bot]
    trusted: bool = False
    """Whether the bot never hangs or ends its process, so that a short run needs no workers."""

    def warm_up(self) -> set[str]:
        """Returns the files that the bot's class has used, named as in `file_use`."""
        with report_failure(f"warming up {self.name}"):
            if isinstance(self.make, NamedBot):
                cls = self.make.find().cls
            else:
                cls = self.make if isinstance(self.make, type) else type(self.make())
            return warm_up_once(cls) | _files_of(cls)

    def file(self) -> Path | None:
        """The user's Python file or profile that a named bot comes from."""
        return self.make.find().file if isinstance(self.make, NamedBot) else None


@dataclass(frozen=True)
class NamedBot:
    """Makes a bot from a name or `path.py:Class`. A file's class does not pickle, so each process looks it up."""

    name: str
    folder: str
    """Where a relative path starts. A `Path` made on Windows would not unpickle on another system."""
    budget: Budget = OWN_BUDGET

    def find(self) -> BotType:
        files: set[str] = set()
        with watching(files):
            bot = find_bot(self.name, Path(self.folder), self.budget)
        # Another class of the same file is found without reading it again.
        _files_of(bot.cls).update(files, _names([bot.file]))
        return bot

    def __call__(self) -> Bot:
        return self.find()()


def named_entrants(names: Sequence[str], budget: Budget = OWN_BUDGET) -> list[Entrant]:
    """Takes the names that `--bots` takes. A repeated name is numbered: swift, swift-2."""
    makers = [NamedBot(name, str(Path.cwd()), budget) for name in names]
    bots = [make.find() for make in makers]
    stock = {entry.value for entry in distribution("crayonrails").entry_points}
    return [
        Entrant(shown, make, f"{bot.cls.__module__}:{bot.cls.__name__}" in stock)
        for shown, make, bot in zip(numbered(bot.name for bot in bots), makers, bots, strict=True)
    ]


def warm_up_once(cls: type[Bot]) -> set[str]:
    """Returns the files that warming up used. It is repeated for another folder of weights."""
    return _warm_up(cls, os.environ.get(WEIGHTS_VARIABLE, ""))


@cache
def _warm_up(cls: type[Bot], weights: str) -> set[str]:
    files: set[str] = set()
    with watching(files):
        cls.warm_up()
    return files


@cache
def _files_of(cls: type[Bot]) -> set[str]:
    """The files of the class and its bases. `NamedBot.find` adds those that importing it used."""
    return _names(getattr(sys.modules.get(base.__module__), "__file__", None) for base in cls.__mro__)


def _names(paths: Iterable[Path | str | None]) -> set[str]:
    return {name for path in filter(None, paths) if (name := name_of(os.path.abspath(path)))}  # noqa: PTH100
