"""A branch-and-bound search over every order of pick-ups and deliveries, which keeps the best by a quick score."""

from typing import NamedTuple

import numpy as np

from crayonrails.graph.arrays import Floats, Ints
from crayonrails.graph.jit import inlined, kernel

MAX_STOPS = 6
CARD, DEMAND, GOOD, SOURCE, DESTINATION, PAYOUT = range(6)
"""The columns of a haul, which is one way to serve one demand. Its two places index the distance matrices."""

ABOARD = -1
"""The source of a haul whose load is already on the train."""

_CARDS = 3


class ScoreParams(NamedTuple):
    """The terms of the quick score. Money is in millions."""

    cash: float
    capacity: int
    speed: float
    turn_worth: float
    delivery_bonus: float
    discount: float
    price_share: float
    """The share of the price of track that counts as a cost. The rest is an investment."""
    price_certainty: float
    """The share of the estimated price that the cash must cover."""
    build_turns: float
    """The turns that it takes to build a million's worth of track."""
    to_win: float
    """A tour may win the game if its payouts exceed its track by this much."""


@inlined
def _keep(scores: Floats, tours: Ints, score: float, stops: Ints, count: int, origin: int) -> None:
    """Inserts a tour into `scores` and `tours`, which are sorted with the best first."""
    slot = len(scores) - 1
    while slot and scores[slot - 1] < score:
        scores[slot] = scores[slot - 1]
        for stop in range(MAX_STOPS + 1):
            tours[slot, stop] = tours[slot - 1, stop]
        slot -= 1
    scores[slot], tours[slot, MAX_STOPS] = score, origin
    for stop in range(MAX_STOPS):
        tours[slot, stop] = stops[stop] if stop < count else -1


