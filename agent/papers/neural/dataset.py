"""Picks the training examples: all of a winner's answers, and a loser's in a phase that it played well."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.papers.neural.offers import OptionSet
from agent.papers.neural.phases import PHASES, Phase


class Answer(NamedTuple):
    phase: Phase
    offer: OptionSet
    taken: int

    @property
    def option(self) -> int:
        return self.offer.options[self.taken]


class History(NamedTuple):
    """One player's game."""

    answers: list[Answer]
    turns: dict[Phase, int]
    """The length of each phase that the player finished."""
    won: bool


def examples(rivals: Sequence[History]) -> list[Answer]:
    """A loser's phase counts if that loser finished it in the fewest turns of all, and in fewer than the winner."""
    winners = [history for history in rivals if history.won]
    chosen = [answer for history in winners for answer in history.answers]
    for phase in PHASES:
        to_beat = min((history.turns.get(phase, 0) for history in winners), default=0)
        quickest = min(rivals, key=lambda history: history.turns.get(phase, to_beat))
        if quickest.turns.get(phase, to_beat) < to_beat:
            chosen += [answer for answer in quickest.answers if answer.phase == phase]
    return chosen
