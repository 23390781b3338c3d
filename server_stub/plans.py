"""Turns a setup from the network into a game that the server is willing to host. It is slow: keep it off the loop."""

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
from crayonrails.referee.game import cards_in_play, check_table
from crayonrails.rules import checked_rules

_EVENT_PLACES_A_MILEPOST = 10
"""This many take as much memory."""

_warming = Lock()
_boards_in_use: WeakValueDictionary[bytes, Board] = WeakValueDictionary()


class Plan(NamedTuple):
    board: Board
    players: int
    bots: tuple[BotType, ...]
    seed: int | None = None
    casual: bool = False
    pause_seconds: float = 0
    hints: bool = False

    def is_like(self, other: "Plan") -> bool:
        """Whether a player who asked for one game would be content with the other."""
        return (self.board.file, self.board.rules, *self[1:]) == (other.board.file, other.board.rules, *other[1:])

    def is_usual(self, usual: Board) -> bool:
        """Whether a player who asked for nothing would be content with it. Who else has a seat does not count."""
        return self.is_like(Plan(usual, self.players, self.bots))

    def rules_unlike(self, usual: Board) -> dict[str, Any]:
        ours, theirs = msgspec.to_builtins(self.board.rules), msgspec.to_builtins(usual.rules)
        return {key: value for key, value in ours.items() if value != theirs[key]}


class Planner:
    """`board` is for the games that name none. `rules` hold on every board, unless a setup overrides them."""

    def __init__(self, limits: Limits, board: BoardFile, rules: Mapping[str, Any]) -> None:
        self._limits = limits
        self._board = board
        self._rules = checked_rules(rules)

    def plan(self, setup: Setup) -> Plan:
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
            self._check_size(_size_of(setup.board))
            board = shared_board(setup.board, rules)
            self._check_size(len(board.terrain))
        check_table(board, players, cards_in_play(board))
        hints = setup.casual if setup.hints is None else setup.hints
        return Plan(board, players, bots, setup.seed, setup.casual, setup.pause_seconds, hints)

    def _check_size(self, mileposts: int) -> None:
        if mileposts > (limit := self._limits.mileposts_a_board):
            raise BadInput(f"the board has {mileposts:,} mileposts, and this server takes at most {limit:,}")


def shared_board(board: str | BoardFile, rules: Mapping[str, Any]) -> Board:
    """A board takes megabytes, so games with the same one share it."""
    return _board_from(msgspec.json.encode((board, rules)))


def weight_of(board: Board) -> int:
    """Its memory, in mileposts."""
    return len(board.terrain) + sum(map(len, board.event_areas.values())) // _EVENT_PLACES_A_MILEPOST


def warm_up(bots: Iterable[BotType]) -> None:
    for bot in bots:
        with _warming:
            _warm_up_once(bot)


@cache
def _warm_up_once(bot: BotType) -> None:
    bot.cls.warm_up()


@lru_cache(maxsize=8)
def _board_from(encoded: bytes) -> Board:
    if in_use := _boards_in_use.get(encoded):
        return in_use
    board, rules = msgspec.json.decode(encoded, type=tuple[str | BoardFile, dict[str, Any]])
    made = installed_board(board, rules) if isinstance(board, str) else Board(board, rules)
    return _boards_in_use.setdefault(encoded, made)


def _size_of(board: str | BoardFile) -> int:
    """The mileposts of a board before it is made. A name states its size after the seed: `generated:7:60x40`."""
    if isinstance(board, BoardFile):
        return sum(len(row) - row.count(NO_MILEPOST) for row in board.terrain)
    size = "".join(board.split(":", 2)[2:]).replace("_", "")
    return math.prod(map(int, re.findall(r"\d+", size)))
