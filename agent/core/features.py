"""Computes the features of an afterstate: the position at a tour's first delivery, before the new card is drawn.

The features contain no city names, so one model works on any board. docs/agent.md says what each name means.
"""

from typing import NamedTuple

import numpy as np

from agent.core.astar import TourPaths
from agent.core.enumeration import CARD, DESTINATION, GOOD, PAYOUT, SOURCE
from agent.core.hand import LOADED, HandArrays
from agent.core.landmarks import LandmarkArrays, NetworkStats
from agent.core.timeline import Forecast, TurnState, start_time
from crayonrails.graph.arrays import Flags, Floats, Ints
from crayonrails.graph.jit import kernel

FEATURES = (
    # The board and the player.
    *("pay_per_step", "mean_steps", "mean_payout", "speed", "capacity", "usual_prospect", "idle_turns", "unplaced"),
    # At the first delivery, or at the discard.
    *("discards", "turn_used", "short", "cash", "lean", "slack", "joining", "remoteness", "haulage"),
    *("prospect", "prospect_spread", "wide_prospect", "prospect_on_the_way", "load_prospect", "hand_prospect"),
    *("funded_prospect", "steps_to_finish"),
    *("best_card", "other_card", "loads_in_use", "turns_to_next_stop", "turns_full"),
    # Each further delivery, counted from the one before, and the tour's end.
    *(f"{name}_{nth}" for nth in (2, 3) for name in ("made", "payout", "turns", "cost", "joined", "covered")),
    *("end_short", "end_cash", "end_centrality"),
    # Rivals: their share of the board, and how far their track has taken the train from its own.
    *("crowding", "astray", "end_astray"),
)

SPEED, CAPACITY, IDLE_TURNS, UNPLACED, CROWDING = map(
    FEATURES.index, ("speed", "capacity", "idle_turns", "unplaced", "crowding")
)
_PAY, _MEAN_STEPS = map(FEATURES.index, ("pay_per_step", "mean_steps"))
_TURN_USED, _PROSPECT, _BEST_CARD, _MADE_2, _END_SHORT = map(
    FEATURES.index, ("turn_used", "prospect", "best_card", "made_2", "end_short")
)

# A haul is roughly worth its payout and a bonus, less its steps and a share of its track.
STEP_WORTH, TRACK_SHARE, BONUS = 0.45, 0.6, 5.0
_FAR_FINISH = 72.0
"""The steps that are counted for a card that cannot win the game."""


class DemandArrays(NamedTuple):
    """A sample of the board's cards as hauls between landmarks. The hauls of card c end at index `ends[c]`."""

    ends: Ints
    source: Ints
    destination: Ints
    good: Ints
    payout: Floats
    steps: Floats
    """The steps between landmarks. An extra row of zeros serves a train that has yet to be placed."""
    landmark_of: Ints
    centrality: Floats
    """For each landmark, the mean steps to a city that a card names."""
    load_worth: Floats
    """For each city and good, the worth of having a spare load aboard when a card is drawn there."""
    goods_ahead: Ints
    """For each arc, the goods of the city that it leads to, padded with -1."""
    in_city: Flags
    """For each node, whether it is in a city."""


