"""The chooser of `champion`, which races its best options against each other on the same sampled cards."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from agent.core.hand import goods_of
from agent.core.value import ValueNetwork
from agent.search.race import PRIORS, race
from agent.search.rollout import PolicyFactory, Rollout, RolloutConfig
from agent.tours.evaluator import TourEvaluator
from agent.tours.plan import Option
from agent.tours.planner import TourPlanner
from agent.tours.scorer import ScorerFactory
from agent.tours.settings import TourSettings
from crayonrails import View
from crayonrails.boardfile import Card
from crayonrails.bot import Budget
from crayonrails.events import Discarded, Reshuffled
from crayonrails.graph.arrays import Graph, Ints
from crayonrails.rules import HAND_SIZE

_BREADTH = 7
_MAX_DISTANCES = 12_000_000
"""Each rollout holds the distances from every milepost to every city. Together they may take about 100 MB."""
_KEPT_TOURS = 16
_MARGIN = 1.5
"""An option that trails the best by more turns than this is not tried."""
_WORK_AMONG_RIVALS = 1.4
"""A position takes this much longer to value with rivals' track on the board."""
_STRIDE = 17
"""The gap in the shuffled deck between the cards of one deal, so that neighbouring deals share no card."""
_TIME_SHARE = 0.75
"""A decision takes this share of the turn's remaining time, since a delivery may call for another decision."""


def breadth_for(graph: Graph) -> int:
    """The options that can be raced on this board. Looking ahead needs at least two."""
    return min(_BREADTH, _MAX_DISTANCES // (len(graph.cities) * len(graph.mileposts)) - 2)


class LookAhead(TourPlanner):
    def __init__(
        self,
        evaluator: TourEvaluator,
        settings: TourSettings,
        make_scorer: ScorerFactory,
        value: ValueNetwork,
        make_policy: PolicyFactory,
        budget: Budget,
        rng: random.Random,
    ) -> None:
        super().__init__(evaluator, settings, make_scorer)
        quick = replace(settings, kept_tours=16, kept_winners=6, styles=(), finishing_styles=())
        self.config = RolloutConfig(quick, value, make_policy, _KEPT_TOURS)
        self._samples = math.inf if budget.samples is None else budget.samples
        self._seconds = math.inf if budget.seconds is None else budget.seconds
        self._rng = rng
        self._gone: Counter[Card] = Counter()
        self._round, self._turn_began = 0, 0.0

    def observe(self, view: View) -> None:
        super().observe(view)
        if view.position.round != self._round:
            self._round, self._turn_began = view.position.round, time.monotonic()
        for event in view.news:
            if isinstance(event, Discarded) and event.card:
                self._gone[event.card] += 1
            elif isinstance(event, Reshuffled):
                self._gone.clear()

    def rank(self, view: View) -> list[Option]:
        """Returns the options with the best first, with the scores that the race gave them."""
        now = time.monotonic()
        deadline = now + _TIME_SHARE * (self._turn_began + self._seconds - now)
        self.config.work = 0
        work_factor = _WORK_AMONG_RIVALS if len(view.position.players) > 1 else 1

        def may_go_on() -> bool:
            return self.config.work * work_factor < self._samples and time.monotonic() < deadline

        options = self.options(view, breadth_for(self.evaluator.graph))
        close = [option for option in options if option.score >= options[0].score - _MARGIN]
        rollouts: list[Rollout] = []
        while len(rollouts) < len(close) and len(close) > 1 and may_go_on():
            rollouts.append(Rollout(self.config, self, view, close[len(rollouts)].plan))
        if len(rollouts) < 2:
            return options
        initial = np.array([view.position.round - 1 - option.score for option in options[: len(rollouts)]])
        ranking = race(rollouts, initial, self.deals(view), may_go_on)
        best = options[ranking[0][0]].score
        return [*(options[index]._replace(score=best - behind) for index, behind in ranking), *options[len(rollouts) :]]

    def deals(self, view: View) -> Iterator[Ints]:
        """Yields deals of unseen cards, three for each draw. Sampling is stratified: each card comes once a pass."""
        held = Counter(card for player in view.position.players for card in player.hand)
        cards = view.board.file.cards
        unseen = list((Counter(cards) - self._gone - held).elements())
        run = HAND_SIZE * len(PRIORS)
        unseen = unseen if len(unseen) >= run else list(cards)
        while True:
            self._rng.shuffle(unseen)
            stride = min(_STRIDE, max(len(unseen) // run, 1))
            encoded = goods_of(self.evaluator.graph).encode(unseen)
            for first in range(len(unseen)):
                yield encoded[(first + stride * np.arange(run)) % len(unseen)]
