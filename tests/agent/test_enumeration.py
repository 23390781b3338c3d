"""The compiled search over tours against a plain one that tries everything."""

import random
from itertools import permutations, product

import numpy as np
import pytest

from agent.core.enumeration import (
    ABOARD,
    CARD,
    DESTINATION,
    GOOD,
    MAX_STOPS,
    PAYOUT,
    SOURCE,
    ScoreParams,
    enumerate_tours,
)

PLACES, ORIGIN = 14, 13


def plain_score(order, hauls, steps, price, stock, params):
    """None for a tour that breaks a rule or cannot be funded."""
    visited, stock = [ORIGIN], stock.copy()
    score, spare, discount, loads, leg_steps, leg_price = 0, params.cash, 1, 0, 0, 0
    for stop in order:
        haul, delivers = hauls[stop // 2], stop % 2
        loads += -1 if delivers else 1
        aboard = haul[SOURCE] == ABOARD
        if not delivers:
            stock[haul[GOOD], int(aboard)] -= 1
        if loads > params.capacity or stock.min() < 0 or (aboard and not delivers and len(visited) > 1):
            return None
        if aboard and not delivers:
            continue
        to = haul[DESTINATION if delivers else SOURCE]
        cost = min(price[place, to] for place in visited)
        leg_steps, leg_price, spare = (
            leg_steps + steps[visited[-1], to],
            leg_price + cost,
            spare - params.price_certainty * cost,
        )
        visited.append(to)
        if spare < 0:
            return None
        if delivers:
            turns = max(leg_steps / params.speed, leg_price * params.build_turns)
            worth = haul[PAYOUT] + params.delivery_bonus - params.price_share * leg_price - params.turn_worth * turns
            score, spare, discount = score + discount * worth, spare + haul[PAYOUT], discount * params.discount
            leg_steps = leg_price = 0
    return score


def all_tours(hauls):
    by_card = [[None, *np.flatnonzero(hauls[:, CARD] == card)] for card in range(3)]
    for chosen in product(*by_card):
        stops = [2 * haul + end for haul in chosen if haul is not None for end in (0, 1)]
        for order in permutations(stops) if stops else ():
            if all(order.index(stop) < order.index(stop + 1) for stop in stops[::2]):
                yield order


@pytest.mark.parametrize("seed", range(12))
def test_the_kept_tours_are_the_best_of_all(seed):
    rng = random.Random(seed)
    points = np.array([(rng.uniform(0, 30), rng.uniform(0, 30)) for _ in range(PLACES)])
    steps = np.linalg.norm(points[:, None] - points, axis=2)
    price = steps * rng.random()
    places = rng.sample(range(ORIGIN), 12)
    rows = [
        (
            haul // 2,
            haul % 2,
            rng.randrange(3),
            rng.choice([ABOARD, *[places.pop()] * 3]),
            places.pop(),
            rng.randint(5, 50),
        )
        for haul in range(6)
    ]
    hauls, stock = np.array(rows, np.int32), np.array([(2, 1), (1, 1), (3, 2)], np.int32)
    params = ScoreParams(rng.uniform(15, 60), rng.randint(1, 3), 12.0, 5.0, 5.0, 0.92, 0.8, 0.85, 0.05, 1000.0)

    scores, tours = np.full(5, -np.inf), np.full((5, MAX_STOPS + 1), -1, np.int32)
    enumerate_tours(hauls, steps, price, stock, ORIGIN, params, scores, tours, scores[:1].copy(), tours[:1].copy())

    plain = {plain_score(order, hauls, steps, price, stock, params) for order in all_tours(hauls)} - {None}
    best = sorted({round(score, 6) for score in plain}, reverse=True)[:5]
    assert scores[: len(best)] == pytest.approx(best, abs=1e-5)
    first = [stop for stop in tours[0, :MAX_STOPS] if stop >= 0]
    assert plain_score(first, hauls, steps, price, stock, params) == pytest.approx(best[0], abs=1e-5)
