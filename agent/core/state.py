"""A player's position as arrays, and the kernels that play it forward from card to card. Rivals stand still.

`candidates` scores the options for a hand, and `advance` plays the best to its next card. Both are built from the
kernels of real play, but they try fewer tours and routes, and they estimate the price of joining the majors.
"""

from typing import NamedTuple

import numpy as np

from agent.core.astar import ANY_SECTION, LAND_SECTION, OWN, TABLE, EdgeCosts, TourPaths, Workspace, route_tours
from agent.core.enumeration import CARD, GOOD, MAX_STOPS, ScoreParams
from agent.core.features import (
    CAPACITY,
    IDLE_TURNS,
    SPEED,
    UNPLACED,
    DemandArrays,
    best_spare_load,
    discard_features,
    tour_features,
)
from agent.core.hand import FREE, LOADED, HandArrays, hand_arrays, list_hauls, shortlist
from agent.core.landmarks import LandmarkArrays, joining_price, network_stats
from agent.core.timeline import NEVER, ArcConditions, Forecast, StopArrays, TurnState, credit_left, simulate_tours
from agent.core.value import ValueArrays, turns_left
from crayonrails.graph.arrays import Arcs, Floats, Ints, Longs
from crayonrails.graph.distances import WEIGHT_SHIFT, DistanceRows, update_rows
from crayonrails.graph.jit import as_int64, inlined, kernel

_DISCARD, _WIN = -1, -2
"""The best option, where it is not the index of a tour to play on from."""


class RolloutModel(NamedTuple):
    """What stays the same through a rollout, and its working memory."""

    graph: Arcs
    sources: Ints
    landmarks: LandmarkArrays
    demand: DemandArrays
    value: ValueArrays
    features: Floats
    """A row that holds the features of the board and of the rivals."""
    params: ScoreParams
    """Its `to_win` counts from the cash that is needed, and its cash and train are replaced."""
    kept_tours: int
    cash_to_win: int
    joining_scale: float
    """The true price of joining the majors, divided by its estimate."""
    may_discard: bool
    upgrade: tuple[int, int, int, float]
    """The next train's speed, loads and price, and the cash from which it is bought."""
    calm: Ints
    """`ArcConditions.event_turns` once the events have passed."""
    table: DistanceRows
    """The distances to every city at the start of the rollout."""
    band: int
    spare_table: DistanceRows
    known: Ints
    """For each row of `spare_table`, how many arcs of `laid` it reflects, or -1 before it is copied from `table`."""
    workspace: Workspace
    buffers: Ints
    """Room for `arcs`, `needs` and `sections` of `TourPaths`."""


class PlayerState(NamedTuple):
    """A position just before a card is drawn. No kernel changes its arrays."""

    cards: Ints
    """The cards that are still in hand."""
    stock: Ints
    capacity: int
    turn: TurnState
    turns_played: int
    acted: bool
    """Whether the turn has begun, so that a discard must wait for the next."""
    node: int
    """The train's node, or -1 if it has yet to be placed."""
    behind: int
    origins: Ints
    costs: EdgeCosts
    conditions: ArcConditions
    strike_turns: Ints
    cost_to: Ints
    """The price of track to each landmark. With no track it has two rows: from the first major, and from any."""
    inbound: Longs
    """As in `DistanceTable`."""
    laid: Ints
    """Both directions of each section that has been built in this rollout."""


class Candidates(NamedTuple):
    """The tours that were tried for a hand, and the best option."""

    turns: float
    """The turns until the win by the best option, from the start of this turn."""
    best: int
    hand: HandArrays
    tours: Ints
    paths: TourPaths
    begin: Ints
    forecast: Forecast


@kernel
def _distances(model: RolloutModel, state: PlayerState, stop_city: Ints) -> DistanceRows:
    """Returns a table that is up to date for these cities."""
    if not len(state.laid):
        return model.table
    graph, (rows, row_of), known = model.graph, model.spare_table, model.known
    cities, count = np.empty(len(stop_city), np.int32), 0
    for city in stop_city:
        if city >= 0 and known[city] < 0:
            source, target = model.table.rows[model.table.row_of[city]], rows[row_of[city]]
            for node in range(len(source)):
                target[node] = source[node]
            known[city] = 0
        cities[count] = city
        count += city >= 0
    arrays = graph.first, graph.head, graph.twin, graph.site, state.inbound
    update_rows(*arrays, rows, row_of, cities[:count], known, state.laid, model.band)
    return model.spare_table


