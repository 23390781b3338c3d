"""The base class of every bot, and how a bot is found by name."""

import importlib.util
import random
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from crayonrails.actions import Action
from crayonrails.board import Board
from crayonrails.errors import BadInput
from crayonrails.names import Names
from crayonrails.plugins import PluginGroup
from crayonrails.reasons import Explain
from crayonrails.referee.deck import random_stream
from crayonrails.system.console import note
from crayonrails.system.files import user_path
from crayonrails.view import View

_CALLERS = ("crayonrails", "contextlib", "importlib", "_frozen_importlib", "_frozen_importlib_external")


class Budget(NamedTuple):
    """How long a searching bot may think. If neither limit is set, the bot uses its default."""

    seconds: float | None = None
    """Wall time for a turn."""
    samples: int | None = None
    """Positions to evaluate for a decision. Unlike time, this gives the same game on any machine."""


OWN_BUDGET = Budget()


class Bot(ABC):
    """Subclass it and write `act`. One object plays one seat of one game, in the arena or over a socket."""

    rng: random.Random = random.Random()
    """The bot's own random stream. Use it so that the same seed gives the same game."""

    explain: Explain | None = None
    """If it is set, call it with the reasons for each decision, as text or as `Reasons`."""

    budget: Budget = OWN_BUDGET

    @classmethod  # noqa: B027
    def warm_up(cls) -> None:
        """Does slow work that a process needs once, such as compiling. It runs before the bot takes a seat."""

    def prepare(self, board: Board) -> None:  # noqa: B027
        """Called once before the first `act`."""

    @abstractmethod
    def act(self, view: View) -> Action:
        """Returns the next action. It is called repeatedly until the turn is over."""


class BotType(NamedTuple):
    """A bot class with its name and budget. Calling it makes a bot."""

    name: str
    cls: type[Bot]
    budget: Budget = OWN_BUDGET
    file: Path | None = None  # The user's file that defines the bot.

    def __call__(self) -> Bot:
        bot = self.cls()
        bot.budget = self.budget
        return bot

    def create(self, seed: int, seat: int, explain: Explain | None = None) -> Bot:
        return seat_bot(self(), seed, seat, explain)


BotLoader = Callable[[str, Path], BotType]
"""Loads the bot that the user named. Relative paths start from the given folder."""

BOTS = PluginGroup[type[Bot]]("bot")
BOT_KINDS = PluginGroup[BotLoader]("bot_kind")
"""Each entry is named by the suffix that marks its kind of bot, such as `.toml`."""


def seat_bot(bot: Bot, seed: int, seat: int, explain: Explain | None = None) -> Bot:
    """Gives a new bot the random stream for its seat, and its `explain` callback."""
    bot.rng = random_stream(seed, "bot", seat)
    bot.explain = explain
    return bot


def bot_traceback(error: BaseException) -> str:
    """The traceback of a bot's error, from the first frame of the bot's own code."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").partition(".")[0] in _CALLERS:
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    return text.encode(errors="backslashreplace").decode()  # JSON cannot carry half a surrogate pair.


@contextmanager
def report_failure(what: str) -> Iterator[None]:
    """Wraps a bot's code that runs before a game. An exception is printed, and becomes a one-line `BadInput`."""
    try:
        yield
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        note(bot_traceback(error))
        raise BadInput(f"{what} raised {type(error).__name__}, as shown above") from error


def installed_bot(name: str) -> BotType:
    """A bot from the entry points `crayonrails.bots`. No path is opened, so `name` may come from the network."""
    name = BOTS.names.resolve(name)
    with report_failure(f"importing the bot {name!r}"):
        cls = BOTS.load(name)
    if not _is_bot(cls):
        raise BadInput(f"the entry point of the bot {name!r} is not a subclass of crayonrails.Bot that defines act")
    return BotType(name, cls)


def find_bot(name: str, folder: Path = Path(), budget: Budget = OWN_BUDGET) -> BotType:
    """An installed bot, `path.py:Class` or `profile.toml`. This runs the file, so `name` must not be remote."""
    lowered = name.strip().lower()
    for suffix in BOT_KINDS.installed:
        if lowered.endswith(suffix):
            return BOT_KINDS.load(suffix)(name, folder)._replace(budget=budget)
    file, _, class_name = name.strip().rpartition(":")
    if not file.strip().lower().endswith(".py"):
        if lowered.endswith(".py"):
            raise BadInput(f"{name}: name the bot's class too, as in {name}:MyBot")
        return installed_bot(name)._replace(budget=budget)
    path = (folder / user_path(file)).absolute()
    classes = _bots_in(path)
    if class_name not in classes:
        class_name = Names(f"bot class in {file}:", classes).resolve(class_name)
    return BotType(class_name, classes[class_name], budget, path)


@cache
def _bots_in(path: Path) -> dict[str, type[Bot]]:
    # The name is private so that a user's agent.py or maps.py cannot shadow a package.
    module_name = f"_crayonrails_bot_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise BadInput(f"{path}: there is no such Python file")
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    with report_failure(f"importing {path}"):
        spec.loader.exec_module(module)
    classes = {name: value for name, value in vars(module).items() if _is_bot(value)}
    if not classes:
        raise BadInput(f"{path}: no class there subclasses crayonrails.Bot and defines act")
    return classes


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and not value.__abstractmethods__
