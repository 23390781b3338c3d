"""Describes actions and events in words."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from crayonrails import actions, boardfile, events
from crayonrails.actions import Action, Cause, snake_case
from crayonrails.board import Board
from crayonrails.events import Event
from crayonrails.hexgrid import Milepost, hex_distance
from crayonrails.log import Entry
from crayonrails.position import Turn
from crayonrails.referee.game import Game

PlaceNamer = Callable[[Board, Milepost], str]

FORFEITS: dict[Cause | None, str] = {"clock": "on the clock", "error": "after an error", "limit": "at a limit"}
"""The words that follow "forfeits" or "forfeited", by cause."""


def nearby(board: Board, at: Milepost) -> str:
    """Names a milepost by the nearest city, for readers who have the map and no use for coordinates."""
    if at in board.city_at:
        return board.city_at[at].name
    return f"a milepost near {min(board.file.cities, key=lambda city: hex_distance(city.at, at)).name}"


def describe_turns(game: Game, names: Sequence[str], entries: Iterable[Entry]) -> Iterator[str]:
    """Yields a line for each turn. `game` is at its start, and `entries` applies each entry before yielding it."""
    position = game.position
    round_number, turn = position.round, position.turn
    phrases: list[str] = []

    def turn_line() -> str:
        story = ", ".join(phrases) or "passes"
        return f"Turn {round_number}, {names[turn.seat]}: {story}. Cash {position.players[turn.seat].cash}."

    for entry in entries:
        phrases += describe_entry(game.board, names, turn, entry)
        if not entry.refused and (position.turn is not turn or position.ending):
            yield turn_line()
            round_number, turn, phrases = position.round, position.turn, []
    if phrases:
        yield turn_line()


def describe_entry(
    board: Board, names: Sequence[str], turn: Turn, entry: Entry, place: PlaceNamer = Board.describe
) -> Iterator[str]:
    """The phrases for an action that was taken in `turn`."""
    if entry.hints:
        yield f"takes {_counted(entry.hints, 'hint')}"
    if entry.refused:
        who = "" if entry.seat == turn.seat else f"{names[entry.seat]} "
        yield f"{who}is refused {describe_action(board, entry.action)} ({entry.refused.rule})"
        return
    if turn.lost:
        yield "loses the turn"
    if isinstance(entry.action, actions.Discard):
        yield "discards the hand"
    if isinstance(entry.action, actions.Resign):
        how = FORFEITS.get(entry.action.cause)
        yield f"forfeits {how}" if how else "resigns"
    yield from filter(None, (describe_event(board, names, event, place) for event in entry.events))


def describe_action(board: Board, action: Action) -> str:
    match action:
        case actions.Move(path) | actions.Build(path):
            detail = f"{board.describe(path[0])} to {board.describe(path[-1])} ({len(path) - 1})"
        case actions.BuildFerry(start, end):
            detail = f"{board.describe(start)} to {board.describe(end)}"
        case actions.Place(at) | actions.Cross(at):
            detail = board.describe(at)
        case actions.Deliver(card, demand):
            detail = f"card {card}, demand {demand}"
        case actions.Resign():
            detail = ""
        case _:
            detail = " ".join(value for value in msgspec.structs.astuple(action) if isinstance(value, str))
    return f"{snake_case(type(action).__name__)} {detail}".rstrip()


def describe_event(board: Board, names: Sequence[str], event: Event, place: PlaceNamer = Board.describe) -> str | None:
    """A phrase whose subject is the player on turn, or None for an event that is not worth telling."""
    match event:
        case events.Placed(_, at):
            return f"starts in {place(board, at)}"
        case events.Moved(_, to, steps):
            return f"runs {_counted(steps, 'step')} to {place(board, to)}"
        case events.Crossed(_, to):
            return f"crosses by ferry to {place(board, to)}"
        case events.Backtracked():
            return "turns the train round"
        case events.RentPaid(_, owner, amount):
            return f"pays {names[owner]} {amount}"
        case events.Borrowed(_, amount):
            return f"borrows {amount}"
        case events.PickedUp(_, good):
            return f"loads {good}"
        case events.Dropped(_, good):
            return f"drops {good}"
        case events.Delivered(_, demand, repaid):
            return f"delivers {demand.good} for {demand.payout}" + (f" and repays {repaid}" if repaid else "")
        case events.Built(_, path, price):
            return f"builds {_counted(len(path) - 1, 'section')} to {place(board, path[-1])} for {price}"
        case events.FerryBuilt(_, ends, price):
            return f"builds the ferry {board.ferries[ends].name} for {price}"
        case events.Upgraded(_, train, price):
            return f"buys a {train} for {price}"
        case events.EventDrawn(_, card):
            return f"draws the event {board.file.events[card].name}"
        case events.EventEnded(card):
            return f"sees the end of {board.file.events[card].name}"
        case events.Taxed(seat, amount):
            return f"which taxes {names[seat]} {amount}"
        case events.Derailed(seat):
            return f"which derails {names[seat]}"
        case events.LoadLost(_, good):
            return f"loses the {good}"
        case events.WashedOut(edges):
            return f"which takes {_counted(len(edges), 'bridge')}"
        case events.GoalMet():
            return "meets the goal"
        case events.GoalRaised(cash_to_win):
            return f"a tie raises the goal to {cash_to_win}"
    return None


def describe_card(card: boardfile.EventCard) -> str:
    """What an event card does."""
    match card:
        case boardfile.DockStrike() | boardfile.InlandStrike():
            return "No loading or delivering in the cities of the area (R37)."
        case boardfile.RailStrike():
            return "No train runs on the drawing player's track, and that player lays none (R37)."
        case boardfile.Derailment():
            return "Each train in the area loses a turn and a load (R38)."
        case boardfile.Snow():
            closed = f", and its {' and '.join(card.closes)} mileposts are closed" if card.closes else ""
            return f"Trains in the area run at half rate{closed} (R39)."
        case boardfile.Fog():
            return "Trains in the area run at half rate, and nothing is built there (R40)."
        case boardfile.Storm():
            wreck = " Trains at their ends derail." if card.derails else ""
            return f"Half rate and no building in the area, and its ferries are closed (R40).{wreck}"
        case boardfile.Flood():
            return "The river's bridges are gone, and none is built while it lasts (R41)."
        case boardfile.Tax():
            return "Everyone pays by cash in hand (R42)."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
