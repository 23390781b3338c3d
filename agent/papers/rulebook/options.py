"""The options that each level chooses from, with the facts that its rules can test."""

from typing import NamedTuple

import numpy as np

from agent.core.demand import demand_model_of
from agent.core.enumeration import CARD, DEMAND
from agent.core.hand import shortlist
from agent.papers.rulebook.levels import MISSION, ROUTE, TRAIN, OptionTable
from agent.papers.rulebook.state_machine import TrainStateMachine
from agent.tours.chooser import MAX_DISCARDS, Chooser, leaves_working_cash
from agent.tours.evaluator import TourBatch, build_phase_state, upgraded_state
from agent.tours.plan import Plan
from agent.tours.planner import TourPlanner
from agent.tours.scorer import WIN_MARGIN, Scorer
from agent.tours.settings import DIRECT, STEERED, THRIFTY, RouteStyle
from agent.tours.trains import eventual_speed
from crayonrails.graph.arrays import Floats
from crayonrails.rules import UPGRADE_PRICE
from crayonrails.view import View

_TOURS_ROUTED = 14
_WINNERS_ROUTED = 2
_TOURS_OFFERED = 6
_STYLES = {"direct": DIRECT, "steered": STEERED, "thrifty": RouteStyle(steer=True, thrift=2), "cheapest": THRIFTY}
_ROUTE_FACTS = [name for name in ROUTE.numbers if name.startswith("extra_")]
_MAX_DELAY = 10.0


class MissionOptions(NamedTuple):
    """Option i is the tour `tours[i]` of the batch. A discard, if one is offered, comes last."""

    offer: OptionTable
    batch: TourBatch
    tours: list[int]
    scorer: Scorer


def mission_options(planner: TourPlanner, view: View, interrupted: bool) -> MissionOptions:
    """Offers each demand by itself, the best-scoring tours of several cards, and a discard. All leave working cash."""
    evaluator, (hauls, context) = planner.evaluator, planner.decision(view)
    discards = max(context.discards, 0)
    scorer = planner.make_scorer(context._replace(discards=discards))
    singles = hauls.one_at_a_time()
    tours, origins = shortlist(context.hand, scorer.score_params(), _TOURS_ROUTED, _WINNERS_ROUTED)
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

    situation = _position_facts(view, scorer) | {"interrupted": interrupted}
    actions = ["deliver" if tour < len(singles) else "combine" for tour in offered]
    offer = MISSION.offer(actions, **situation | _tour_facts(view, scorer, batch, offered))
    must_deliver = discards >= MAX_DISCARDS and (batch.gain[offered] > 0).any()
    if not offered or (not must_deliver and view.board.rules.allows_discard(view.position.cards_left)):
        wait = 1 + view.position.turn.acted - _turn_used(view)
        offer = OptionTable.concatenate([offer, MISSION.offer(["discard"], **situation, turns=wait, left=view.me.cash)])
    return MissionOptions(offer, batch, offered, scorer)


