"""The chooser of `swift`: weighs tours of up to three cards against each other and against a new hand."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from agent.routing.styles import THRIFTY
from agent.tours.chooser import MOST_DISCARDS, NOTHING_FUNDED, OPTIONS_SHOWN, WORKING_CASH, Chooser, better_train
from agent.tours.finishing import quickest_win, win_sooner
from agent.tours.hauls import Hauls
from agent.tours.option import Option
from agent.tours.plan import Plan
from agent.tours.scoring import Decision, Scorer, ScorerFactory, Scores
from agent.tours.settings import TourSettings
from agent.tours.shortlist import Legs
from agent.tours.surveyor import Survey, Surveyor, building_clock, clock, upgraded_clock
from agent.tours.timeline import NEVER
from crayonrails.events import Delivered, Discarded
from crayonrails.rules import HAND_SIZE, RENT, SPENDING_LIMIT
from crayonrails.showing.reasons import Weighed
from crayonrails.view import View

_LONG_HAUL = 10
"""In turns. A few more discards are likely to find a delivery that comes sooner."""


class TourPlanner(Chooser):
    def __init__(self, surveyor: Surveyor, settings: TourSettings, make_scorer: ScorerFactory = Scorer) -> None:
        super().__init__(surveyor)
        self.settings = settings
        self.make_scorer = make_scorer
        self.deliveries = 0
        self.cards_discarded = 0

    def hear(self, view: View) -> None:
        for event in view.news:
            if isinstance(event, Delivered) and event.seat == view.seat:
                self.deliveries += 1
                self.cards_discarded = -1  # The delivered card comes next.
            elif isinstance(event, Discarded) and event.seat == view.seat:
                self.cards_discarded += 1

    def choose_tour(self, view: View) -> Plan:
        options = self.weigh(view)
        if not self.explains or options[0].plan is NOTHING_FUNDED:
            return options[0].plan
        weighed = (Weighed(round(each.score, 2), self.describe(view, each.plan)) for each in options[:OPTIONS_SHOWN])
        return options[0].plan._replace(weighed=tuple(weighed))

    def weigh(self, view: View) -> list[Option]:
        """The options from which the first is taken."""
        return self.options(view, OPTIONS_SHOWN if self.explains else 1)

    def options(self, view: View, breadth: int) -> list[Option]:
        """Best first: the discard if it may be, and up to `breadth` tours that differ before their first delivery."""
        surveyor = self.surveyor
        hauls = Hauls(surveyor.graph, view)
        discards = self.cards_discarded // HAND_SIZE
        decision = Decision(surveyor, self.settings, view, Legs(surveyor, view, hauls), self.deliveries, discards)
        scorer = self.make_scorer(decision)
        bar, discard_features = scorer.discard_worth()
        found = self._tours(hauls, scorer, breadth)
        if not found or (view.me.cash < SPENDING_LIMIT and all(option.score < bar for option in found)):
            survey = surveyor.survey_singles(view, hauls, THRIFTY)
            found += self._best(survey, scorer, scorer.scores(survey), breadth)

        distinct: dict[object, Option] = {}
        for option in sorted(found, key=_worst_last):
            distinct.setdefault((option.plan.wins, option.plan.opening()), option)
        options = list(distinct.values())[:breadth]
        if not options:
            return [Option(bar, NOTHING_FUNDED, features=discard_features)]
        if self._must_settle(view, options[0]) or not view.board.rules.allows_discard(view.position.cards_left):
            return options
        discard = Option(bar, options[0].plan._replace(poor=True), features=discard_features)
        return sorted([*options, discard], key=_worst_last)

    def upgrade(self, view: View, plan: Plan) -> str | None:
        # A third load does not earn its price, but a second does.
        train = better_train(view, for_room=view.train.loads == 1)
        if train is None or view.me.cash < self.settings.upgrade_cash:
            return None
        with_it, without = (
            self.surveyor.time(view, plan, start) for start in (upgraded_clock(view, train), building_clock(view))
        )
        arrival = with_it.reached[0, -1]
        needs_loan = view.board.rules.borrowing and with_it.cost[0, -1] > without.cost[0, -1]
        return train if arrival < NEVER and arrival <= without.reached[0, -1] and not needs_loan else None

    def budget(self, view: View, plan: Plan) -> int:
        """Just in time: the least that reaches every stop as early as building flat out would."""
        if plan.wins or view.me.at is None:
            return super().budget(view, plan)
        start = building_clock(view)
        flat_out = self.surveyor.time(view, plan, start)

        def is_enough(budget: int) -> bool:
            reached = self.surveyor.time(view, plan, start._replace(budget=budget)).reached
            return bool((reached <= flat_out.reached).all())

        most = int(flat_out.spent_now[0])
        return 0 if not most or is_enough(0) else bisect_left(range(most), True, lo=1, key=is_enough)

    def _must_settle(self, view: View, best: Option) -> bool:
        """Whether to take a tour that seems worse than a new hand. Each discard in a row lowers the standard."""
        discards = max(self.cards_discarded, 0) // HAND_SIZE
        if discards < MOST_DISCARDS and view.me.cash > RENT:
            return False
        can_bear_loss = discards >= 2 * MOST_DISCARDS and view.me.cash + best.gain >= WORKING_CASH
        if best.gain <= 0 and not can_bear_loss:
            return False
        turns = self.surveyor.time(view, best.plan, clock(view)).reached[0, best.plan.first_delivery]
        return bool(turns <= _LONG_HAUL + discards)

    def _tours(self, hauls: Hauls, scorer: Scorer, breadth: int) -> list[Option]:
        surveyor, settings, view, legs = scorer.decision[:4]
        tours, origins = legs.shortlist(scorer.taste(), settings.kept_tours, settings.kept_winners)
        survey = surveyor.survey(view, hauls, tours, origins)
        scores = scorer.scores(survey)
        found = list(self._best(survey, scorer, scores, breadth))
        top = np.argsort(-scores.worth)[: settings.relaid_tours]
        for style in settings.styles if survey.layouts.stop_needs[top, -1].any() else ():
            relaid = surveyor.survey(view, hauls, tours[top], origins[top], style)
            found += self._best(relaid, scorer, scorer.scores(relaid), breadth)
        if found and (sooner := win_sooner(survey, scorer, scores, max(option.score for option in found))):
            found.append(sooner)
        return found

    def _best(self, survey: Survey, scorer: Scorer, scores: Scores, breadth: int) -> Iterator[Option]:
        """The survey's best tours that differ before their first delivery, and its quickest sure win."""
        ranked = np.argsort(-scores.worth, kind="stable")[: np.count_nonzero(survey.funded)].tolist()
        openings: set[tuple[int, ...]] = set()
        for index in takewhile(lambda _: len(openings) < breadth, ranked):
            codes = survey.tours[index].tolist()
            opening = tuple(codes[: next(stop for stop, code in enumerate(codes) if code % 2) + 1])
            if opening not in openings:
                openings.add(opening)
                features = None if scores.features is None else scores.features[index]
                plan = self.surveyor.plan(survey, index)
                if self.explains:
                    plan = plan._replace(reasons=scorer.remarks(plan))
                yield Option(float(scores.worth[index]), plan, int(survey.gain[index]), features)
        if ranked and (winner := quickest_win(survey, scorer, scores, scores.worth[ranked[0]])):
            yield winner


def _worst_last(option: Option) -> float:
    return -option.score
