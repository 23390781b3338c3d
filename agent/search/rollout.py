"""An imagined game: the player follows a plan through the HTN and the referee, while the rivals stand still."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.tours.chooser import NOTHING_FUNDED
from agent.tours.evaluator import TourEvaluator
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import TourSettings
from crayonrails import Action, EndTurn, View
from crayonrails.boardfile import Card
from crayonrails.referee.game import apply
from crayonrails.rules import HAND_SIZE, SPENDING_LIMIT

PolicyFactory = Callable[[TourPlanner], Callable[[View], Action]]
"""Given a planner, it returns a function that picks each action for that planner's plans. The HTN is one."""

_MOST_TURNS = 40
"""A future that draws no card for so long has gone wrong, and is valued as it stands."""


@dataclass
class RolloutConfig:
    """How futures are played, and how much of that has been done."""

    settings: TourSettings
    make_policy: PolicyFactory
    work: float = 0
    """Counted in positions valued. Other steps count for as long as they take."""


class _Committed(TourPlanner):
    """Takes the plans that it is given before it makes its own."""

    given: list[Plan]

    def plan(self, view: View) -> Plan:
        return self.given.pop(0) if self.given else super().plan(view)


class Rollout:
    """From `view` it takes the actions `first`, then follows `plan` or its own up to the next card, left undrawn."""

    def __init__(
        self,
        config: RolloutConfig,
        planner: TourPlanner,
        view: View,
        plan: Plan | None,
        first: Sequence[Action] = (),
    ) -> None:
        self._config = config
        twin = _Committed(TourEvaluator(planner.evaluator.router.fork()), config.settings, planner.make_scorer)
        twin.evaluator.last_resort = planner.evaluator.last_resort
        twin.deliveries, twin.cards_discarded = planner.deliveries, planner.cards_discarded
        # A poor plan is followed to the end of this turn only: the hand goes in the next.
        twin.given = [] if plan is None else [plan, NOTHING_FUNDED] if plan.discard else [plan]
        self._planner = twin
        self._view = View(view.board, view.position.copy(), view.track.copy(), view.seat)
        self._won_in = self._play(list(first))

    def lengths(self, cards: Sequence[Card], depth: int) -> list[float]:
        """The turns that the whole game seems to take after each of `depth` more draws, if `cards` come next."""
        if self._won_in is not None:
            return [self._won_in] * depth
        view = View(self._view.board, self._view.position.copy(), self._view.track, self._view.seat)
        drawn = HAND_SIZE - len(view.hand)
        view.me.hand += tuple(cards[:drawn])
        best = self._planner.options(view, 1)[0]
        self._config.work += 1 if view.me.at else 2
        length = view.position.round - 1 - best.score
        if depth == 1 or view.position.ending:
            return [length] * depth
        return [
            length,
            *Rollout(self._config, self._planner, view, best.plan).lengths(cards[HAND_SIZE:], depth - 1),
        ]

    def _play(self, first: list[Action]) -> int | None:
        """Returns the turn on which the goal is met, if that needs no new card."""
        view, planner = self._view, self._planner
        position, policy = view.position, self._config.make_policy(planner)
        first_round = position.round
        while len(view.hand) == HAND_SIZE and not position.ending and position.round < first_round + _MOST_TURNS:
            played = position.round
            view.news = apply(view, view.seat, first.pop(0) if first else policy(view))
            if view.me.goal_met:
                return played
            while position.turn.seat != view.seat and not position.ending:
                apply(view, position.turn.seat, EndTurn())
        self._config.work += 0.6 * (1 + position.round - first_round)
        planner.observe(view)
        planner.evaluator.network.sync(view)
        if (last := planner.winning_plan(view)) is None:
            return None
        unbuilt = planner.evaluator.price(last.sections) - (SPENDING_LIMIT - position.turn.spent)
        return position.round + max(-(-unbuilt // SPENDING_LIMIT), 0)
