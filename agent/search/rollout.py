"""A rollout plays a plan forward while the rivals only pass.

Up to the first new card it goes through a policy and the referee, once. Each sample from there runs in the kernels.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agent.core.state import game_lengths
from agent.core.value import ValueNetwork
from agent.search.arrays import to_arrays
from agent.tours.chooser import NOTHING_FUNDED
from agent.tours.evaluator import TourEvaluator
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.settings import TourSettings
from crayonrails import Action, EndTurn, View
from crayonrails.graph.arrays import Floats, Ints
from crayonrails.referee.game import apply
from crayonrails.rules import HAND_SIZE, SPENDING_LIMIT

PolicyFactory = Callable[[TourPlanner], Callable[[View], Action]]
"""Given a planner, it returns a function that picks each action for that planner's plans. The HTN is one."""

_MAX_TURNS = 40
"""A rollout that draws no card for this many turns is stuck, and is valued as it stands."""


@dataclass
class RolloutConfig:
    """How rollouts are played, and how much work they have done."""

    settings: TourSettings
    """For any plan that the policy must make before the first new card."""
    value: ValueNetwork
    make_policy: PolicyFactory
    kept_tours: int
    """The tours that are evaluated after each new card."""
    work: float = 0
    """The positions valued, with one more for each rollout that is begun."""


class _ScriptedPlanner(TourPlanner):
    """Returns the plans in `given` before it makes any of its own."""

    given: list[Plan]

    def plan(self, view: View) -> Plan:
        return self.given.pop(0) if self.given else super().plan(view)


class Rollout:
    """Takes the actions `first`, then follows `plan` or its own plan, and stops just before the next card."""

    def __init__(
        self,
        config: RolloutConfig,
        planner: TourPlanner,
        view: View,
        plan: Plan | None,
        first: Sequence[Action] = (),
    ) -> None:
        self._config = config
        scripted = _ScriptedPlanner(
            TourEvaluator(planner.evaluator.router.fork()), config.settings, planner.make_scorer
        )
        scripted.evaluator.last_resort = planner.evaluator.last_resort
        scripted.deliveries, scripted.cards_discarded = planner.deliveries, planner.cards_discarded
        # A plan to discard is followed only to the end of this turn. The discard comes in the next.
        scripted.given = [] if plan is None else [plan, NOTHING_FUNDED] if plan.discard else [plan]
        self._planner = scripted
        self._view = View(view.board, view.position.copy(), view.track.copy(), view.seat)
        self._won_in = self._play(list(first))
        if self._won_in is None:
            self._model, self.state = to_arrays(scripted, self._view, config.value, config.kept_tours)

    def lengths(self, deal: Ints, depth: int) -> Sequence[float] | Floats:
        """Estimates the game's length in turns after each of `depth` more draws from `deal`, which is encoded cards."""
        if self._won_in is not None:
            return [self._won_in] * depth
        self._config.work += depth if self._view.me.at else depth + 2  # Tours from every major are tried.
        return game_lengths(self._model, self.state, deal, depth)

    def _play(self, first: list[Action]) -> int | None:
        """Plays to the next card. Returns the turn on which the goal is met, if that needs no new card."""
        view, planner = self._view, self._planner
        position, policy = view.position, self._config.make_policy(planner)
        first_round = position.round
        while len(view.hand) == HAND_SIZE and not position.ending and position.round < first_round + _MAX_TURNS:
            played = position.round
            view.news = apply(view, view.seat, first.pop(0) if first else policy(view))
            if view.me.goal_met:
                return played
            while position.turn.seat != view.seat and not position.ending:
                apply(view, position.turn.seat, EndTurn())
        self._config.work += 1
        planner.observe(view)
        planner.evaluator.network.sync(view)
        if (last := planner.winning_plan(view)) is None:
            return None
        unbuilt = planner.evaluator.price(last.sections) - (SPENDING_LIMIT - position.turn.spent)
        return position.round + max(-(-unbuilt // SPENDING_LIMIT), 0)
