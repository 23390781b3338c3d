"""Tries a player's actions on a copy of the game. What is only rehearsed can be taken back, since nobody saw it."""

from collections.abc import Sequence

from crayonrails.actions import Action, Build, BuildFerry, Move, Place
from crayonrails.errors import BadInput, Refusal
from crayonrails.events import Discarded, GameOver, TurnBegan
from crayonrails.frames import Frame
from crayonrails.log import Entry, Refused
from crayonrails.messages import Rehearsal
from crayonrails.queries.offers import Choice
from crayonrails.referee.game import apply
from crayonrails.view import View
from server_stub.frames import Camera


def rehearse(view: View, names: Sequence[str], step: int, actions: Sequence[Action]) -> Rehearsal:
    """Changes `view`. It stops at a refused action, and at one that cannot be taken back."""
    camera = Camera(view, names, view.seat)
    camera.first_frame([])
    frames: list[Frame] = []
    refused = None
    for action in actions:
        try:
            entry = _try(view, action)
        except Refusal as refusal:
            refused = Refused.of(refusal)
            break
        if _is_binding(entry):
            return Rehearsal(step, frames, None, True, [], [], 0)
        frames.append(camera.frame(entry))
    legal = view.legal_actions()
    on_the_map = Move | Place | Build | BuildFerry
    choices = [Choice(action, view.price(action)) for action in legal if not isinstance(action, on_the_map)]
    reach = [action.path[-1] for action in legal if isinstance(action, Move)]
    return Rehearsal(step, frames, refused, False, choices, reach, view.budget)


def advance(view: View, actions: Sequence[Action]) -> View:
    """Brings `view` to where rehearsed `actions` lead."""
    for action in actions:
        try:
            entry = _try(view, action)
        except Refusal as refusal:
            raise BadInput(f"an action in `after` is refused ({refusal})") from None
        if _is_binding(entry):
            raise BadInput("an action in `after` draws a card or ends the turn")
        view.news = [*view.news, *entry.events]
    return view


def _try(view: View, action: Action) -> Entry:
    return Entry(view.seat, action, apply(view, view.seat, action))


def _is_binding(entry: Entry) -> bool:
    """A discarded card is replaced at once, by one that was hidden."""
    return any(isinstance(event, Discarded | TurnBegan | GameOver) for event in entry.events)
