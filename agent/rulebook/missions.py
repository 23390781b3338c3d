"""The top level's options: one card, a tour of several, or a new hand."""

from typing import NamedTuple

import numpy as np

from agent.compiling import Floats
from agent.knowledge.market import trade_of
from agent.routing.styles import DIRECT, THRIFTY
from agent.rulebook.levels import MISSION, Offer
from agent.rulebook.situation import player_facts, turn_used
from agent.tours.chooser import MOST_DISCARDS, leaves_working_cash
from agent.tours.enumeration import CARD, DEMAND
from agent.tours.hauls import Hauls
from agent.tours.scoring import Decision, Scorer
from agent.tours.shortlist import Legs
from agent.tours.surveyor import Survey
from agent.tours.tour_planner import TourPlanner
from crayonrails.rules import HAND_SIZE
from crayonrails.view import View

_TOURS_LAID = 14
_WINNERS_LAID = 2
_TOURS_OFFERED = 6


class Missions(NamedTuple):
    """Option i is the survey's tour `tours[i]`. A discard, if it is on offer, comes after those."""

    offer: Offer
    survey: Survey
    tours: list[int]
    scorer: Scorer


def offer_missions(staff: TourPlanner, view: View, interrupted: bool) -> Missions:
    """Each demand by itself, and the tours that the knowledge likes best. All leave cash to go on with."""
    surveyor = staff.surveyor
    hauls = Hauls(surveyor.graph, view)
    legs = Legs(surveyor, view, hauls)
    discards = max(staff.cards_discarded, 0) // HAND_SIZE
    scorer = staff.make_scorer(Decision(surveyor, staff.settings, view, legs, staff.deliveries, discards))
    singles = hauls.one_at_a_time()
    tours, origins = legs.shortlist(scorer.taste(), _TOURS_LAID, _WINNERS_LAID)
    several = tours[:, 2] >= 0
    tours = np.concatenate((singles, tours[several]))
    origins = np.concatenate((surveyor.nearest_origins(view, hauls.stop_city[singles[:, 0]]), origins[several]))
    for style in (DIRECT, THRIFTY):
        survey = surveyor.survey(view, hauls, tours, origins, style)
        if (safe := leaves_working_cash(view, survey)).any():
            break
    ranked = [tour for tour in np.argsort(-scorer.scores(survey).worth, kind="stable").tolist() if safe[tour]]
    by_demand = {tuple(hauls.rows[tour, [CARD, DEMAND]].tolist()): tour for tour in ranked[::-1] if tour < len(singles)}
    offered = sorted(by_demand.values()) + [tour for tour in ranked if tour >= len(singles)][:_TOURS_OFFERED]

    situation = _situation(view, scorer) | {"interrupted": interrupted}
    actions = ["deliver" if tour < len(singles) else "combine" for tour in offered]
    offer = MISSION.offer(actions, **situation | _tour_facts(view, scorer, survey, offered))
    must_settle = discards >= MOST_DISCARDS and (survey.gain[offered] > 0).any()
    if not offered or (not must_settle and view.board.rules.allows_discard(view.position.cards_left)):
        wait = 1 + view.position.turn.acted - turn_used(view)
        offer = Offer.joined([offer, MISSION.offer(["discard"], **situation, turns=wait, left=view.me.cash)])
    return Missions(offer, survey, offered, scorer)


def _situation(view: View, scorer: Scorer) -> dict[str, float]:
    graph = scorer.decision.surveyor.graph
    return player_facts(view) | {
        "joining": scorer.short - scorer.to_earn,
        "remoteness": float(scorer.footing.near.mean()),
        "pay": trade_of(graph).pay_per_step,
        "opening": scorer.clock.idle_turns,
        "discards": scorer.decision.discards,
        "rivals": len(view.position.players) - 1,
        "placed": view.me.at is not None,
        "moved": view.position.turn.acted,
    }


def _tour_facts(view: View, scorer: Scorer, survey: Survey, offered: list[int]) -> dict[str, Floats]:
    trade, outlook = trade_of(scorer.decision.surveyor.graph), scorer.outlook(survey)
    tours = np.array(offered, np.intp)
    first = survey.first_deliveries[tours]
    stop = survey.tours[tours, first]
    reached, cost, gain = survey.forecast.reached - turn_used(view), survey.forecast.cost, survey.gain[tours]
    payout = survey.duties.payout[tours, first]
    joining = scorer.joining_scale * outlook.joining
    joining_then, joining_last = joining[tours, first + 1], joining[tours, -1]
    gain_then = payout - cost[tours, first]
    rate = gain / np.maximum(reached[tours, -1], 1)

    card, single = survey.hauls.rows[stop // 2, CARD], survey.tours[tours, 2] < 0
    other_rates = np.where((card[:, None] != card) & single, rate, 0)
    landmark = trade.market.landmark_of[survey.hauls.stop_city[stop]]
    facts = {
        "turns": reached[tours, first],
        "payout": payout,
        "cost": cost[tours, first],
        "joins": scorer.short - scorer.to_earn - joining_then,
        "covers": scorer.footing.near.mean() - outlook.remoteness[tours, first + 1],
        "left": view.me.cash + gain_then,
        "surplus": np.maximum(gain_then - scorer.to_earn - joining_then, 0),
        "outlying": trade.market.centrality[landmark] / trade.mean_steps,
        "carried": first - 1,
        "later_turns": reached[tours, -1] - reached[tours, first],
        "later_payout": gain + cost[tours, -1] - payout,
        "later_cost": cost[tours, -1] - cost[tours, first],
        "later_joins": joining_then - joining_last,
        "rate": rate,
        "other_rate": other_rates.max(axis=1, initial=0),
        "wins": gain >= scorer.to_earn + joining_last,
    }
    return {name: np.asarray(values, float) for name, values in facts.items()}
