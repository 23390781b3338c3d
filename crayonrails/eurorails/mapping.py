"""The imported board under one room's settings, with the server's ids for its mileposts and event cards."""

from msgspec.structs import replace

from crayonrails.board import Board
from crayonrails.boardfile import MARK_OF, BoardFile, Crossing, Flood, Snow
from crayonrails.eurorails import BOARD_RULES
from crayonrails.eurorails.messages import GameSettings
from crayonrails.hexgrid import Milepost
from crayonrails.names import fold
from crayonrails.rules import PRINTED_TRAINS

_SPEEDS = {"Standard": {9: 9, 12: 12}, "Faster": {9: 12, 12: 16}, "Fastest": {9: 15, 12: 20}}
"""For each of the server's speed tiers, what the printed speeds become."""


class BoardMapping:
    def __init__(self, imported: Board, settings: GameSettings) -> None:
        speeds = _SPEEDS[settings.speed_tier]
        rules = BOARD_RULES | {
            "cash_to_win": settings.win_cash_threshold,
            "majors_to_win": settings.win_major_cities_required,
            "trains": [replace(train, speed=speeds[train.speed], crossgrades=()) for train in PRINTED_TRAINS],
            # The server does not reshuffle for a discard, which can leave a hand short for good. R53 forbids
            # discarding from a low deck, and never ends the game here because `deck_ran_out` stays false.
            "sudden_death": True,
            "right_of_access": "section",  # The server has no rule like R56.
            "turn_limit": imported.rules.turn_limit,
        }
        self.board = Board(replace(_with_snowed_in_cities(imported), rules=rules))
        self.mileposts = list(self.board.terrain)
        """Indexed by the server's milepost id."""
        self.ids = {at: number for number, at in enumerate(self.mileposts)}
        self._events: dict[str, list[int]] = {}
        for index, card in enumerate(self.board.file.events):
            self._events.setdefault(fold(card.name), []).append(index)

    def events(self, title: str) -> list[int]:
        """The indexes of the event cards that together act as the server's card does, its namesake first."""
        return self._events[fold(title)]

    def path(self, *mileposts: Milepost) -> list[int]:
        return [self.ids[at] for at in mileposts]


def _with_snowed_in_cities(board: Board) -> BoardFile:
    """Unlike R39, the server's snow closes a city on a mountain. A flood of the city's edges models that."""
    file = board.file
    for index, card in enumerate(board.file.events):
        if isinstance(card, Snow):
            closed = [MARK_OF[terrain] for terrain in card.closes]
            cities = [at for at in board.city_at if at in board.event_areas[index] and board.terrain[at] in closed]
            if edges := tuple(link.edge for at in cities for link in board.links[at].values()):
                crossings = (*file.crossings, Crossing(card.name, "lake", 0, edges))
                file = replace(file, crossings=crossings, events=(*file.events, Flood(card.name, card.name)))
    return file
