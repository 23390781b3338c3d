"""The top level's options: one card, a tour of several, or a new hand."""

from typing import NamedTuple

import numpy as np

from agent.core.demand import demand_model_of
from agent.core.enumeration import CARD, DEMAND
from agent.papers.rulebook.levels import MISSION, Offer
from agent.papers.rulebook.situation import player_facts, turn_used
from agent.tours.chooser import MAX_DISCARDS, leaves_working_cash
from agent.tours.evaluator import TourBatch
from agent.tours.hauls import HandDistances, Hauls
from agent.tours.planner import TourPlanner
from agent.tours.scorer import DecisionContext, Scorer
from agent.tours.settings import DIRECT, THRIFTY
from crayonrails.graph.arrays import Floats
from crayonrails.rules import HAND_SIZE
from crayonrails.view import View

_TOURS_LAID = 14
_WINNERS_LAID = 2
_TOURS_OFFERED = 6


class Missions(NamedTuple):
    """Option i is the survey's tour `tours[i]`. A discard, if it is on offer, comes after those."""

    offer: Offer
    batch: TourBatch
    tours: list[int]
    scorer: Scorer


def offer_missions(staff: TourPlanner, view: View, interrupted: bool) -> Missions:
    """Each demand by itself, and the tours that the knowledge likes best. All leave cash to go on with."""
    evaluator = staff.evaluator
    hauls = Hauls(evaluator.graph, view)
    legs = HandDistances(evaluator.network, view, hauls, evaluator.origins(view))
    discards = max(staff.cards_discarded, 0) // HAND_SIZE
    scorer = staff.make_scorer(DecisionContext(evaluator, staff.settings, view, legs, staff.deliveries, discards))
    singles = hauls.one_at_a_time()
    tours, origins = legs.shortlist(scorer.score_params(), _TOURS_LAID, _WINNERS_LAID)
    several = tours[:, 2] >= 0
    tours = np.concatenate((singles, tours[several]))
    origins = np.concatenate((evaluator.nearest_origins(view, hauls.stop_city[singles[:, 0]]), origins[several]))
    for style in (DIRECT, THRIFTY):
        batch = evaluator.evaluate(view, hauls, tours, origins, style)
        if (safe := leaves_working_cash(view, batch)).any():
            break
    ranked = [tour for tour in np.argsort(-scorer.scores(batch).worth, kind="stable").tolist() if safe[tour]]
    by_demand = {tuple(hauls.rows[tour, [CARD, DEMAND]].tolist()): tour for tour in ranked[::-1] if tour < len(singles)}
    offered = sorted(by_demand.values()) + [tour for tour in ranked if tour >= len(singles)][:_TOURS_OFFERED]

    situation = _situation(view, scorer) | {"interrupted": interrupted}
    actions = ["deliver" if tour < len(singles) else "combine" for tour in offered]
    offer = MISSION.offer(actions, **situation | _tour_facts(view, scorer, batch, offered))
    must_settle = discards >= MAX_DISCARDS and (batch.gain[offered] > 0).any()
    if not offered or (not must_settle and view.board.rules.allows_discard(view.position.cards_left)):
        wait = 1 + view.position.turn.acted - turn_used(view)
        offer = Offer.joined([offer, MISSION.offer(["discard"], **situation, turns=wait, left=view.me.cash)])
    return Missions(offer, batch, offered, scorer)


def _situation(view: View, scorer: Scorer) -> dict[str, float]:
    graph = scorer.decision.evaluator.graph
    return player_facts(view) | {
        "joining": scorer.cash_needed - scorer.to_earn,
        "remoteness": float(scorer.goal.cost_to.mean()),
        "pay": demand_model_of(graph).pay_per_step,
        "opening": scorer.turn.idle_turns,
        "discards": scorer.decision.discards,
        "rivals": len(view.position.players) - 1,
        "placed": view.me.at is not None,
        "moved": view.position.turn.acted,
    }


def _tour_facts(view: View, scorer: Scorer, batch: TourBatch, offered: list[int]) -> dict[str, Floats]:
    trade, stats = demand_model_of(scorer.decision.evaluator.graph), scorer.network_stats(batch)
    tours = np.array(offered, np.intp)
    first = batch.first_deliveries[tours]
    stop = batch.tours[tours, first]
    reached, cost, gain = batch.forecast.reached - turn_used(view), batch.forecast.cost, batch.gain[tours]
    payout = batch.stop_arrays.payout[tours, first]
    joining = scorer.joining_scale * stats.joining
    joining_then, joining_last = joining[tours, first + 1], joining[tours, -1]
    gain_then = payout - cost[tours, first]
    rate = gain / np.maximum(reached[tours, -1], 1)

    card, single = batch.hauls.rows[stop // 2, CARD], batch.tours[tours, 2] < 0
    other_rates = np.where((card[:, None] != card) & single, rate, 0)
    landmark = trade.arrays.landmark_of[batch.hauls.stop_city[stop]]
    facts = {
        "turns": reached[tours, first],
        "payout": payout,
        "cost": cost[tours, first],
        "joins": scorer.cash_needed - scorer.to_earn - joining_then,
        "covers": scorer.goal.cost_to.mean() - stats.remoteness[tours, first + 1],
        "left": view.me.cash + gain_then,
        "surplus": np.maximum(gain_then - scorer.to_earn - joining_then, 0),
        "outlying": trade.arrays.centrality[landmark] / trade.mean_steps,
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