@kernel
def enumerate_tours(
    hauls: Ints,
    steps: Floats,
    price: Floats,
    stock: Ints,
    origin: int,
    params: ScoreParams,
    scores: Floats,
    tours: Ints,
    win_scores: Floats,
    win_tours: Ints,
) -> None:
    """Merges the best tours from `origin` into `scores` and `tours`, and the quickest likely wins into `win_*`.

    `steps` and `price` are matrices from place to place. `stock[good]` holds the free chips and the loads aboard. A
    tour is a row of stops, padded with -1, in which 2h picks up haul h and 2h + 1 delivers it. Loads that are aboard
    are picked up first, at no cost. The last column holds the origin.
    """
    count, turns_a_step = len(hauls), 1 / params.speed
    stops, cursor = np.empty(MAX_STOPS, np.int32), np.zeros(MAX_STOPS + 1, np.int32)
    place = np.full(MAX_STOPS + 1, origin, np.int32)
    # After each stop: the score, steps and price since the last delivery, cash to spare, net gain, turns, discount.
    totals = np.zeros((MAX_STOPS + 1, 7))
    totals[0, 3], totals[0, 6] = params.cash, 1.0
    carried = np.full(_CARDS, -1, np.int32)  # A haul, -1 before the pick-up, or -2 after the delivery.
    card_ends, richest = np.zeros(_CARDS, np.int32), np.zeros(_CARDS)
    for haul in range(count):
        for card in range(hauls[haul, CARD], _CARDS):
            card_ends[card] = haul + 1
        richest[hauls[haul, CARD]] = max(richest[hauls[haul, CARD]], hauls[haul, PAYOUT])
    depth, loads = 0, 0

    while True:
        choice = cursor[depth]
        if choice >= count + _CARDS:
            if not depth:
                return
            depth -= 1
            haul, delivered = stops[depth] >> 1, stops[depth] & 1
            carried[hauls[haul, CARD]] = haul if delivered else -1
            loads += 1 if delivered else -1
            if not delivered:
                stock[hauls[haul, GOOD], 1 if hauls[haul, SOURCE] == ABOARD else 0] += 1
            continue
        cursor[depth] += 1
        delivers = choice >= count
        haul = carried[choice - count] if delivers else choice
        if haul < 0:
            continue
        card, aboard = hauls[haul, CARD], hauls[haul, SOURCE] == ABOARD
        to = hauls[haul, DESTINATION] if delivers else origin if aboard else hauls[haul, SOURCE]
        last = stops[depth - 1] if depth else -1
        last_aboard = last < 0 or (not last & 1 and hauls[last >> 1, SOURCE] == ABOARD)
        if not delivers:
            if carried[card] != -1 or loads >= params.capacity:
                cursor[depth] = card_ends[card]
                continue
            if stock[hauls[haul, GOOD], 1 if aboard else 0] < 1 or (aboard and not (last_aboard and last < 2 * haul)):
                continue
        if not last_aboard and to == place[depth]:
            # Within a city the order is fixed: deliveries, the richest first, and then pick-ups.
            if delivers and (not last & 1 or hauls[last >> 1, PAYOUT] < hauls[haul, PAYOUT]):
                continue
            if not delivers and not last & 1 and last > 2 * haul:
                continue

        leg_price = 0.0 if aboard and not delivers else price[origin, to]
        for visited in range(1, depth + 1):
            leg_price = min(leg_price, price[place[visited], to])
        spare = totals[depth, 3] - params.price_certainty * leg_price
        if spare < 0:
            continue
        score, gain = totals[depth, 0], totals[depth, 4] - leg_price
        turns, discount = totals[depth, 5], totals[depth, 6]
        leg_steps = totals[depth, 1] + (0.0 if aboard and not delivers else steps[place[depth], to])
        leg_price += totals[depth, 2]
        elapsed = max(leg_steps / params.speed, leg_price * params.build_turns)
        cost = params.price_share * leg_price + params.turn_worth * elapsed
        stops[depth] = 2 * haul + delivers
        if delivers:
            payout = hauls[haul, PAYOUT]
            score += discount * (payout + params.delivery_bonus - cost)
            spare, gain, turns, discount = spare + payout, gain + payout, turns + elapsed, discount * params.discount
            leg_steps, leg_price, cost = 0.0, 0.0, 0.0
            if loads == 1 and score > scores[-1]:
                _keep(scores, tours, score, stops, depth + 1, origin)
            if loads == 1 and gain >= params.to_win and gain / 50 - turns > win_scores[-1]:
                _keep(win_scores, win_tours, gain / 50 - turns, stops, depth + 1, origin)

        # The bound: the remaining cards pay their most, the richest first, and the loads aboard take their least time.
        max_payouts, top, middle, low, last_discount, min_turns = 0.0, 0.0, 0.0, 0.0, 1 / params.discount, 0.0
        cards_left = 0
        for other in range(_CARDS):
            held = (-2 if delivers else haul) if other == card else carried[other]
            if held != -2:
                payout = richest[other] if held == -1 else hauls[held, PAYOUT]
                worth, max_payouts = max(payout + params.delivery_bonus, 0), max_payouts + payout
                top, middle, low = max(top, worth), max(middle, min(top, worth)), max(low, min(middle, worth))
                cards_left, last_discount = cards_left + 1, last_discount * params.discount
            if held >= 0:
                min_turns = max(min_turns, steps[to, hauls[held, DESTINATION]] * turns_a_step)
        income = top + params.discount * (middle + params.discount * low)
        time = leg_steps * turns_a_step + min_turns * last_discount
        may_score = score + discount * (income - params.price_share * leg_price - params.turn_worth * time) > scores[-1]
        may_win = gain + max_payouts >= params.to_win and (gain + max_payouts) / 50 - turns - min_turns > win_scores[-1]
        if not cards_left or not (may_score or may_win):
            continue

        carried[card] = -2 if delivers else haul
        loads += -1 if delivers else 1
        if not delivers:
            stock[hauls[haul, GOOD], 1 if aboard else 0] -= 1
        depth += 1
        cursor[depth], place[depth] = 0, to
        totals[depth, 0], totals[depth, 1], totals[depth, 2], totals[depth, 3] = score, leg_steps, leg_price, spare
        totals[depth, 4], totals[depth, 5], totals[depth, 6] = gain, turns, discount
