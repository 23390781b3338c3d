"""The kernels behind the learned value, against plain versions and against the tours that they describe."""

import networkx as nx
import numpy as np
import pytest

from agent.core.demand import demand_model_of
from agent.core.features import BONUS, FEATURES, STEP_WORTH, TRACK_SHARE, next_card_features
from agent.core.landmarks import landmarks_of
from agent.tours.evaluator import turn_state
from agent.tours.progress import GoalProgress
from crayonrails import load_board
from crayonrails.graph.arrays import graph_of
from tests.agent.test_search import AMERICA, after_deliveries, champion_at


def named(row):
    return dict(zip(FEATURES, row.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_a_tours_features_describe_its_plan(seed):
    chooser, view = champion_at(after_deliveries(seed, 1 + seed), samples=0)
    evaluator, cash = chooser.evaluator, view.me.cash
    goal = GoalProgress(evaluator.network, view)
    tours = [option for option in chooser.options(view, 7) if not option.plan.discard and not option.plan.wins]
    assert len(tours) >= 3
    for option in tours:
        plan = option.plan
        timed = evaluator.simulate(view, plan, turn_state(view))
        reached, cost = timed.reached[0], timed.cost[0]
        first, *later = (index for index, stop in enumerate(plan.stops) if stop.card)
        gain = plan.stops[first].payout - cost[first]
        cost_to = goal.cost_to_after(plan.sections[: plan.stops[first].after_sections])
        joining = goal.landmarks.joining(cost_to)
        expected = {
            "speed": view.train.speed,
            "discards": 0,
            "turn_used": reached[first] % 1 or 1,
            "cash": min(cash + gain, 80),
            "slack": min(cash - cost[first], 30),
            "joining": joining,
            "short": 250 - cash - gain + joining,
            "remoteness": cost_to.mean(),
            "loads_in_use": sum(1 if stop.card else -1 for stop in plan.stops[first + 1 :]),
            "end_cash": min(cash + option.gain, 60),
            "made_2": float(len(later) > 0),
            "made_3": float(len(later) > 1),
        }
        for nth, before, stop in zip((2, 3), (first, *later), later, strict=False):
            expected[f"payout_{nth}"] = plan.stops[stop].payout
            expected[f"turns_{nth}"] = reached[stop] - reached[before]
            expected[f"cost_{nth}"] = cost[stop] - cost[before]
        assert {name: named(option.features)[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_worth_of_the_next_card_is_the_mean_of_each_cards_best_haul(seed):
    rng, market = np.random.default_rng(seed), demand_model_of(graph_of(AMERICA)).arrays
    landmarks = market.steps.shape[1]
    cost_to, here = rng.integers(0, 25, landmarks, np.int32), rng.integers(landmarks, dtype=np.int32)
    aboard, row = rng.random(market.load_worth.shape[1]) < 0.2, np.ones(len(FEATURES))
    next_card_features(market, cost_to, here, here, aboard, 20.0, 30.0, row)

    def best_of_each_card(worth):
        return np.array([max(hauls.max(), 0) for hauls in np.split(worth, market.ends[:-1])])

    source, end = market.source, market.destination
    approach, length, price = market.steps[here, source], market.steps[source, end], cost_to[source] + cost_to[end]
    net = market.payout + BONUS - TRACK_SHARE * price
    fetched = best_of_each_card(net - STEP_WORTH * (approach + length))
    carried = market.payout + BONUS - TRACK_SHARE * cost_to[end] - STEP_WORTH * market.steps[here, end]
    expected = {
        "prospect": fetched.mean(),
        "load_prospect": np.maximum(best_of_each_card(carried * aboard[market.good]) - fetched, 0).mean(),
        "funded_prospect": best_of_each_card((net - STEP_WORTH * (approach / 2 + length)) * (price <= 20)).mean(),
    }
    assert min(expected.values()) > 0
    assert {name: named(row)[name] for name in expected} == pytest.approx(expected)


def test_the_estimate_for_joining_the_majors_is_their_spanning_tree():
    graph = graph_of(load_board("north-america", {"majors_to_win": len(AMERICA.majors)}))
    reach, majors = landmarks_of(graph), range(len(graph.majors))
    prices = reach.from_each(graph.arcs.centre[graph.majors])[:, majors]
    tree = nx.minimum_spanning_tree(nx.from_numpy_array(np.minimum(prices, prices.T)))
    assert reach.joining(reach.from_each(graph.arcs.centre[graph.majors])[0]) == pytest.approx(
        tree.size("weight"), abs=3
    )
