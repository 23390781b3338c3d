"""The methods of `choose_start` and `choose_move`."""

from contextlib import suppress

from agent.core.astar import OWN
from agent.core.landmarks import landmarks_of
from agent.htn.engine import PlanningState, Step, Subtasks
from agent.tours.plan import Plan, Stop
from crayonrails.actions import Cross, Deliver, Discard, Drop, Move, PickUp, Place
from crayonrails.boardfile import City
from crayonrails.errors import Refusal
from crayonrails.referee.movement import walk
from crayonrails.rules import RENT


def place_train(state: PlanningState) -> Subtasks | None:
    if state.view.me.at is not None or state.view.in_opening or state.plan.discard or not state.plan.stops:
        return None
    graph, plan = state.chooser.evaluator.graph, state.plan
    # Any milepost of a major will do, so start on the one by which the train leaves.
    inside = 0
    while inside < len(plan.arcs) and graph.inner[plan.arcs[inside]]:
        inside += 1
    at = graph.mileposts[graph.arcs.head[plan.arcs[inside - 1]] if inside else plan.start]
    return [Step(Place(at), plan.after_moving(inside), "the first pick-up is here")]


def discard_hand(state: PlanningState) -> Subtasks | None:
    if not state.plan.discard or state.view.position.turn.acted:
        return None
    return [Step(Discard(), state.plan, "the hand is too poor to keep", waits=True)]


def deliver(state: PlanningState) -> Subtasks | None:
    stop = _delivery_at(state, state.view.city) if state.view.city else None
    if stop is None or stop.card is None:
        return None
    action = Deliver(state.view.hand.index(stop.card), stop.demand)
    return [Step(action, Plan(), f"{stop.good} pays {stop.payout}", waits=True)]


def pick_up(state: PlanningState) -> Subtasks | None:
    stop = _stop_here(state)
    if stop is None or stop.card is not None:
        return None
    plan = state.plan.after_stop()
    if state.view.me.loads.count(stop.good) >= plan.loads_in_use().count(stop.good):
        return [Step(None, plan, f"a spare load of {stop.good} is already aboard"), "choose_move"]
    full = len(state.view.me.loads) >= state.view.train.loads
    drops = [Step(Drop(good), state.plan, "to make room") for good in loads_by_worth(state)[:full]]
    return [*drops, Step(PickUp(stop.good), plan, "the tour delivers it"), "choose_move"]


def fill_spare_room(state: PlanningState) -> Subtasks | None:
    city = state.view.city
    swap = _spare_swap(state, city) if city and not state.view.position.turn.building else None
    if swap is None:
        return None
    dropped, good = swap
    drops = [Step(Drop(dropped), state.plan, f"{good} is the better gamble")] if dropped else []
    return [*drops, Step(PickUp(good), state.plan, "a new card may ask for it"), "choose_move"]


def cross_ferry(state: PlanningState) -> Subtasks | None:
    graph, plan = state.chooser.evaluator.graph, state.plan
    if not _usable_arcs(state) or not graph.is_ferry(plan.arcs[0]):
        return None
    is_rented = state.chooser.evaluator.network.costs.owner[plan.arcs[0]] != OWN
    cross = Cross(
        graph.ends(plan.arcs[0])[1], borrow=bool(is_rented and state.view.credit and state.view.me.cash < RENT)
    )
    return [Step(cross, plan.after_moving(1), _heading(state)), "choose_move"]


def run(state: PlanningState) -> Subtasks | None:
    """Moves to the next stop, ferry or city with business on the way, or as far as the turn allows."""
    graph, view = state.chooser.evaluator.graph, state.view
    arcs = state.plan.arcs[: min(_usable_arcs(state), view.position.turn.steps_left)]
    if view.me.at is None or not len(arcs):
        return None
    path = [view.me.at]
    for node, length in zip(graph.arcs.head[arcs].tolist(), graph.arcs.length[arcs].tolist(), strict=True):
        if length > 1:
            break
        path.append(graph.mileposts[node])
        city = view.board.city_at.get(path[-1])
        if city and city is not view.city and (_delivery_at(state, city) or _spare_swap(state, city)):
            break
    steps = rent = 0
    with suppress(Refusal):
        for _, _, owed in walk(view, path):
            if RENT * len(owed) > view.me.cash + view.credit:
                break
            steps, rent = steps + 1, RENT * len(owed)
    if not steps:
        return None
    move = Move(tuple(path[: steps + 1]), borrow=rent > view.me.cash)
    return [Step(move, state.plan.after_moving(steps), _heading(state)), "choose_move"]


