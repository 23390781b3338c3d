"""Encodes a game for learning: actions as a fixed, numbered menu, and a view as numbers from 0 to 1."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from crayonrails.actions import Action, Backtrack, Deliver, Discard, Drop, EndTurn, LoseLoad, PickUp, Place, Upgrade
from crayonrails.board import Board
from crayonrails.boardfile import City, Demand
from crayonrails.position import Player
from crayonrails.queries.legal_actions import simple_actions
from crayonrails.queries.route import next_build, next_move
from crayonrails.rules import HAND_SIZE, SPENDING_LIMIT
from crayonrails.view import View

Array = NDArray[np.float32]

_SCALE = 100
"""Prices, payouts and steps are divided by this."""


class MenuOption(NamedTuple):
    """Depending on `kind`, `subject` indexes the board's cities, goods or trains, or the nine demands in hand."""

    kind: str
    subject: int = 0


class Menu:
    """A board's options. Builds and runs are named by their destination city, which keeps the list short."""

    def __init__(self, board: Board) -> None:
        self._cities = list(board.cities.values())
        fixed: dict[str, Sequence[Action]] = {
            "end_turn": [EndTurn()],
            "discard": [Discard()],
            "backtrack": [Backtrack()],
            "upgrade": [Upgrade(train) for train in board.trains],
            "deliver": [Deliver(card, demand) for card in range(HAND_SIZE) for demand in range(3)],
            "pick_up": [PickUp(good) for good in board.sources],
            "drop": [Drop(good) for good in board.sources],
            "lose_load": [LoseLoad(good) for good in board.sources],
            "place": [Place(city.at) for city in self._cities],
        }
        self._numbers = {action: number for number, action in enumerate(chain(*fixed.values()))}
        counts = {kind: len(actions) for kind, actions in fixed.items()}
        counts |= dict.fromkeys(("run_to", "build_to"), len(self._cities))
        self.options = [MenuOption(kind, subject) for kind, count in counts.items() for subject in range(count)]

    def legal(self, view: View) -> dict[int, Action]:
        """Maps the number of each legal option to the action that it stands for now."""
        turn, cities = view.position.turn, self._cities
        if view.position.ending or turn.seat != view.seat:
            return {}
        is_legal = cache(view.is_legal)  # The routes to many cities begin alike.
        legal = {self._numbers[each]: each for each in simple_actions(view) if each in self._numbers and is_legal(each)}
        for number, city in enumerate(cities if turn.steps_left else (), len(self._numbers)):
            if (route := view.train_route(city)) and (run := next_move(view, route, is_legal)):
                legal[number] = run
        for number, city in enumerate(cities if view.budget else (), len(self._numbers) + len(cities)):
            if (route := view.route(city)) and (build := next_build(view, view.seat, route, is_legal)):
                legal[number] = build
        return legal


class Features:
    """Tables of features. `flat` joins them into one vector of `space`, and `split` takes that apart again."""

    def __init__(self, board: Board, players: int) -> None:
        self._board = board
        self._goods = {good: number for number, good in enumerate(board.sources)}
        self._cities = {name: number for number, name in enumerate(board.cities)}
        shapes = {
            "turn": (6,),
            "players": (players, 6 + len(board.trains) + len(self._goods)),
            "cities": (len(self._cities), 10),
            "goods": (len(self._goods), 3),
            "demands": (3 * HAND_SIZE, 1 + len(self._goods) + len(self._cities)),
        }
        self._layout: spaces.Space[Any] = spaces.Dict({name: spaces.Box(0, 1, shape) for name, shape in shapes.items()})
        self.space = spaces.flatten_space(self._layout)

    def flat(self, view: View) -> Array:
        position, turn = view.position, view.position.turn
        demands = [demand for card in view.hand for demand in card]
        seats = [(view.seat + offset) % len(position.players) for offset in range(len(position.players))]
        tables = {
            "turn": [
                position.round / self._board.rules.turn_limit,
                turn.seat == view.seat,
                turn.steps_left / view.train.speed,
                turn.spent / SPENDING_LIMIT,
                turn.building,
                view.in_opening,
            ],
            "players": [self._player(view, seat, position.players[seat]) for seat in seats],
            "cities": [self._city(view, city, demands) for city in self._board.cities.values()],
            "goods": [self._good(view, good, demands) for good in self._goods],
            "demands": self._demands(demands),
        }
        return np.clip(np.asarray(spaces.flatten(self._layout, tables), np.float32), 0, 1)

    def split(self, flat: Array) -> dict[str, Array]:
        tables: dict[str, Array] = spaces.unflatten(self._layout, flat)
        return tables

    def _player(self, view: View, seat: int, player: Player) -> list[float]:
        board = self._board
        column, row = player.at or (0, 0)
        return [
            player.cash / (2 * max(view.position.cash_to_win, 1)),
            len(view.track.joined_majors(board, seat)) / len(board.majors),
            player.resigned,
            player.at is not None,
            column / max(map(len, board.file.terrain)),
            row / len(board.file.terrain),
            *(train == player.train for train in board.trains),
            *(player.loads.count(good) / board.trains[player.train].loads for good in self._goods),
        ]

    def _city(self, view: View, city: City, demands: list[Demand]) -> list[float]:
        link, run, loads = view.route(city), view.train_route(city), view.me.loads
        here = [demand for demand in demands if demand.city == city.name]
        return [
            city.size == "major",
            city is view.city,
            link is not None and not link.price,
            link.price / _SCALE if link else 1,
            run.price / _SCALE if run else 1,
            run.steps / _SCALE if run else 1,
            city.name in view.hazards.struck_cities,
            _best_payout(here),
            _best_payout(demand for demand in here if demand.good in loads),
            _best_payout(demand for demand in demands if demand.good in city.goods and demand.good not in loads),
        ]

    def _good(self, view: View, good: str, demands: list[Demand]) -> list[float]:
        wanted = _best_payout(demand for demand in demands if demand.good == good)
        return [good in view.me.loads, view.position.chips[good] > 0, wanted]

    def _demands(self, demands: list[Demand]) -> Array:
        table = np.zeros((3 * HAND_SIZE, 1 + len(self._goods) + len(self._cities)), np.float32)
        for row, demand in zip(table, demands, strict=False):
            row[0] = demand.payout / _SCALE
            row[[1 + self._goods[demand.good], 1 + len(self._goods) + self._cities[demand.city]]] = 1
        return table


def _best_payout(demands: Iterable[Demand]) -> float:
    return max((demand.payout for demand in demands), default=0) / _SCALE