def _position_facts(view: View, scorer: Scorer) -> dict[str, float]:
    graph = scorer.decision.evaluator.graph
    return _player_facts(view) | {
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
    demand, stats = demand_model_of(scorer.decision.evaluator.graph), scorer.network_stats(batch)
    tours = np.array(offered, np.intp)
    first = batch.first_deliveries[tours]
    stop = batch.tours[tours, first]
    reached, cost, gain = batch.forecast.reached - _turn_used(view), batch.forecast.cost, batch.gain[tours]
    payout = batch.stop_arrays.payout[tours, first]
    joining = scorer.joining_scale * stats.joining
    joining_then, joining_last = joining[tours, first + 1], joining[tours, -1]
    gain_then = payout - cost[tours, first]
    rate = gain / np.maximum(reached[tours, -1], 1)

    card, single = batch.hauls.rows[stop // 2, CARD], batch.tours[tours, 2] < 0
    other_rates = np.where((card[:, None] != card) & single, rate, 0)
    landmark = demand.arrays.landmark_of[batch.hauls.stop_city[stop]]
    facts = {
        "turns": reached[tours, first],
        "payout": payout,
        "cost": cost[tours, first],
        "joins": scorer.cash_needed - scorer.to_earn - joining_then,
        "covers": scorer.goal.cost_to.mean() - stats.remoteness[tours, first + 1],
        "left": view.me.cash + gain_then,
        "surplus": np.maximum(gain_then - scorer.to_earn - joining_then, 0),
        "outlying": demand.arrays.centrality[landmark] / demand.mean_steps,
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


def route_options(view: View, missions: MissionOptions, mission: int) -> tuple[OptionTable, list[Plan]]:
    """Offers the distinct routes that leave working cash. There is at least the one by which the mission was chosen."""
    scorer, tour = missions.scorer, [missions.tours[mission]]
    evaluator, hauls = scorer.decision.evaluator, missions.batch.hauls
    plans: dict[str, Plan] = {}
    measures = []
    for action, style in _STYLES.items():
        batch = evaluator.evaluate(view, hauls, missions.batch.tours[tour], missions.batch.origins[tour], style)
        if not leaves_working_cash(view, batch)[0]:
            continue
        plan = evaluator.plan(batch, 0)
        if any(np.array_equal(plan.arcs, other.arcs) for other in plans.values()):
            continue
        first, stats = batch.first_deliveries[0], scorer.network_stats(batch)
        reached, cost = batch.forecast.reached[0], batch.forecast.cost[0]
        to_first = reached[first], cost[first]
        later = reached[-1] - reached[first], cost[-1] - cost[first]
        measures.append((*to_first, *later, -stats.joining[0, first + 1], -stats.remoteness[0, first + 1]))
        surplus = int(batch.gain[0]) - scorer.to_earn
        may_win = surplus + WIN_MARGIN >= scorer.joining_scale * stats.joining[0, -1]
        plans[action] = _add_joining_track(scorer, plan, surplus) if may_win else plan
        if not cost[-1]:
            break
    extras = dict(zip(_ROUTE_FACTS, (np.array(measures) - measures[0]).T, strict=True))
    return ROUTE.offer(list(plans), **_player_facts(view), **extras), list(plans.values())


def _add_joining_track(scorer: Scorer, plan: Plan, surplus: int) -> Plan:
    """Adds the track that joins the majors if the mission pays for it, so that spare budget starts on it now."""
    evaluator = scorer.decision.evaluator
    joining = evaluator.sections_to_join(scorer.decision.view, plan.sections)
    if joining is None or evaluator.price(joining) > surplus:
        return plan
    return plan._replace(sections=np.concatenate((plan.sections, joining)), wins=True)


class Reaction(NamedTuple):
    action: str
    spend: int
    delay: float = 0.0
    train: str | None = None


def reaction_options(
    planner: TourPlanner, machine: TrainStateMachine, view: View, plan: Plan, may_upgrade: bool
) -> tuple[OptionTable, list[Reaction]]:
    """Offers ways to spend on a plan that has stops. An upgrade is offered only if the mission stays funded."""
    ahead, in_time = (Chooser.budget(planner, view, plan), planner.budget(view, plan)) if len(plan.sections) else (0, 0)
    options = [Reaction("build", ahead), *[Reaction("save", in_time)] * (in_time < ahead)]
    for name in view.train.upgrades if may_upgrade else ():
        if planner.can_spare_upgrade(view, plan, name):
            with_it, without = (
                float(planner.evaluator.simulate(view, plan, start).reached[0, plan.first_delivery])
                for start in (upgraded_state(view, name), build_phase_state(view))
            )
            delay = min(max(with_it - without, -_MAX_DELAY), _MAX_DELAY)
            options.append(Reaction("upgrade", UPGRADE_PRICE, delay, name))
    trains = [view.board.trains[option.train or view.me.train] for option in options]
    offer = TRAIN.offer(
        [option.action for option in options],
        **_player_facts(view),
        **{state: state == machine.state for state in TRAIN.flags},
        stood=machine.stood,
        spend=[option.spend for option in options],
        delay=[option.delay for option in options],
        adds_speed=[eventual_speed(view.board, view.train, train) - view.train.speed for train in trains],
        adds_room=[train.loads - view.train.loads for train in trains],
    )
    return offer, options


def _player_facts(view: View) -> dict[str, float]:
    to_earn = view.position.cash_to_win - view.me.cash + view.me.debt
    return {"cash": view.me.cash, "to_earn": to_earn, "speed": view.train.speed, "room": view.train.loads}


def _turn_used(view: View) -> float:
    """Returns the share of this turn's movement that has been used."""
    turn = view.position.turn
    return max(1 - turn.steps_left * (1 + turn.half_rate) / view.train.speed, 0) if turn.acted else 0


def game_time(view: View) -> float:
    """Returns the player's turns since the game began."""
    return view.position.round - 1 + _turn_used(view)
