"""The boards and deals of training. The boards are generated and varied, so that no model learns one by heart."""

from functools import lru_cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.boardfile import BoardFile, Card, Demand
from crayonrails.loader.load import installed_board
from crayonrails.referee.deck import random_stream
from crayonrails.rules import HAND_SIZE, Train

_SIZES = ("", "", "", ":48x72", ":44x84", ":84x48", ":72x56", ":50x50", ":42x42", ":74x74")
_UNUSUAL_SIZES = ("", "", "", ":24x24", ":27x27", ":30x30", ":24x60", ":24x44", ":42x42", ":84x84")
_TURN_LIMIT = 150
"""A player who has gone broke teaches nothing more after this many turns."""


class TrainingConfig(NamedTuple):
    """The settings that decide a model's games."""

    own_board: Board | None
    """None for varied generated boards."""
    games: int
    seed: int
    also: tuple[Board, ...] = ()
    """Boards that the value learns from beside the others."""
    broad: bool = False

    def board(self, index: int, events: bool = False) -> Board:
        return self.own_board or varied_board(self.seed, index, events, self.broad)

    def deal(self, *purpose: object) -> int:
        return random_stream(self.seed, "deal", *purpose).getrandbits(64)


@lru_cache(maxsize=8)
def varied_board(seed: int, index: int, events: bool = False, broad: bool = False) -> Board:
    """Boards vary in land, size, rules and payouts. `broad` ones vary further, and may have other trains."""
    rng = random_stream(seed, "board", index)
    name = f"generated:{rng.randrange(10**6, 10**9)}{rng.choice(_UNUSUAL_SIZES if broad else _SIZES)}"
    file, level = installed_board(name).file, rng.uniform(0.75, 1.4) if broad else rng.uniform(0.7, 1.08)
    cards = _repriced(file, rng, level, rng.uniform(0, 0.2), rng.uniform(0, 0.25))
    majors = sum(city.size == "major" for city in file.cities)
    rules: dict[str, Any] = {"events": events, "turn_limit": _TURN_LIMIT}
    rules["majors_to_win"] = majors - rng.choice([0, 1, 1, 1, 2])
    if rng.random() < 0.4:
        rules |= {"major_city_radius": 0, "reverse_anywhere": True, "city_limits": False}
    if broad:
        rules |= _other_trains(rng)
    return Board(replace(file, cards=cards), rules)


def _other_trains(rng: Random) -> dict[str, Any]:
    kind = rng.choice(["printed", "printed", "fast game", "faster", "one load", "one load"])
    if kind == "fast game":
        return {"fast_game": True, "majors_to_win": 0}
    slow, fast = (12, 16) if kind == "faster" else (9, 12)
    few, many = (1, 3) if kind == "one load" else (2, 2)
    return {"trains": to_builtins([Train("First", few, slow, ("Second",)), Train("Second", many, fast)])}


def variation_of(board: Board, seed: int, index: int) -> Board:
    """Returns the same land with other payouts, and with free reversing on or off."""
    rng = random_stream(seed, "variation", index)
    cards = _repriced(board.file, rng, rng.uniform(0.95, 1.25), rng.uniform(0, 0.1), 0)
    rules = {"turn_limit": _TURN_LIMIT, "reverse_anywhere": rng.random() < 0.5}
    return Board(replace(board.file, cards=cards), to_builtins(board.rules) | rules)


def _repriced(file: BoardFile, rng: Random, level: float, unevenness: float, steepness: float) -> tuple[Card, ...]:
    mean_payout = max(fmean(demand.payout for card in file.cards for demand in card), 1)

    def repriced(demand: Demand) -> Demand:
        factor = level * rng.lognormvariate(0, unevenness) * (demand.payout / mean_payout) ** steepness
        return replace(demand, payout=max(round(demand.payout * factor), 3))

    return tuple((repriced(first), repriced(second), repriced(third)) for first, second, third in file.cards)


def seats_for(board: Board, wanted: int) -> int:
    """Returns the number of players nearest to `wanted` that the board's rules and deck allow."""
    return 2 if board.rules.honeymoon else min(wanted, len(board.file.cards) // HAND_SIZE)
