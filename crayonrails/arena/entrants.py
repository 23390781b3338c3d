"""The bots of an arena, in a form that can be sent to another process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from inspect import getsourcefile
from pathlib import Path
from typing import NamedTuple

from crayonrails.bot import OWN_BUDGET, Bot, BotType, Budget, find_bot, showing_failure
from crayonrails.names import numbered


class Entrant(NamedTuple):
    """`make` returns a new bot for each game. It must pickle: a class, a module's function or a `partial` of one."""

    name: str
    make: Callable[[], Bot]
    trusted: bool = False
    """It neither hangs nor ends its process, so a small job may play it in the caller's."""

    def warm_up(self) -> None:
        with showing_failure(f"warming up {self.name}"):
            if isinstance(self.make, NamedBot):
                warm_up_once(self.make.find().cls)
            else:
                warm_up_once(self.make if isinstance(self.make, type) else type(self.make()))

    def source(self) -> bytes:
        """The file that defines a named bot, to tell when it has been edited."""
        if not isinstance(self.make, NamedBot):
            return b""
        file = self.make.find().file or getsourcefile(self.make.find().cls)
        return Path(file).read_bytes() if file and Path(file).is_file() else b""


@dataclass(frozen=True)
class NamedBot:
    """Makes the bot of a name or `path.py:Class`. A file's class does not pickle, so each process finds it anew."""

    name: str
    folder: str
    """Where a relative path starts. A `Path` made on Windows would not unpickle on another system."""
    budget: Budget = OWN_BUDGET

    def find(self) -> BotType:
        return find_bot(self.name, Path(self.folder), self.budget)

    def __call__(self) -> Bot:
        return self.find()()


def named_entrants(names: Sequence[str], budget: Budget = OWN_BUDGET) -> list[Entrant]:
    """The bots that `--bots` would name. A repeated one is numbered: swift, swift-2."""
    bots = [find_bot(name) for name in names]
    stock = {entry.value for entry in distribution("crayonrails").entry_points}
    return [
        Entrant(shown, NamedBot(name, str(Path.cwd()), budget), f"{bot.cls.__module__}:{bot.cls.__name__}" in stock)
        for shown, name, bot in zip(numbered(bot.name for bot in bots), names, bots, strict=True)
    ]


@cache
def warm_up_once(cls: type[Bot]) -> None:
    cls.warm_up()
