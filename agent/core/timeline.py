"""Runs a laid tour turn by turn, to learn when each stop is reached and whether the cash lasts."""

from typing import NamedTuple

import numpy as np

from agent.core.astar import TourPaths
from crayonrails.graph.arrays import Flags, Floats, Ints
from crayonrails.graph.jit import inlined, kernel

NEVER = np.inf
RUNNING, BUILDING, SLOW = range(3)


class TurnState(NamedTuple):
    """The player's turn as it stands, and the rules that the next ones follow."""

    cash: int
    debt: int
    steps_left: int
    may_operate: bool
    may_cross: bool
    half_rate: bool
    rent_paid: int
    """One bit for each seat."""
    budget: int
    exits_left: int
    idle_turns: int
    """Turns after this one in which the train does not run: the rest of the opening."""
    speed: int
    round_up: int
    ferry_step: int
    rent: int
    full_budget: int
    full_exits: int
    loan_limit: int
    """0 without `borrowing`."""

    @property
    def now(self) -> float:
        """In turns from the start of this one, when the train can next move."""
        return 1 - self.steps_left * (1 + self.half_rate) / self.speed + self.idle_turns


class ArcConditions(NamedTuple):
    """By arc, what the timeline needs to know of the board."""

    owner: Ints
    """Zero or more is a landlord's seat."""
    length: Ints
    price: Ints
    exits_major: Flags
    hindered: Ints
    """For how many of the player's turns an event bars RUNNING or BUILDING, or makes the arc's head SLOW."""
    flood_reserve: Ints
    """The cash to keep while the arc lies before the next delivery, in case it must be built again."""
    detour_reserve: int
    """The cash to keep beyond the price of track that is left for a later turn, in case a rival builds across it."""


class StopArrays(NamedTuple):
    """By tour and stop."""

    payout: Ints
    """-1 at a pick-up, and at padding."""
    struck: Ints
    """For how many turns a strike closes the stop's city."""


class Forecast(NamedTuple):
    reached: Floats
    """By tour and stop: turns from the start of this one. NEVER throughout if the tour cannot be funded."""
    cost: Ints
    """By tour and stop: the rent, the price of the track and the interest on loans up to it."""
    finished: Ints
    """By tour: turns until the last stop is served and `extra` is spent too, this one included."""
    spent_now: Ints
    """By tour: what is built in this turn."""


@inlined
def _credit(clock: TurnState, debt: int) -> int:
    return max(clock.loan_limit - (debt + 1) // 2, 0)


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
    course: ArcConditions, paths: TourPaths, stop_arrays: StopArrays, begin: Ints, extra: Ints, clock: TurnState
) -> Forecast:
    """Builds as early as cash allows, and borrows only what the next delivery cannot do without.

    By tour, the train starts after `begin` arcs, and `extra` is the price of more track that takes spare budget.
    """
    way, length, price, exits_major, hindered, flood_reserve, detour_reserve = course
    tours, stops = stop_arrays.payout.shape
    reached = np.full((tours, stops), NEVER)
    cost = np.zeros((tours, stops), np.int32)
    finished, spent_now = np.zeros(tours, np.int32), np.zeros(tours, np.int32)
    for tour in range(tours):
        arcs, needs, sections = paths.arcs[tour], paths.needs[tour], paths.sections[tour]
        stop_at, payout = paths.stop_at[tour], stop_arrays.payout[tour]
        if stop_at[0] < 0:
            continue
        total_sections = paths.stop_needs[tour, stops - 1]
        cash, debt, steps, paid = clock.cash, clock.debt, clock.steps_left, clock.rent_paid
        may_operate, may_cross, half_rate = clock.may_operate, clock.may_cross, clock.half_rate
        budget, exits = clock.budget, clock.exits_left
        taken, built, stop, turn, last_progress = begin[tour], 0, 0, 0, 0
        outlay, priced, unspent = 0, 0, extra[tour]

        while turn - last_progress <= 3 + clock.idle_turns:
            while may_operate and stop < stops:
                if stop_at[stop] <= taken:
                    if stop_arrays.struck[tour, stop] > turn:
                        break
                    repaid = min(debt, max(payout[stop], 0))
                    cash, debt = cash + max(payout[stop], 0) - repaid, debt - repaid
                    reached[tour, stop] = turn + 1 - steps * (2 if half_rate else 1) / clock.speed
                    while priced < paths.stop_needs[tour, stop]:
                        outlay += price[sections[priced]]
                        priced += 1
                    cost[tour, stop] = outlay
                    stop += 1
                    continue
                arc = arcs[taken]
                is_ferry = length[arc] > 1
                if needs[taken] > built or hindered[arc, RUNNING] > turn or (is_ferry and not may_cross):
                    break
                if not half_rate and (
                    is_ferry or max(hindered[arc, SLOW], hindered[arcs[max(taken - 1, 0)], SLOW]) > turn
                ):
                    half_rate, steps = True, (steps + clock.round_up) // 2
                if steps < 1:
                    break
                if way[arc] >= 0 and not paid >> way[arc] & 1:
                    held = _sum_over(flood_reserve, arcs, taken, stop_at[_next_delivery(payout, stop)])
                    if cash + _credit(clock, debt) - held < clock.rent:
                        break
                    loan = max(clock.rent - cash, 0)
                    cash, debt, outlay = cash + loan - clock.rent, debt + 2 * loan, outlay + loan + clock.rent
                    paid |= 1 << way[arc]
                steps -= clock.ferry_step if is_ferry else 1
                may_cross, last_progress = False, turn
                taken += 1
            if stop == stops:
                break

            # Track that can wait until after the next payout must leave the rent for getting there.
            due = _next_delivery(payout, stop)
            reserve, rented = 0, 0
            for index in range(taken, stop_at[due]):
                if way[arcs[index]] >= 0:
                    if index == taken or way[arcs[index - 1]] != way[arcs[index]] or length[arcs[index]] > 1:
                        reserve += 2 * clock.rent
                    rented += 1
            reserve += rented // clock.speed * clock.rent
            held = _sum_over(flood_reserve, arcs, taken, stop_at[due])
            if held > cash + _credit(clock, debt):
                break
            held += detour_reserve if turn else 0
            while built < total_sections:
                arc = sections[built]
                is_due = built < paths.stop_needs[tour, due]
                spare = cash + _credit(clock, debt) - held if is_due else cash - reserve - held
                if price[arc] > min(budget, spare) or exits_major[arc] > exits or hindered[arc, BUILDING] > turn:
                    break
                loan = max(price[arc] - cash, 0)
                cash, debt, outlay = cash + loan - price[arc], debt + 2 * loan, outlay + loan
                budget, exits = budget - price[arc], exits - exits_major[arc]
                built, last_progress = built + 1, turn
            if built == total_sections:
                spent = max(min(budget, cash - reserve - held, unspent), 0)
                cash, budget, unspent = cash - spent, budget - spent, unspent - spent
            if not turn:
                spent_now[tour] = clock.budget - budget

            turn += 1
            may_operate = turn > clock.idle_turns
            may_cross = may_operate and (clock.may_operate or clock.may_cross or turn > clock.idle_turns + 1)
            steps, half_rate, paid, budget, exits = clock.speed, False, 0, clock.full_budget, clock.full_exits

        if stop < stops:
            reached[tour, :] = NEVER
        finished[tour] = turn + 1 + max(unspent - budget + clock.full_budget - 1, 0) // clock.full_budget
    return Forecast(reached, cost, finished, spent_now)