def loads_by_worth(state: PlanningState) -> list[str]:
    """Returns the loads aboard with the least valuable first, so spare loads come before those of the plan."""
    in_use = [good for good in state.plan.loads_in_use() if good in state.view.me.loads]
    return _spares(state) + sorted(in_use, key=lambda good: max(s.payout for s in state.plan.stops if s.good == good))


def _spares(state: PlanningState) -> list[str]:
    spares = list(state.view.me.loads)
    for good in state.plan.loads_in_use():
        if good in spares:
            spares.remove(good)
    wanted_later = {stop.good for stop in state.plan.stops if stop.card is None}
    return sorted(spares, key=lambda good: (good in wanted_later, _worth_aboard(state, good)))


def _worth_aboard(state: PlanningState, good: str) -> float:
    others = list(state.view.me.loads)
    others.remove(good)
    return state.spare_loads.worth(good, others, _next_draw(state)) if state.spare_loads else 0.0


def _spare_swap(state: PlanningState, city: City) -> tuple[str | None, str] | None:
    """Returns the load to drop, if any, and the good to take in its place."""
    knowledge, view = state.spare_loads, state.view
    goods = [good for good in city.goods if view.position.chips[good]]
    if knowledge is None or not goods or city.name in view.hazards.struck_cities:
        return None
    kept, dropped, to_beat = list(view.me.loads), None, 0.0
    if len(kept) >= view.train.loads:
        if not (spares := _spares(state)):
            return None
        dropped, to_beat = spares[0], _worth_aboard(state, spares[0])
        kept.remove(dropped)
    drawn_at = _next_draw(state)
    worth, good = max((knowledge.worth(good, kept, drawn_at), good) for good in goods)
    return (dropped, good) if worth > to_beat else None


def _next_draw(state: PlanningState) -> int:
    """Returns the city in which the next card will be drawn. For a discard, that is a city near the train."""
    stops = [stop for stop in state.plan.stops if stop.card and not state.plan.discard]
    if stops or state.view.me.at is None:
        return stops[0].city if stops else 0
    graph = state.chooser.evaluator.graph
    return landmarks_of(graph).nearest_city(graph.node[state.view.me.at])


def _delivery_at(state: PlanningState, city: City) -> Stop | None:
    """Returns a delivery of the tour that can be made in this city. Making it early brings the new card sooner."""
    index = state.chooser.evaluator.graph.city_index[city.name]
    loads = state.view.me.loads
    return next((stop for stop in state.plan.stops if stop.card and stop.city == index and stop.good in loads), None)


def _stop_here(state: PlanningState) -> Stop | None:
    stops = state.plan.stops
    return stops[0] if stops and stops[0].after_arcs <= 0 and state.view.me.at else None


def _usable_arcs(state: PlanningState) -> int:
    """Returns how many arcs towards the next stop the train can take on the track that is built."""
    plan, evaluator = state.plan, state.chooser.evaluator
    if not plan.stops or state.view.me.at is None:
        return 0
    count = min(int(plan.needs.searchsorted(0, side="right")), max(plan.stops[0].after_arcs, 0))
    if not plan.discard:
        return count
    # A plan that will be given up pays no rent, and leaves the train where it can turn.
    usable = 0
    for index, arc in enumerate(plan.arcs[:count].tolist(), 1):
        if evaluator.network.costs.owner[arc] != OWN:
            break
        if evaluator.graph.arcs.can_turn[evaluator.graph.arcs.head[arc]]:
            usable = index
    return usable


def _heading(state: PlanningState) -> str:
    return f"heading for {state.chooser.evaluator.graph.cities[state.plan.stops[0].city].name}"
