"""Simulates routed tours turn by turn, to find when each stop is reached and whether the cash lasts.

This is a second, faster model of the referee's rules for a turn. A test holds the two together.
"""

from typing import NamedTuple

import numpy as np

from agent.core.astar import TourPaths
from crayonrails.graph.arrays import Flags, Floats, Ints, Longs
from crayonrails.graph.jit import inlined, kernel

NEVER = np.inf
RUNNING, BUILDING, SLOW = range(3)


class TurnState(NamedTuple):
    """The player's cash and current turn, and the rules that later turns follow."""

    cash: int
    debt: int
    steps_left: int
    may_operate: bool
    may_cross: bool
    half_rate: bool
    rent_paid: int
    """A bit for each seat that has been paid in this turn."""
    budget: int
    exits_left: int
    idle_turns: int
    """The opening turns that follow this turn. The train cannot run in them."""
    speed: int
    round_up: int
    ferry_step: int
    rent: int
    full_budget: int
    full_exits: int
    loan_limit: int
    """The most that may be borrowed, which is 0 without `borrowing`."""

    @property
    def now(self) -> float:
        return start_time(self)


class ArcConditions(NamedTuple):
    """What the timeline needs to know about each arc."""

    owner: Ints
    """As in `EdgeCosts`."""
    length: Ints
    price: Ints
    exits_major: Flags
    event_turns: Ints
    """For how many of the player's turns an event bars RUNNING or BUILDING, or makes the arc's head SLOW."""
    flood_reserve: Ints
    """The cash to keep while the arc lies before the next delivery, in case it must be built again."""
    detour_reserve: int
    """The cash to keep beyond the price of track that is left for a later turn, in case a rival builds across it."""


class StopArrays(NamedTuple):
    """These arrays have a row for each tour and a column for each stop."""

    payout: Ints
    """The payout of a delivery, or -1 for a pick-up or padding."""
    strike_turns: Ints
    """For how many turns a strike closes the stop's city."""


class Forecast(NamedTuple):
    """The result of `simulate_tours`, with a row for each tour."""

    reached: Floats
    """When each stop is served, in turns from the start of this turn. NEVER if the cash does not last."""
    cost: Ints
    """The rent, track and interest that have been paid by each stop."""
    finished: Ints
    """The number of turns, including this one, until the last stop is served and `extra` is spent."""
    spent_now: Ints
    """The price of the track that is built in this turn."""
    at_delivery: Longs
    """At the first delivery: the turns passed, the steps left, `half_rate`, `rent_paid` and the sections built."""


@kernel
def start_time(turn: TurnState) -> float:
    """When the train can next move, in turns from the start of this turn."""
    return 1 - turn.steps_left * (1 + turn.half_rate) / turn.speed + turn.idle_turns


