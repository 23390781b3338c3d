"""A fixed, numbered list of things to do on one board, and the action that each stands for now."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from crayonrails.actions import Action, Backtrack, Deliver, Discard, Drop, EndTurn, LoseLoad, PickUp, Place, Upgrade
from crayonrails.board import Board
from crayonrails.queries.legal_actions import simple_actions
from crayonrails.queries.route import next_build, next_move
from crayonrails.rules import HAND_SIZE
from crayonrails.view import View


class Option(NamedTuple):
    """`subject` is an index into the board's cities, goods or trains, or the nine demands in hand, as `kind` has it."""

    kind: str
    subject: int = 0


class Menu:
    """Track and runs are chosen by the city that they head for, so the list is short whatever the board's size."""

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
        self.options = [Option(kind, subject) for kind, count in counts.items() for subject in range(count)]

    def legal(self, view: View) -> dict[int, Action]:
        """The action of each legal option, by its number."""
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
