"""The chooser of `swift`, which compares tours of up to three cards with each other and with a discard."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from agent.core.hand import shortlist
from agent.core.timeline import NEVER
from agent.tours.chooser import MAX_DISCARDS, NOTHING_FUNDED, OPTIONS_SHOWN, WORKING_CASH, Chooser, better_train
from agent.tours.endgame import quickest_win, win_sooner
from agent.tours.evaluator import TourBatch, TourEvaluator, build_phase_state, turn_state, upgraded_state
from agent.tours.hauls import Hauls
from agent.tours.plan import Option, Plan
from agent.tours.scorer import DecisionContext, Scorer, ScorerFactory, Scores
from agent.tours.settings import THRIFTY, TourSettings
from crayonrails.events import Delivered, Discarded
from crayonrails.reasons import Weighed
from crayonrails.rules import HAND_SIZE, RENT, SPENDING_LIMIT
from crayonrails.view import View

_MAX_WAIT = 10
"""If a forced tour takes more turns than this to deliver, a few more discards will likely do better."""


class TourPlanner(Chooser):
    def __init__(self, evaluator: TourEvaluator, settings: TourSettings, make_scorer: ScorerFactory = Scorer) -> None:
        super().__init__(evaluator)
        self.settings = settings
        self.make_scorer = make_scorer
        self.deliveries = 0
        self.cards_discarded = 0

    def observe(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Delivered) and event.seat == view.seat:
                self.deliveries += 1
                self.cards_discarded = -1  # The delivered card comes next.
            elif isinstance(event, Discarded) and event.seat == view.seat:
                self.cards_discarded += 1

    def choose_tour(self, view: View) -> Plan:
        options = self.rank(view)
        if not self.explains or options[0].plan is NOTHING_FUNDED:
            return options[0].plan
        weighed = (Weighed(round(each.score, 2), self.describe(view, each.plan)) for each in options[:OPTIONS_SHOWN])
        return options[0].plan._replace(weighed=tuple(weighed))

    def rank(self, view: View) -> list[Option]:
        """Returns the options with the best first. `choose_tour` takes the first."""
        return self.options(view, OPTIONS_SHOWN if self.explains else 1)

    def decision(self, view: View) -> tuple[Hauls, DecisionContext]:
        evaluator, discards = self.evaluator, self.cards_discarded // HAND_SIZE
        hauls = Hauls(evaluator.graph, view)
        hand = hauls.with_distances(evaluator.network, evaluator.origins(view))
        return hauls, DecisionContext(evaluator, self.settings, view, hand, self.deliveries, discards)

    def options(self, view: View, breadth: int) -> list[Option]:
        """Returns up to `breadth` tours that begin differently, and the discard if allowed, with the best first."""
        evaluator, (hauls, decision) = self.evaluator, self.decision(view)
        scorer = self.make_scorer(decision)
        discard_score, discard_features = scorer.discard_worth()
        found = self._tours(hauls, scorer, breadth)
        if not found or (view.me.cash < SPENDING_LIMIT and all(option.score < discard_score for option in found)):
            batch = evaluator.evaluate_singles(view, hauls, THRIFTY)
            found += self._best(batch, scorer, scorer.scores(batch), breadth)

        distinct: dict[object, Option] = {}
        for option in sorted(found, key=_worst_last):
            distinct.setdefault((option.plan.wins, option.plan.opening()), option)
        options = list(distinct.values())[:breadth]
        if not options:
            return [Option(discard_score, NOTHING_FUNDED, features=discard_features)]
        if self._must_settle(view, options[0]) or not view.board.rules.allows_discard(view.position.cards_left):
            return options
        discard = Option(discard_score, options[0].plan._replace(discard=True), features=discard_features)
        return sorted([*options, discard], key=_worst_last)

    def upgrade(self, view: View, plan: Plan) -> str | None:
        # A third load does not earn its price, but a second does.
        train = better_train(view, for_room=view.train.loads == 1)
        if train is None or view.me.cash < self.settings.upgrade_cash:
            return None
        with_it = self.evaluator.simulate(view, plan, upgraded_state(view, train))
        without = self.evaluator.simulate(view, plan, build_phase_state(view))
        arrival = with_it.reached[0, -1]
        needs_loan = view.board.rules.borrowing and with_it.cost[0, -1] > without.cost[0, -1]
        return train if arrival < NEVER and arrival <= without.reached[0, -1] and not needs_loan else None

    def budget(self, view: View, plan: Plan) -> int:
        """Builds just in time: the least that reaches every stop as early as building at full speed would."""
        if plan.wins or view.me.at is None:
            return super().budget(view, plan)
        start = build_phase_state(view)
        earliest = self.evaluator.simulate(view, plan, start)

        def is_enough(budget: int) -> bool:
            reached = self.evaluator.simulate(view, plan, start._replace(budget=budget)).reached
            return bool((reached <= earliest.reached).all())

        max_budget = int(earliest.spent_now[0])
        return 0 if not max_budget or is_enough(0) else bisect_left(range(max_budget), True, lo=1, key=is_enough)

    def _must_settle(self, view: View, best: Option) -> bool:
        """Whether to take a tour although a new hand seems better. Each discard in a row lowers the standard."""
        discards = max(self.cards_discarded, 0) // HAND_SIZE
        if discards < MAX_DISCARDS and view.me.cash > RENT:
            return False
        can_bear_loss = discards >= 2 * MAX_DISCARDS and view.me.cash + best.gain >= WORKING_CASH
        if best.gain <= 0 and not can_bear_loss:
            return False
        turns = self.evaluator.simulate(view, best.plan, turn_state(view)).reached[0, best.plan.first_delivery]
        return bool(turns <= _MAX_WAIT + discards)

    def _tours(self, hauls: Hauls, scorer: Scorer, breadth: int) -> list[Option]:
        evaluator, settings, view, hand = scorer.decision[:4]
        tours, origins = shortlist(hand, scorer.score_params(), settings.kept_tours, settings.kept_winners)
        batch = evaluator.evaluate(view, hauls, tours, origins)
        scores = scorer.scores(batch)
        found = list(self._best(batch, scorer, scores, breadth))
        top = np.argsort(-scores.worth)[: settings.relaid_tours]
        for style in settings.styles if batch.paths.stop_needs[top, -1].any() else ():
            rerouted = evaluator.evaluate(view, hauls, tours[top], origins[top], style)
            found += self._best(rerouted, scorer, scorer.scores(rerouted), breadth)
        if found and (sooner := win_sooner(batch, scorer, scores, max(option.score for option in found))):
            found.append(sooner)
        return found

    def _best(self, batch: TourBatch, scorer: Scorer, scores: Scores, breadth: int) -> Iterator[Option]:
        """Yields the batch's best tours that differ before their first delivery, and its quickest sure win."""
        ranked = np.argsort(-scores.worth, kind="stable")[: np.count_nonzero(batch.funded)].tolist()
        openings: set[tuple[int, ...]] = set()
        for index in takewhile(lambda _: len(openings) < breadth, ranked):
            codes = batch.tours[index].tolist()
            opening = tuple(codes[: next(stop for stop, code in enumerate(codes) if code % 2) + 1])
            if opening not in openings:
                openings.add(opening)
                features = None if scores.features is None else scores.features[index]
                plan = self.evaluator.plan(batch, index)
                if self.explains:
                    plan = plan._replace(reasons=scorer.remarks(plan))
                yield Option(float(scores.worth[index]), plan, int(batch.gain[index]), features)
        if ranked and (winner := quickest_win(batch, scorer, scores, scores.worth[ranked[0]])):
            yield winner


def _worst_last(option: Option) -> float:
    return -option.score
