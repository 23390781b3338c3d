"""The chooser of `champion`: races its best options against each other on the same sampled cards."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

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
from crayonrails.rules import HAND_SIZE

_BREADTH = 7
_MARGIN = 1.5
"""An option that seems more turns than this behind the best is not tried."""
_AMONG_RIVALS = 1.4
"""How much longer a position takes to value with rivals' track on the board."""
_STRIDE = 17
"""Between the cards of one run, so that neighbouring runs share none."""
_TIME_SHARE = 0.75
"""Of the turn's time that is left, since a delivery may call for another decision in the same turn."""


class LookAhead(TourPlanner):
    def __init__(
        self,
        evaluator: TourEvaluator,
        settings: TourSettings,
        make_scorer: ScorerFactory,
        make_policy: PolicyFactory,
        budget: Budget,
        rng: random.Random,
    ) -> None:
        super().__init__(evaluator, settings, make_scorer)
        quick = replace(settings, kept_tours=16, kept_winners=6, styles=(), finishing_styles=())
        self._config = RolloutConfig(quick, make_policy)
        self._samples, self._seconds = (
            math.inf if limit is None else limit for limit in (budget.samples, budget.seconds)
        )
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
        """The options best first, each scored by what looking ahead made of it."""
        now = time.monotonic()
        deadline = now + _TIME_SHARE * (self._turn_began + self._seconds - now)
        self._config.work = 0
        slowness = _AMONG_RIVALS if len(view.position.players) > 1 else 1

        def may_go_on() -> bool:
            return self._config.work * slowness < self._samples and time.monotonic() < deadline

        options = self.options(view, _BREADTH)
        close = [option for option in options if option.score >= options[0].score - _MARGIN]
        futures: list[Rollout] = []
        while len(futures) < len(close) and len(close) > 1 and may_go_on():
            futures.append(Rollout(self._config, self, view, close[len(futures)].plan))
        if len(futures) < 2:
            return options
        first = np.array([view.position.round - 1 - option.score for option in options[: len(futures)]])
        ranking = race(futures, first, self.deals(view), may_go_on)
        best = options[ranking[0][0]].score
        return [*(options[index]._replace(score=best - behind) for index, behind in ranking), *options[len(futures) :]]

    def deals(self, view: View) -> Iterator[list[Card]]:
        """Runs of unseen cards, three for each draw. At each place all cards come once before any comes again."""
        held = Counter(card for player in view.position.players for card in player.hand)
        cards = view.board.file.cards
        unseen = list((Counter(cards) - self._gone - held).elements())
        run = HAND_SIZE * len(PRIORS)
        unseen = unseen if len(unseen) >= run else list(cards)
        while True:
            self._rng.shuffle(unseen)
            stride = min(_STRIDE, max(len(unseen) // run, 1))
            for first in range(len(unseen)):
                yield [unseen[(first + stride * place) % len(unseen)] for place in range(run)]
