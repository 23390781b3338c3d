"""The adviser's hints and reviews, put into words for people."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from crayonrails.actions import Action, Deliver, EndTurn
from crayonrails.display.advice import Adviser, Hint
from crayonrails.display.narration import describe_entry, nearby
from crayonrails.display.reasons import Reasons
from crayonrails.errors import Refusal
from crayonrails.log import Entry, Log
from crayonrails.view import View


class Advice(Struct, frozen=True):
    """`actions` run to the next card or the end of the turn. `story` tells them, and `plan` what they are for."""

    plan: str
    actions: list[Action]
    story: str
    reasons: Reasons


class Lesson(Struct, frozen=True):
    """A costly decision. It was made in `turn`, when the log held `step` actions."""

    step: int
    turn: int
    turns_lost: float
    played: list[Action]
    story: str
    better: Advice


def advice_for(adviser: Adviser, view: View, names: Sequence[str]) -> Advice:
    return _in_words(adviser.hint(view), view, names)


def lessons_for(adviser: Adviser, log: Log, seat: int, progress: Callable[[float], None] | None = None) -> list[Lesson]:
    """The costliest first."""
    names = [player.name for player in log.header.seats]
    return [
        Lesson(
            each.entry,
            each.turn,
            each.turns_lost,
            each.played,
            _story(each.view, names, each.played),
            _in_words(each.better, each.view, names),
        )
        for each in adviser.review(log, seat, progress)
    ]


def _in_words(hint: Hint, view: View, names: Sequence[str]) -> Advice:
    return Advice(hint.plan, hint.actions, _story(view, names, hint.actions), hint.reasons)


def _story(view: View, names: Sequence[str], actions: Sequence[Action]) -> str:
    phrases: list[str] = []
    for action in actions:
        try:
            after = view.after(action)
        except Refusal:
            break
        entry = Entry(view.seat, action, list(after.news))
        phrases += describe_entry(view.board, names, view.position.turn, entry, nearby)
        if isinstance(action, EndTurn):
            phrases.append("ends the turn")
        if isinstance(action, Deliver):
            break
        view = after
    return ", ".join(phrases)
