"""Evaluates tours exactly, for any chooser: routes them, simulates them turn by turn, and makes plans of them."""

from typing import NamedTuple

import numpy as np

from agent.core.astar import CLOSED, OPEN, EdgeCosts, TourPaths
from agent.core.enumeration import CARD, DEMAND, GOOD
from agent.core.timeline import NEVER, ArcConditions, Forecast, StopArrays, TurnState, simulate_tours
from agent.routing.router import Router
from agent.tours import hazards
from agent.tours.hauls import Hauls
from agent.tours.plan import Plan, Stop
from agent.tours.settings import DIRECT, RouteStyle
from crayonrails.errors import Refusal
from crayonrails.graph.arrays import Flags, Ints
from crayonrails.hexgrid import Edge, edge_between
from crayonrails.referee.access.city_limits import check_access
from crayonrails.referee.access.walls import check_walls
from crayonrails.rules import LOAN_LIMIT, MAJOR_EXITS, RENT, SPENDING_LIMIT, UPGRADE_PRICE
from crayonrails.view import View

_NO_SECTIONS = np.empty(0, np.int32)
_STEPS_FOR_A_MILLION = 40
"""As a last resort, a route takes this many extra steps to save a million."""
_RENTED_BRIDGE_RESERVE = np.int32(3 * RENT)
"""A rival's bridge cannot be built again from the rival's track, so the train may have to rent its way back."""
_DETOUR_RESERVE = 2
"""The usual extra price of going round a rival's new section."""


class TourBatch(NamedTuple):
    """Some tours with their routes and forecasts. `paths` is valid until the next evaluation."""

    hauls: Hauls
    tours: Ints
    origins: Ints
    paths: TourPaths
    stop_arrays: StopArrays
    begin: Ints
    """For each tour, the arcs that the train skips by being placed at its first stop."""
    forecast: Forecast

    @property
    def funded(self) -> Flags:
        funded: Flags = self.forecast.reached[:, -1] < NEVER
        return funded

    @property
    def first_deliveries(self) -> Ints:
        """For each tour, the index of its first delivery among its stops."""
        first: Ints = (self.stop_arrays.payout >= 0).argmax(axis=1)
        return first

    @property
    def gain(self) -> Ints:
        """Each tour's payouts less its track, rent and interest."""
        gain: Ints = np.maximum(self.stop_arrays.payout, 0).sum(axis=1) - self.forecast.cost[:, -1]
        return gain