@kernel
def next_card_features(
    demand: DemandArrays,
    cost_to: Ints,
    here: int,
    bound_for: int,
    aboard: Flags,
    cash: float,
    cash_needed: float,
    row: Floats,
) -> None:
    """Fills the features from `haulage` to `steps_to_finish`, which value a card drawn at the landmark `here`."""
    ends, source, destination, good, payout, steps = demand[:6]
    from_here, onwards, direct = steps[here], steps[bound_for], steps[here, bound_for]
    close, squares, wide, passing, loaded, haul = 0.0, 0.0, 0.0, 0.0, 0.0, 0
    hands, previous, before_that, funded, finish = 0.0, 0.0, 0.0, 0.0, 0.0
    for end in ends:
        best_close, best_wide, best_passing, best_loaded = 0.0, 0.0, 0.0, 0.0
        best_funded, best_finish = 0.0, _FAR_FINISH
        while haul < end:
            start, stop = source[haul], destination[haul]
            net = payout[haul] + BONUS - TRACK_SHARE * cost_to[stop]
            if aboard[good[haul]]:
                best_loaded = max(best_loaded, net - STEP_WORTH * from_here[stop])
                if payout[haul] - cost_to[stop] >= cash_needed:
                    best_finish = min(best_finish, from_here[stop])
            net -= TRACK_SHARE * cost_to[start]
            approach, length = from_here[start], steps[start, stop]
            detour = approach + min(length, onwards[start]) + onwards[stop] - direct
            best_close = max(best_close, net - STEP_WORTH * (approach + length))
            best_wide = max(best_wide, net - STEP_WORTH * (approach / 4 + length / 2))
            best_passing = max(best_passing, net - STEP_WORTH * detour)
            price = cost_to[start] + cost_to[stop]
            best_funded = max(best_funded, (net - STEP_WORTH * (approach / 2 + length)) * (price <= cash))
            best_finish = min(best_finish, approach + length if payout[haul] - price >= cash_needed else _FAR_FINISH)
            haul += 1
        close, squares = close + best_close, squares + best_close * best_close
        wide, passing, loaded = wide + best_wide, passing + best_passing, loaded + max(best_loaded - best_close, 0)
        funded, finish, best = funded + best_funded, finish + best_finish, max(best_close, best_loaded)
        hands, previous, before_that = hands + max(best, previous, before_that), best, previous
    cards, out = len(ends), row[_PROSPECT:]
    row[_PROSPECT - 1] = cash_needed / (row[_PAY] * row[SPEED])
    out[0], out[1], out[2] = close / cards, np.sqrt(squares / cards), wide / cards
    out[3], out[4], out[5] = passing / cards, loaded / cards, hands / cards
    out[6], out[7] = funded / cards, finish / cards


@kernel
def discard_features(
    demand: DemandArrays,
    landmarks: LandmarkArrays,
    stock: Ints,
    node: int,
    cost_to: Ints,
    turn: TurnState,
    acted: bool,
    money: tuple[int, int, int],
    row: Floats,
) -> None:
    """Fills `row` from `discards` on. `money` is the cash, the cash still to earn and the price of the majors."""
    cash, to_earn, joining = money
    here, aboard = demand.landmark_of[landmarks.city[landmarks.price_to[node].argmin()]], np.empty(len(stock), np.bool_)
    if node < 0:
        here = np.int32(-1)
    for good in range(len(stock)):
        aboard[good] = stock[good, LOADED]
    at, cash_needed = _TURN_USED, float(to_earn + joining)
    row[at - 1], row[at], row[at + 1] = 1, start_time(turn) if acted else 0, cash_needed
    row[at + 2], row[at + 3], row[at + 4] = min(cash, 80), max(25 - cash, 0), min(cash, 30)
    row[at + 5], row[at + 6] = joining, cost_to.sum() / len(cost_to)
    next_card_features(demand, cost_to, here, here, aboard, row[at + 2], cash_needed, row)
    at = _END_SHORT
    row[at], row[at + 1], row[at + 2] = cash_needed, min(cash, 60), demand.centrality[here] / row[_MEAN_STEPS]
    if node >= 0 and demand.in_city[node] and row[CROWDING]:
        row[at + 4] = row[at + 5] = cost_to[here]


@kernel
def best_spare_load(demand: DemandArrays, city: int, stock: Ints, delivered: int, arcs: Ints) -> int:
    """The best good to have aboard for a card in `city`, among the loads and the goods along `arcs`, or -1."""
    worth, spare = demand.load_worth[city], -1
    for good in range(len(stock)):
        if stock[good, LOADED] and good != delivered and (spare < 0 or worth[good] > worth[spare]):
            spare = good
    for arc in arcs:
        for slot in range(demand.goods_ahead.shape[1]):
            good = demand.goods_ahead[arc, slot]
            if good >= 0 and (spare < 0 or worth[good] > worth[spare]):
                spare = good
    return spare


