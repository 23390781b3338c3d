"""Resolves a client's `Setup` into a game that the server will host. This is slow, so keep it off the event loop."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import msgspec

from crayonrails.board import Board
from crayonrails.boardfile import NO_MILEPOST, BoardFile
from crayonrails.bot import BotType, installed_bot
from crayonrails.errors import BadInput
from crayonrails.loader.load import installed_board
from crayonrails.messages import Limits, Setup
from crayonrails.referee.game import cards_in_play, check_setup
from crayonrails.rules import checked_rules

_EVENT_PLACES_PER_MILEPOST = 10
"""This many places in event cards' areas take as much memory as one milepost."""

_warm_up_lock = Lock()
_boards_in_use: WeakValueDictionary[bytes, Board] = WeakValueDictionary()


class GameConfig(NamedTuple):
    board: Board
    players: int
    bots: tuple[BotType, ...]
    seed: int | None = None
    casual: bool = False
    pause_seconds: float = 0
    hints: bool = False

    def matches(self, other: "GameConfig") -> bool:
        """Whether a player who asked for one game would be content with the other."""
        return (self.board.file, self.board.rules, *self[1:]) == (other.board.file, other.board.rules, *other[1:])

    def is_default(self, default_board: Board) -> bool:
        """Whether a player who asked for nothing would be content with this game. The seats do not count."""
        return self.matches(GameConfig(default_board, self.players, self.bots))

    def changed_rules(self, default_board: Board) -> dict[str, Any]:
        ours, theirs = msgspec.to_builtins(self.board.rules), msgspec.to_builtins(default_board.rules)
        return {key: value for key, value in ours.items() if value != theirs[key]}


class SetupResolver:
    """`board` is for the games that name none. `rules` apply on every board, unless a setup overrides them."""

    def __init__(self, limits: Limits, board: BoardFile, rules: Mapping[str, Any]) -> None:
        self._limits = limits
        self._board = board
        self._rules = checked_rules(rules)

    def resolve(self, setup: Setup) -> GameConfig:
        """Raises `BadInput` for a setup that cannot or may not be played."""
        players = setup.players or max(2, len(setup.bots) + 1)
        clients = players - len(setup.bots)
        if clients < 0:
            raise BadInput(f"{len(setup.bots)} bots do not fit a game of {players} players")
        if setup.seed is not None and clients > 1:
            raise BadInput("a seed gives away the deck, so it can be chosen only in a game with no other client")
        bots = tuple(map(installed_bot, setup.bots))
        rules = self._rules | checked_rules(setup.rules)
        if setup.board is None:
            board = shared_board(self._board, rules)
        else:
            self._check_size(_count_mileposts(setup.board))
            board = shared_board(setup.board, rules)
            self._check_size(len(board.terrain))
        check_setup(board, players, cards_in_play(board))
        hints = setup.casual if setup.hints is None else setup.hints
        return GameConfig(board, players, bots, setup.seed, setup.casual, setup.pause_seconds, hints)

    def _check_size(self, mileposts: int) -> None:
        if mileposts > (limit := self._limits.mileposts_a_board):
            raise BadInput(f"the board has {mileposts:,} mileposts, and this server takes at most {limit:,}")


def shared_board(board: str | BoardFile, rules: Mapping[str, Any]) -> Board:
    """A board takes megabytes, so games with the same board and rules share one object."""
    return _board_from(msgspec.json.encode((board, rules)))


def memory_size(board: Board) -> int:
    """The memory that a board takes, in mileposts."""
    return len(board.terrain) + sum(map(len, board.event_areas.values())) // _EVENT_PLACES_PER_MILEPOST


def warm_up(bots: Iterable[BotType]) -> None:
    for bot in bots:
        with _warm_up_lock:
            _warm_up_once(bot)


@cache
def _warm_up_once(bot: BotType) -> None:
    bot.cls.warm_up()


@lru_cache(maxsize=8)
def _board_from(encoded: bytes) -> Board:
    if in_use := _boards_in_use.get(encoded):
        return in_use
    board, rules = msgspec.json.decode(encoded, type=tuple[str | BoardFile, dict[str, Any]])
    built = installed_board(board, rules) if isinstance(board, str) else Board(board, rules)
    return _boards_in_use.setdefault(encoded, built)


def _count_mileposts(board: str | BoardFile) -> int:
    """Counts a board's mileposts without building it. A name gives its size after the seed: `generated:7:60x40`."""
    if isinstance(board, BoardFile):
        return sum(len(row) - row.count(NO_MILEPOST) for row in board.terrain)
    size = "".join(board.split(":", 2)[2:]).replace("_", "")
    return math.prod(map(int, re.findall(r"\d+", size)))
