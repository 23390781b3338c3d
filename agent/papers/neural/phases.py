"""The phases of a player's game. Each has networks of its own."""

from bisect import bisect_right
from itertools import pairwise
from typing import Literal, get_args

from crayonrails.events import Delivered
from crayonrails.view import View

Phase = Literal["early", "middle", "late"]
PHASES: tuple[Phase, ...] = get_args(Phase)

_ENDS = (0.4, 1.0)
"""Where the early and the middle phase end: the total of all payouts, as a share of the cash that wins."""


class PhaseTracker:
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
        """Returns the length of each finished phase. Meeting the goal ends the running phase."""
        ends = [0, *self._ended_in] + ([] if goal_met_in is None else [goal_met_in])
        return {phase: end - start for phase, (start, end) in zip(PHASES, pairwise(ends), strict=False)}
