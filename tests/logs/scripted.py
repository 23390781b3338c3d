"""A short game with a ferry crossing, a fee, a flood, a discard, a lost turn and a refusal.

`format-1.jsonl` is its log as first written. That file is never made again: old logs must go on opening.
"""

from contextlib import suppress
from pathlib import Path

from crayonrails.actions import Build, BuildFerry, Cross, Deliver, Discard, EndTurn, Move, PickUp, Place
from crayonrails.boardfile import Area, Derailment, Ferry, Flood
from crayonrails.errors import Refusal
from crayonrails.log import Seat
from crayonrails.match import Match
from tests.staging import ALPHA, BETA, MIDWAY, card, cards, line, river, snapshot, tiny_board

SAMPLE = Path(__file__).with_name("format-1.jsonl")

_PARTS = {
    "cards": tuple(cards(3)),
    "crossings": (river("Long", 4),),
    "ferries": (Ferry("Packet", (MIDWAY, (11, 2)), 4),),
    "events": (Flood("The Long floods", "Long"), Derailment("Wreck near Midway", Area(1, ("Midway",)))),
    "rules": {"cash_to_win": 100, "majors_to_win": 1},
}
_DECK = [card("Coal", "Beta", 77), *cards(7), 0, *cards(9)[7:], 1, *cards(14)[9:]]
_TURNS = [
    [Build(line((3, 2), MIDWAY)), BuildFerry(MIDWAY, (11, 2)), EndTurn()],
    [Build(line((3, 8), (6, 8))), EndTurn()],
    [Place(ALPHA), EndTurn()],
    [EndTurn()],
    [Place(ALPHA), PickUp("Coal"), Move(line(ALPHA, MIDWAY)), EndTurn()],
    [Place(ALPHA), PickUp("Coal"), PickUp("Coal"), Move(line(ALPHA, MIDWAY)), Deliver(0, 0), EndTurn()],
    [Cross((11, 2)), Move(((11, 2), BETA)), EndTurn()],
    [Discard()],
    [Deliver(0, 0), EndTurn()],
    [EndTurn()],
]


def play_scripted_game(path):
    """Writes the log, and returns what the table looked like after each action."""
    seen = []
    with path.open("x", encoding="utf-8", newline="\n") as log:
        match = Match.begin(tiny_board(**_PARTS), [Seat("Åse", "script"), Seat("Łukasz", "script")], 1, _DECK, log)
        for turn in _TURNS:
            for action in turn:
                with suppress(Refusal):
                    match.submit(match.game.position.turn.seat, action)
                seen.append(on_the_table(match.game))
    return seen


def on_the_table(game):
    return snapshot(game) | {"deck": None}