@kernel
def tour_features(
    demand: DemandArrays,
    hand: HandArrays,
    cash: int,
    to_earn: int,
    tours: Ints,
    paths: TourPaths,
    begin: Ints,
    forecast: Forecast,
    stats: NetworkStats,
    features: Floats,
    first_reached: Floats,
) -> None:
    """For each funded tour, fills its row of `features` from `turn_used` on, and the time of its first delivery."""
    hauls, stock, stop_city, stop_payout, _, _, steps, price = hand
    reached, cost = forecast.reached, forecast.cost
    joining, remoteness, cost_to = stats
    cards, aboard = np.empty(3), np.empty(demand.load_worth.shape[1], np.bool_)
    for tour in range(len(tours)):
        if reached[tour, 0] == np.inf:
            continue
        codes, row = tours[tour], features[tour]
        deliveries, earned, first, second, last, loads, loads_at_first, turns_full = 0, 0, 0, 0, 0, 0, 0, 0.0
        for stop in range(len(codes)):
            if codes[stop] < 0:
                break
            if deliveries and loads >= row[CAPACITY]:
                turns_full += reached[tour, stop] - reached[tour, stop - 1]
            payout = stop_payout[codes[stop]]
            if payout < 0:
                loads += 1
                continue
            if deliveries:
                at = _MADE_2 + 6 * (deliveries - 1)
                row[at], row[at + 1], row[at + 2] = 1, payout, reached[tour, stop] - reached[tour, last]
                row[at + 3] = cost[tour, stop] - cost[tour, last]
                row[at + 4] = joining[tour, last + 1] - joining[tour, stop + 1]
                row[at + 5] = remoteness[tour, last + 1] - remoteness[tour, stop + 1]
            else:
                first, loads_at_first = stop, loads
            if deliveries < 2:
                second = stop
            deliveries, earned, last, loads = deliveries + 1, earned + payout, stop, loads - 1

        delivered, city = hauls[codes[first] >> 1], stop_city[codes[first]]
        here, gain, time = delivered[DESTINATION], delivered[PAYOUT] - cost[tour, first], reached[tour, first]
        first_reached[tour], at = time, _TURN_USED
        row[at], row[at + 1] = time - np.ceil(time) + 1, to_earn - gain + joining[tour, first + 1]
        row[at + 2], row[at + 3] = min(cash + gain, 80), max(25 - cash - gain, 0)
        row[at + 4] = min(cash - cost[tour, first], 30)
        row[at + 5], row[at + 6] = joining[tour, first + 1], remoteness[tour, first + 1]

        # Aboard after the delivery: the tour's other loads, and in any spare room the best good on the way.
        for good in range(len(aboard)):
            aboard[good] = False
        for stop in range(first):
            if codes[stop] != codes[first] - 1:
                aboard[hauls[codes[stop] >> 1, GOOD]] = True
        if loads_at_first < row[CAPACITY]:
            passed = paths.arcs[tour, begin[tour] : paths.stop_at[tour, first]]
            spare = best_spare_load(demand, city, stock, delivered[GOOD], passed)
            if spare >= 0:
                aboard[spare] = True
        bound_for = demand.landmark_of[stop_city[codes[second]]]
        cash_then, cash_needed = row[_TURN_USED + 2], row[_TURN_USED + 1]
        next_card_features(
            demand, cost_to[tour, first + 1], demand.landmark_of[city], bound_for, aboard, cash_then, cash_needed, row
        )

        cards[0] = cards[1] = cards[2] = -20
        for haul in hauls:
            start, end = here if haul[SOURCE] < 0 else haul[SOURCE], haul[DESTINATION]
            net = haul[PAYOUT] + BONUS - TRACK_SHARE * (price[here, start] + min(price[start, end], price[here, end]))
            cards[haul[CARD]] = max(cards[haul[CARD]], net - STEP_WORTH * (steps[here, start] + steps[start, end]))
        one, other, at = cards[(delivered[CARD] + 1) % 3], cards[(delivered[CARD] + 2) % 3], _BEST_CARD
        row[at], row[at + 1], row[at + 2] = max(one, other), min(one, other), loads_at_first - 1
        row[at + 3], row[at + 4] = reached[tour, min(first + 1, last)] - time, turns_full

        gain, at = earned - cost[tour, last], _END_SHORT
        row[at], row[at + 1] = to_earn - gain + joining[tour, last + 1], min(cash + gain, 60)
        end = demand.landmark_of[stop_city[codes[last]]]
        row[at + 2] = demand.centrality[end] / row[_MEAN_STEPS]
        row[at + 4], row[at + 5] = cost_to[tour, first + 1, demand.landmark_of[city]], cost_to[tour, last + 1, end]