class TourEvaluator:
    def __init__(self, router: Router) -> None:
        self.router = router
        self.network = router.network
        self.graph = router.network.graph
        self._exits_major = self.graph.in_major[self.graph.tail]
        self._join_cache: dict[bytes, Ints | None] = {}
        self._join_cache_version = -1
        self._no_reserve = np.zeros_like(self.graph.best_price)
        self.last_resort = False
        """This is set while nothing else can be funded. Routes are then the cheapest, and no reserve is kept."""

    def origins(self, view: View) -> list[int]:
        """Returns the train's node, or before it is placed the majors that the track can start from."""
        graph = self.graph
        if view.me.at is not None:
            return [graph.node[view.me.at]]
        touched = graph.arcs.site[self.network.own_nodes & graph.in_major]
        centres: list[int] = graph.arcs.centre[touched[:1] if len(touched) else graph.majors].tolist()
        return centres

    def arc_behind(self, view: View) -> int:
        """Returns the arc that brought the train to its node, or -1."""
        me = view.me
        return self.graph.land_arc(me.came_from, me.at) if me.came_from and me.at else -1

    def evaluate(self, view: View, hauls: Hauls, tours: Ints, origins: Ints, style: RouteStyle = DIRECT) -> TourBatch:
        graph, me = self.graph, view.me
        behind = self.arc_behind(view)
        cities = hauls.stop_city[tours]
        paths = self.router.route_tours(self.costs_for(view, style), origins, behind, cities, style.steer)
        stops = StopArrays(hauls.stop_payout[tours], hazards.strikes(graph, view)[cities])
        begin = np.zeros(len(tours), np.int32) if me.at else paths.stop_at[:, 0].copy()
        forecast = simulate_tours(self.conditions(view), paths, stops, begin, np.zeros_like(begin), turn_state(view))
        return TourBatch(hauls, tours, origins, paths, stops, begin, forecast)

    def evaluate_singles(self, view: View, hauls: Hauls, style: RouteStyle = DIRECT) -> TourBatch:
        """Evaluates each haul as a tour by itself."""
        tours = hauls.one_at_a_time()
        origins = self.nearest_origins(view, hauls.stop_city[tours[:, 0]])
        return self.evaluate(view, hauls, tours, origins, style)

    def nearest_origins(self, view: View, cities: Ints) -> Ints:
        origins = np.array(self.origins(view), np.int32)
        if len(origins) == 1:
            return origins.repeat(len(cities))
        table = self.network.distances.rows_for(set(cities.tolist()))
        nearest: Ints = origins[table.to(cities[:, None], origins).argmin(axis=1)]
        return nearest

    def plan(self, batch: TourBatch, index: int) -> Plan:
        hauls, paths = batch.hauls, batch.paths
        stop_at, stop_needs = paths.stop_at[index].tolist(), paths.stop_needs[index].tolist()
        arcs = paths.arcs[index, : stop_at[-1]].copy()
        begin = int(batch.begin[index])
        start = int(self.graph.arcs.head[arcs[begin - 1]] if begin else batch.origins[index])
        stops = []
        for code, at, needs in zip(batch.tours[index].tolist(), stop_at, stop_needs, strict=True):
            if (city := int(hauls.stop_city[code])) >= 0:
                haul = hauls.rows[code // 2].tolist()
                card = hauls.hand[haul[CARD]] if code % 2 else None
                stops.append(Stop(city, hauls.goods[haul[GOOD]], at - begin, needs, card, haul[DEMAND]))
        needs, sections = paths.needs[index, begin : len(arcs)].copy(), paths.sections[index, : stop_needs[-1]]
        return Plan(tuple(stops), arcs[begin:], needs, sections.copy(), start)

    def conditions(self, view: View) -> ArcConditions:
        arcs = self.graph.arcs
        event_turns = hazards.on_arcs(self.network, view)
        # Alone, the player meets a flood only with a new card, which comes with a payout.
        keeps_reserve = len(view.position.players) > 1 and not self.last_resort
        owner, floods = self.network.costs.owner, self._no_reserve
        if keeps_reserve and view.board.rules.events:
            floods = np.where(owner < 0, self.graph.flood_price, _RENTED_BRIDGE_RESERVE * (self.graph.flood_price > 0))
        detour = _DETOUR_RESERVE * keeps_reserve
        return ArcConditions(owner, arcs.length, arcs.price, self._exits_major, event_turns, floods, detour)

    def simulate(self, view: View, plan: Plan, start: TurnState) -> Forecast:
        """Returns the forecast for the rest of a plan, which must have stops."""
        columns = [(stop.after_arcs, stop.after_sections, stop.payout, stop.city) for stop in plan.stops]
        stop_at, stop_needs, payout, cities = np.array(columns, np.int32).T.copy()[:, None]
        paths = TourPaths(plan.arcs[None], plan.needs[None], plan.sections[None], stop_at, stop_needs)
        stop_arrays = StopArrays(payout, hazards.strikes(self.graph, view)[cities])
        extra = np.array([self.price(plan.sections[plan.stops[-1].after_sections :])], np.int32)
        return simulate_tours(self.conditions(view), paths, stop_arrays, np.zeros(1, np.int32), extra, start)

    def price(self, sections: Ints) -> int:
        return int(self.graph.arcs.price[sections].sum())

    def plan_failure(self, view: View, plan: Plan) -> str | None:
        """Returns the reason why the plan can no longer be carried out, or None if it can."""
        owner = self.network.costs.owner
        if (owner[plan.sections] != OPEN).any() or (owner[plan.arcs] == CLOSED).any():
            return "a rival has built across the route"
        if len(view.position.players) > 1:
            sections, ferries = self.edges_to_build(plan)
            try:
                check_access(view, view.seat, sections, ferries)
                check_walls(view, view.seat, sections, ferries)
            except Refusal as refusal:
                return refusal.reason
        aboard = list(view.me.loads)
        for good in plan.loads_in_use():
            if good not in aboard:
                return f"the {good} is lost"
            aboard.remove(good)
        for stop in plan.stops:
            if stop.card is None and not view.position.chips[stop.good] and stop.good not in aboard:
                return f"no chip of {stop.good} is free"
        if plan.stops and self.simulate(view, plan, turn_state(view)).reached[0, -1] == NEVER:
            return "the cash no longer carries the tour"
        return None

    def edges_to_build(self, plan: Plan) -> tuple[list[Edge], list[Edge]]:
        """Returns the plan's sections on land, and its ferries."""
        edges: tuple[list[Edge], list[Edge]] = [], []
        for arc in plan.sections.tolist():
            edges[self.graph.is_ferry(arc)].append(edge_between(*self.graph.ends(arc)))
        return edges

    def sections_to_join(self, view: View, planned: Ints = _NO_SECTIONS) -> Ints | None:
        """Returns the sections that join enough majors once `planned` is built, or None if rivals block that."""
        if self._join_cache_version != self.network.version:
            self._join_cache, self._join_cache_version = {}, self.network.version
        if (key := planned.tobytes()) not in self._join_cache:
            self._join_cache[key] = self._join(view.board.rules.majors_to_win, planned)
        return self._join_cache[key]

    def _join(self, needed: int, planned: Ints) -> Ints | None:
        graph = self.graph
        touched = set(graph.arcs.site[self.network.own_nodes & graph.in_major].tolist())
        # Own track is free to the search, so any major on it will do as the root. A central one is surely wanted.
        root = next((major for major in graph.majors if major in touched), graph.majors[0])
        count = max(needed - 1, min(needed, not touched, len(graph.majors) - 1))
        return self.router.join(root, [major for major in graph.majors if major != root], count, planned)

    def costs_for(self, view: View, style: RouteStyle) -> EdgeCosts:
        costs = self.network.costs
        if self.last_resort:
            price = np.where(costs.owner == OPEN, self.graph.best_price, 0)
            weight = (self.graph.arcs.length + _STEPS_FOR_A_MILLION * price).astype(np.int32)
            rent = _STEPS_FOR_A_MILLION * RENT if view.me.cash + view.credit >= RENT else -1
            return costs._replace(weight=costs.step_weight * weight, rent_weight=max(costs.step_weight * rent, -1))
        if style.rent is not None:
            costs = costs._replace(rent_weight=style.rent)
        if not style.city_bonus:
            costs = costs._replace(weight=costs.weight + self.network.bonus * (costs.owner == OPEN))
        if style.thrift != 1:
            travel = costs.step_weight * self.graph.arcs.length
            money = style.thrift * (costs.weight - travel)
            rent = round(style.thrift * costs.rent_weight) if costs.rent_weight > 0 else costs.rent_weight
            costs = costs._replace(weight=travel + money.astype(np.int32), rent_weight=rent)
        if style.haste:
            weight = costs.weight + style.haste * self.graph.arcs.length
            costs = costs._replace(weight=weight, step_weight=costs.step_weight + style.haste)
        if view.position.active_events:
            costs = costs._replace(weight=costs.weight + hazards.detours(self.network, view))
        return costs


def turn_state(view: View) -> TurnState:
    turn, me, rules = view.position.turn, view.me, view.board.rules
    return TurnState(
        cash=me.cash,
        debt=me.debt,
        steps_left=turn.steps_left,
        may_operate=not (view.in_opening or turn.building),
        may_cross=turn.may_cross,
        half_rate=turn.half_rate,
        rent_paid=sum(1 << seat for seat in turn.rent_paid),
        budget=SPENDING_LIMIT - turn.spent,
        exits_left=MAJOR_EXITS - turn.major_exits,
        idle_turns=max(rules.opening_rounds - view.position.round, 0),
        speed=view.train.speed,
        round_up=int(rules.half_rate_rounding == "up"),
        ferry_step=int(rules.ferry_step),
        rent=RENT,
        full_budget=SPENDING_LIMIT,
        full_exits=MAJOR_EXITS,
        loan_limit=LOAN_LIMIT * rules.borrowing,
    )


def build_phase_state(view: View) -> TurnState:
    """The state once the train has finished moving in this turn."""
    return turn_state(view)._replace(may_operate=False, may_cross=view.me.at is not None)


def upgraded_state(view: View, train: str) -> TurnState:
    """The state if this turn's budget is spent on an upgrade."""
    state = build_phase_state(view)
    return state._replace(cash=state.cash - UPGRADE_PRICE, budget=0, speed=view.board.trains[train].speed)