@inlined
def _evaluate(
    model: RolloutModel, state: PlayerState, table: DistanceRows, hand: HandArrays, tours: Ints, origins: Ints
) -> tuple[TourPaths, StopArrays, Ints, Forecast]:
    """Routes and simulates the tours, as `TourEvaluator.evaluate` does."""
    cities, at_stops = np.empty_like(tours), StopArrays(np.empty_like(tours), np.empty_like(tours))
    for tour in range(len(tours)):
        for stop in range(MAX_STOPS):
            cities[tour, stop] = hand.stop_city[tours[tour, stop]]
            at_stops.payout[tour, stop] = hand.stop_payout[tours[tour, stop]]
            at_stops.strike_turns[tour, stop] = state.strike_turns[cities[tour, stop]]
    buffers, formulas, scales = model.buffers, np.full(tours.shape, TABLE, np.int32), np.ones(tours.shape)
    paths = TourPaths(buffers[0], buffers[1], buffers[2], np.empty_like(tours), np.empty_like(tours))
    graph, costs, workspace = model.graph, state.costs, model.workspace
    steer = len(tours) < 0  # This is always false, but a literal would make numba compile the search again.
    route_tours(graph, costs, workspace, origins, state.behind, cities, formulas, scales, table, steer, paths)
    begin, no_extra = np.zeros(len(tours), np.int32), np.zeros(len(tours), np.int32)
    for tour in range(len(tours) if state.node < 0 else 0):
        begin[tour] = paths.stop_at[tour, 0]
    return paths, at_stops, begin, simulate_tours(state.conditions, paths, at_stops, begin, no_extra, state.turn)


@inlined
def _starting_rows(model: RolloutModel, state: PlayerState, origins: Ints) -> tuple[Ints, Floats]:
    """Returns each tour's prices to the landmarks, and the shared features of each tour and of the discard."""
    cost_to = np.empty((len(origins), state.cost_to.shape[1]), np.int32)
    for tour in range(len(origins)):
        source = state.cost_to[0] if len(state.cost_to) == 1 else model.landmarks.price_to[origins[tour]]
        for landmark in range(len(source)):
            cost_to[tour, landmark] = source[landmark]
    features = np.empty((len(origins) + 1, len(model.features)))
    for row in features:
        for column in range(len(row)):
            row[column] = model.features[column]
        row[SPEED], row[CAPACITY] = state.turn.speed, state.capacity
        row[IDLE_TURNS], row[UNPLACED] = state.turn.idle_turns, state.node < 0
    return cost_to, features


@inlined
def _turns_to_win(
    state: PlayerState,
    paths: TourPaths,
    at_stops: StopArrays,
    begin: Ints,
    forecast: Forecast,
    joining: Floats,
    to_earn: int,
) -> float:
    """The turns of the quickest tour that pays for both the goal and its estimate in `joining`, or NEVER."""
    extra, may_win, turns = np.empty(len(begin), np.int32), False, NEVER
    for tour in range(len(begin)):
        surplus, price = -forecast.cost[tour, -1] - to_earn, round(joining[tour, -1])
        for payout in at_stops.payout[tour]:
            surplus += max(payout, 0)
        extra[tour] = price if forecast.reached[tour, -1] < NEVER and surplus >= price else -1
        may_win |= extra[tour] >= 0
    if may_win:
        finished = simulate_tours(state.conditions, paths, at_stops, begin, extra, state.turn).finished
        for tour in range(len(begin)):
            if extra[tour] >= 0 and finished[tour] < turns:
                turns = float(finished[tour])
    return turns