@inlined
def credit_left(start: TurnState, debt: int) -> int:
    return max(start.loan_limit - (debt + 1) // 2, 0)


@inlined
def _next_delivery(payout: Ints, stop: int) -> int:
    while stop < len(payout) - 1 and payout[stop] < 0:
        stop += 1
    return stop


@inlined
def _sum_over(values: Ints, arcs: Ints, start: int, end: int) -> int:
    total = 0
    for index in range(start, end):
        total += values[arcs[index]]
    return total


@kernel
def simulate_tours(
    conditions: ArcConditions, paths: TourPaths, at_stops: StopArrays, begin: Ints, extra: Ints, start: TurnState
) -> Forecast:
    """Builds as early as cash allows, and borrows only what the next delivery needs.

    For each tour, the train starts after `begin` arcs, and `extra` is the price of further track, which is built from
    any spare budget.
    """
    owner, length, price, exits_major, event_turns, flood_reserve, detour_reserve = conditions
    tours, stops = at_stops.payout.shape
    reached = np.full((tours, stops), NEVER)
    cost = np.zeros((tours, stops), np.int32)
    finished, spent_now = np.zeros(tours, np.int32), np.zeros(tours, np.int32)
    at_delivery = np.full((tours, 5), -1)
    for tour in range(tours):
        arcs, needs, sections = paths.arcs[tour], paths.needs[tour], paths.sections[tour]
        stop_at, payout = paths.stop_at[tour], at_stops.payout[tour]
        if stop_at[0] < 0:
            continue
        total_sections = paths.stop_needs[tour, stops - 1]
        cash, debt, steps, paid = start.cash, start.debt, start.steps_left, start.rent_paid
        may_operate, may_cross, half_rate = start.may_operate, start.may_cross, start.half_rate
        budget, exits = start.budget, start.exits_left
        taken, built, stop, turn, last_progress = begin[tour], 0, 0, 0, 0
        outlay, priced, unspent = 0, 0, extra[tour]

        while turn - last_progress <= 3 + start.idle_turns:
            while may_operate and stop < stops:
                if stop_at[stop] <= taken:
                    if at_stops.strike_turns[tour, stop] > turn:
                        break
                    repaid = min(debt, max(payout[stop], 0))
                    cash, debt = cash + max(payout[stop], 0) - repaid, debt - repaid
                    reached[tour, stop] = turn + 1 - steps * (2 if half_rate else 1) / start.speed
                    while priced < paths.stop_needs[tour, stop]:
                        outlay += price[sections[priced]]
                        priced += 1
                    cost[tour, stop] = outlay
                    if payout[stop] >= 0 and at_delivery[tour, 0] < 0:
                        at = at_delivery[tour]
                        at[0], at[1], at[2], at[3], at[4] = turn, steps, half_rate, paid, built
                    stop += 1
                    continue
                arc = arcs[taken]
                is_ferry = length[arc] > 1
                if needs[taken] > built or event_turns[arc, RUNNING] > turn or (is_ferry and not may_cross):
                    break
                if not half_rate and (
                    is_ferry or max(event_turns[arc, SLOW], event_turns[arcs[max(taken - 1, 0)], SLOW]) > turn
                ):
                    half_rate, steps = True, (steps + start.round_up) // 2
                if steps < 1:
                    break
                if owner[arc] >= 0 and not paid >> owner[arc] & 1:
                    held = _sum_over(flood_reserve, arcs, taken, stop_at[_next_delivery(payout, stop)])
                    if cash + credit_left(start, debt) - held < start.rent:
                        break
                    loan = max(start.rent - cash, 0)
                    cash, debt, outlay = cash + loan - start.rent, debt + 2 * loan, outlay + loan + start.rent
                    paid |= 1 << owner[arc]
                steps -= start.ferry_step if is_ferry else 1
                may_cross, last_progress = False, turn
                taken += 1
            if stop == stops:
                break

            # Track that can wait until after the next payout must leave the rent for getting there.
            due = _next_delivery(payout, stop)
            reserve, rented = 0, 0
            for index in range(taken, stop_at[due]):
                if owner[arcs[index]] >= 0:
                    if index == taken or owner[arcs[index - 1]] != owner[arcs[index]] or length[arcs[index]] > 1:
                        reserve += 2 * start.rent
                    rented += 1
            reserve += rented // start.speed * start.rent
            held = _sum_over(flood_reserve, arcs, taken, stop_at[due])
            if held > cash + credit_left(start, debt):
                break
            held += detour_reserve if turn else 0
            while built < total_sections:
                arc = sections[built]
                is_due = built < paths.stop_needs[tour, due]
                spare = cash + credit_left(start, debt) - held if is_due else cash - reserve - held
                if price[arc] > min(budget, spare) or exits_major[arc] > exits or event_turns[arc, BUILDING] > turn:
                    break
                loan = max(price[arc] - cash, 0)
                cash, debt, outlay = cash + loan - price[arc], debt + 2 * loan, outlay + loan
                budget, exits = budget - price[arc], exits - exits_major[arc]
                built, last_progress = built + 1, turn
            if built == total_sections:
                spent = max(min(budget, cash - reserve - held, unspent), 0)
                cash, budget, unspent = cash - spent, budget - spent, unspent - spent
            if not turn:
                spent_now[tour] = start.budget - budget

            turn += 1
            may_operate = turn > start.idle_turns
            may_cross = may_operate and (start.may_operate or start.may_cross or turn > start.idle_turns + 1)
            steps, half_rate, paid, budget, exits = start.speed, False, 0, start.full_budget, start.full_exits

        if stop < stops:
            reached[tour, :] = NEVER
        finished[tour] = turn + 1 + max(unspent - budget + start.full_budget - 1, 0) // start.full_budget
    return Forecast(reached, cost, finished, spent_now, at_delivery)
