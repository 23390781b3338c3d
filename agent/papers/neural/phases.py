"""The phases of a player's game. Each has networks of its own."""

from bisect import bisect_right
from itertools import pairwise
from typing import Literal, get_args

from crayonrails.events import Delivered
from crayonrails.view import View

Phase = Literal["early", "middle", "late"]
PHASES: tuple[Phase, ...] = get_args(Phase)

_ENDS = (0.4, 1.0)
"""Of the early and the middle phase: all payouts so far, as a share of the cash that wins."""


class PhaseClock:
    def __init__(self) -> None:
        self._earned = 0
        self._ended_in: list[int] = []

    def observe(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Delivered) and event.seat == view.seat:
                self._earned += event.demand.payout
                passed = bisect_right(_ENDS, self._earned / max(view.board.rules.cash_to_win, 1))
                self._ended_in += [view.position.round] * (passed - len(self._ended_in))

    @property
    def phase(self) -> Phase:
        return PHASES[len(self._ended_in)]

    def turns(self, goal_met_in: int | None) -> dict[Phase, int]:
        """For each phase that the player has finished. The goal ends whichever phase is running."""
        ends = [0, *self._ended_in] + ([] if goal_met_in is None else [goal_met_in])
        return {phase: end - start for phase, (start, end) in zip(PHASES, pairwise(ends), strict=False)}
