"""Which decisions are learned from: all of a winner's, and those of a phase that a loser played well."""

from collections.abc import Sequence
from typing import NamedTuple

from agent.papers.neural.offers import Offer
from agent.papers.neural.phases import PHASES, Phase


class Choice(NamedTuple):
    phase: Phase
    offer: Offer
    taken: int

    @property
    def option(self) -> int:
        return self.offer.options[self.taken]


class Career(NamedTuple):
    """One player's game."""

    choices: list[Choice]
    turns: dict[Phase, int]
    """For each phase that the player finished."""
    won: bool


def lessons(rivals: Sequence[Career]) -> list[Choice]:
    """A loser played a phase well who was the quickest through it, and quicker than the winner."""
    winners = [career for career in rivals if career.won]
    taught = [choice for career in winners for choice in career.choices]
    for phase in PHASES:
        to_beat = min((career.turns.get(phase, 0) for career in winners), default=0)
        quickest = min(rivals, key=lambda career: career.turns.get(phase, to_beat))
        if quickest.turns.get(phase, to_beat) < to_beat:
            taught += [choice for choice in quickest.choices if choice.phase == phase]
    return taught