@kernel
def candidates(model: RolloutModel, state: PlayerState, cards: Ints) -> Candidates:
    """Scores a full hand's most promising tours, and the discard, by the learned value."""
    graph, landmarks, demand, turn = model.graph, model.landmarks, model.demand, state.turn
    listed = list_hauls(graph, model.sources, cards, state.stock, state.node)
    table = _distances(model, state, listed[1])
    hand = hand_arrays(graph.centre, table, listed, state.stock, state.origins, state.node >= 0)
    to_earn = model.cash_to_win - turn.cash + turn.debt
    joining = round(model.joining_scale * joining_price(landmarks, state.cost_to[0]))
    cash, to_win = float(turn.cash + credit_left(turn, turn.debt)), model.params.to_win + to_earn + joining
    params = ScoreParams(cash, state.capacity, float(turn.speed), *model.params[3:9], to_win)
    tours, origins = shortlist(hand, params, model.kept_tours, model.kept_tours // 2)
    paths, at_stops, begin, forecast = _evaluate(model, state, table, hand, tours, origins)

    cost_to, features = _starting_rows(model, state, origins)
    stats, waits = network_stats(graph, landmarks, cost_to, paths, model.joining_scale), np.full(len(tours), NEVER)
    tour_features(demand, hand, turn.cash, to_earn, tours, paths, begin, forecast, stats, features, waits)
    money, row = (turn.cash, to_earn, joining), features[-1]
    discard_features(demand, landmarks, state.stock, state.node, state.cost_to[-1], turn, state.acted, money, row)
    estimates, turns, best = turns_left(model.value, features), NEVER, _DISCARD
    for tour in range(len(tours)):
        if waits[tour] + estimates[tour] < turns:
            turns, best = waits[tour] + estimates[tour], tour
    if (model.may_discard or best < 0) and 1 + state.acted + estimates[-1] < turns:
        turns, best = 1 + state.acted + estimates[-1], _DISCARD
    to_finish = _turns_to_win(state, paths, at_stops, begin, forecast, stats.joining, to_earn)
    if to_finish < turns:
        turns, best = to_finish, _WIN
    if to_earn + joining <= 0:
        turns, best = 1.0 + max(joining - turn.budget + turn.full_budget - 1, 0) // turn.full_budget, _WIN
    return Candidates(turns, best, hand, tours, paths, begin, forecast)


@inlined
def _after_delivery(
    model: RolloutModel, state: PlayerState, cards: Ints, found: Candidates, first: int
) -> tuple[Ints, Ints]:
    """Returns the cards and the stock that are left after the best tour's stop `first`, which is a delivery."""
    hand, tour = found.hand, found.best
    codes, stock, kept = found.tours[tour], state.stock.copy(), np.empty_like(cards[1:])
    delivered, passed = hand.hauls[codes[first] >> 1], found.paths.arcs[tour, : found.paths.stop_at[tour, first]]
    for card in range(len(kept)):
        _copy_card(cards[card + (card >= delivered[CARD])], kept[card])
    city = hand.stop_city[codes[first]]
    spare = best_spare_load(model.demand, city, stock, delivered[GOOD], passed[found.begin[tour] :])
    for good in range(len(stock)):
        stock[good, FREE], stock[good, LOADED] = stock[good, FREE] + stock[good, LOADED], 0
    # The tour's other loads stay aboard, and so does a spare load if there was room for one.
    for loads, code in enumerate(codes[: first + 1], 1):
        good = spare if code & 1 else hand.hauls[code >> 1, GOOD]
        if code != codes[first] - 1 and good >= 0 and loads <= state.capacity and stock[good, FREE]:
            stock[good, FREE], stock[good, LOADED] = stock[good, FREE] - 1, stock[good, LOADED] + 1
    return kept, stock


@inlined
def _copy_card(source: Ints, target: Ints) -> None:
    """Numba takes seconds to compile an assignment to a slice, so these kernels copy in loops."""
    for demand in range(3):
        for field in range(3):
            target[demand, field] = source[demand, field]


@inlined
def _with_track(model: RolloutModel, state: PlayerState, sections: Ints) -> tuple[EdgeCosts, Ints, Longs, Ints]:
    """Returns the state's `costs`, `cost_to`, `inbound` and `laid` once the sections are built."""
    graph, old = model.graph, state.costs
    if not len(sections):
        return old, state.cost_to, state.inbound, state.laid
    owner, weight, anchor, allowed = old.owner.copy(), old.weight.copy(), old.anchor.copy(), old.sections_allowed.copy()
    inbound, laid = state.inbound.copy(), np.empty(len(state.laid) + 2 * len(sections), np.int32)
    cost_to = state.cost_to[:1].copy()
    if len(state.cost_to) > 1:
        cost_to.fill(np.iinfo(np.int32).max)
    for index in range(len(laid)):
        new = index - len(state.laid)
        if new < 0:
            laid[index] = state.laid[index]
            continue
        arc = laid[index] = graph.twin[sections[new >> 1]] if new & 1 else sections[new >> 1]
        node, length = graph.head[arc], graph.length[arc]
        owner[arc], weight[arc], anchor[node] = OWN, old.step_weight * length, True
        inbound[arc] = old.step_weight * length << WEIGHT_SHIFT | length
        if graph.site[node] >= 0:
            allowed[graph.site[node], ANY_SECTION] -= 1
            allowed[graph.site[node], LAND_SECTION] -= length == 1
        for landmark in range(cost_to.shape[1]):
            cost_to[0, landmark] = min(cost_to[0, landmark], model.landmarks.price_to[node, landmark])
    return EdgeCosts(owner, weight, anchor, allowed, old.step_weight, old.rent_weight), cost_to, inbound, laid


@kernel
def advance(model: RolloutModel, state: PlayerState, cards: Ints, found: Candidates) -> PlayerState:
    """Plays the best option up to its new card: the discard, or a tour's first delivery."""
    graph, turn, tour, hand = model.graph, state.turn, found.best, found.hand
    stock, node, behind, origins = state.stock, state.node, state.behind, state.origins
    balance, speed, capacity = turn.cash - turn.debt, turn.speed, state.capacity
    if tour == _DISCARD:
        elapsed, kept, sections = 1 + state.acted, cards[:0], state.laid[:0]
        may_operate = elapsed > turn.idle_turns
        steps, half_rate, paid, may_cross = speed * may_operate, False, 0, may_operate and node >= 0
    else:
        codes, paths, first = found.tours[tour], found.paths, 0
        while not codes[first] & 1:
            first += 1
        elapsed, steps, rate, paid, built = found.forecast.at_delivery[tour]
        may_operate, half_rate, may_cross = True, rate > 0, False
        # Track is built just in time: only what the train can still reach in this turn.
        taken, needed = paths.stop_at[tour, first], paths.stop_needs[tour, first]
        reach = min(taken + steps, paths.stop_at[tour, -1])
        sections = paths.sections[tour, : max(min(built, paths.needs[tour, reach - 1]), needed) if reach else needed]
        balance += hand.stop_payout[codes[first]] - found.forecast.cost[tour, first]
        for arc in sections[needed:]:
            balance -= graph.price[arc]
        if taken:
            behind = as_int64(paths.arcs[tour, taken - 1])
            node = as_int64(graph.head[behind])
        elif node < 0:
            node = as_int64(graph.centre[hand.stop_city[codes[first]]])
        origins = np.full(1, node, np.int32)
        kept, stock = _after_delivery(model, state, cards, found, first)
        new_speed, new_capacity, price, upgrade_cash = model.upgrade
        if elapsed and new_speed > speed and balance - hand.stop_payout[codes[first]] >= upgrade_cash:
            balance, speed, capacity = balance - price, new_speed, new_capacity

    costs, cost_to, inbound, laid = _with_track(model, state, sections)
    old, events, strikes = state.conditions, state.conditions.event_turns, state.strike_turns
    if elapsed:
        events, strikes = model.calm, np.zeros_like(strikes)
    conditions = ArcConditions(costs.owner, *old[1:4], events, old.flood_reserve, old.detour_reserve)
    money, spending = (max(balance, 0), max(-balance, 0)), (turn.full_budget, turn.full_exits)
    idle_turns = max(turn.idle_turns - elapsed, 0)
    turn = TurnState(*money, steps, may_operate, may_cross, half_rate, paid, *spending, idle_turns, speed, *turn[11:])
    player = kept, stock, capacity, turn, state.turns_played + elapsed, tour != _DISCARD, node, behind, origins
    return PlayerState(*player, costs, conditions, strikes, cost_to, inbound, laid)


@kernel
def game_lengths(model: RolloutModel, state: PlayerState, deal: Ints, depth: int) -> Floats:
    """Estimates the game's length after each of `depth` draws. Each draw takes from the next three cards of `deal`."""
    lengths = np.empty(depth)
    model.known.fill(-1)
    for draw in range(depth):
        cards = np.empty((3, 3, 3), np.int32)
        for card in range(3):
            source = state.cards[card] if card < len(state.cards) else deal[3 * draw + card - len(state.cards)]
            _copy_card(source, cards[card])
        found = candidates(model, state, cards)
        lengths[draw:] = state.turns_played + found.turns
        if found.best == _WIN or draw == depth - 1:
            break
        state = advance(model, state, cards, found)
    return lengths
