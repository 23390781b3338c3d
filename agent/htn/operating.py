"""The methods of `choose_start` and `choose_move`."""

from contextlib import suppress

from agent.htn.engine import Moment, Step, Subtasks
from agent.knowledge.reach import reach_of
from agent.routing.search import OWN
from agent.tours.plan import Plan, Stop
from crayonrails.actions import Cross, Deliver, Discard, Drop, Move, PickUp, Place
from crayonrails.boardfile import City
from crayonrails.errors import Refusal
from crayonrails.referee.moving import walk
from crayonrails.rules import RENT


def place_train(now: Moment) -> Subtasks | None:
    if now.view.me.at is not None or now.view.in_opening or now.plan.poor or not now.plan.stops:
        return None
    graph, plan = now.chooser.surveyor.graph, now.plan
    # Any milepost of a major will do, so start on the one by which the train leaves.
    inside = 0
    while inside < len(plan.arcs) and graph.inner[plan.arcs[inside]]:
        inside += 1
    at = graph.mileposts[graph.arcs.head[plan.arcs[inside - 1]] if inside else plan.start]
    return [Step(Place(at), plan.travelled(inside), "the first pick-up is here")]


def discard_hand(now: Moment) -> Subtasks | None:
    if not now.plan.poor or now.view.position.turn.acted:
        return None
    return [Step(Discard(), now.plan, "the hand is too poor to keep", waits=True)]


def deliver(now: Moment) -> Subtasks | None:
    stop = _delivery_at(now, now.view.city) if now.view.city else None
    if stop is None or stop.card is None:
        return None
    action = Deliver(now.view.hand.index(stop.card), stop.demand)
    return [Step(action, Plan(), f"{stop.good} pays {stop.payout}", waits=True)]


def pick_up(now: Moment) -> Subtasks | None:
    stop = _stop_here(now)
    if stop is None or stop.card is not None:
        return None
    plan = now.plan.served()
    if now.view.me.loads.count(stop.good) >= plan.loads_in_use().count(stop.good):
        return [Step(None, plan, f"a spare load of {stop.good} is already aboard"), "choose_move"]
    full = len(now.view.me.loads) >= now.view.train.loads
    drops = [Step(Drop(good), now.plan, "to make room") for good in loads_by_worth(now)[:full]]
    return [*drops, Step(PickUp(stop.good), plan, "the tour delivers it"), "choose_move"]


def fill_spare_room(now: Moment) -> Subtasks | None:
    city = now.view.city
    swap = _spare_swap(now, city) if city and not now.view.position.turn.building else None
    if swap is None:
        return None
    dropped, good = swap
    drops = [Step(Drop(dropped), now.plan, f"{good} is the better gamble")] if dropped else []
    return [*drops, Step(PickUp(good), now.plan, "a new card may ask for it"), "choose_move"]


def cross_ferry(now: Moment) -> Subtasks | None:
    graph, plan = now.chooser.surveyor.graph, now.plan
    if not _usable_arcs(now) or not graph.is_ferry(plan.arcs[0]):
        return None
    is_rented = now.chooser.surveyor.network.ground.way[plan.arcs[0]] != OWN
    cross = Cross(graph.ends(plan.arcs[0])[1], borrow=bool(is_rented and now.view.credit and now.view.me.cash < RENT))
    return [Step(cross, plan.travelled(1), _heading(now)), "choose_move"]


def run(now: Moment) -> Subtasks | None:
    """To the next stop, ferry or city with business on the way, or as far as the turn allows."""
    graph, view = now.chooser.surveyor.graph, now.view
    arcs = now.plan.arcs[: min(_usable_arcs(now), view.position.turn.steps_left)]
    if view.me.at is None or not len(arcs):
        return None
    path = [view.me.at]
    for node, length in zip(graph.arcs.head[arcs].tolist(), graph.arcs.length[arcs].tolist(), strict=True):
        if length > 1:
            break
        path.append(graph.mileposts[node])
        city = view.board.city_at.get(path[-1])
        if city and city is not view.city and (_delivery_at(now, city) or _spare_swap(now, city)):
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
    return [Step(move, now.plan.travelled(steps), _heading(now)), "choose_move"]


def loads_by_worth(now: Moment) -> list[str]:
    """The loads aboard, the least valuable first: the spare ones, then those that the plan delivers."""
    in_use = [good for good in now.plan.loads_in_use() if good in now.view.me.loads]
    return _spares(now) + sorted(in_use, key=lambda good: max(s.payout for s in now.plan.stops if s.good == good))


def _spares(now: Moment) -> list[str]:
    spares = list(now.view.me.loads)
    for good in now.plan.loads_in_use():
        if good in spares:
            spares.remove(good)
    wanted_later = {stop.good for stop in now.plan.stops if stop.card is None}
    return sorted(spares, key=lambda good: (good in wanted_later, _worth_aboard(now, good)))


def _worth_aboard(now: Moment, good: str) -> float:
    others = list(now.view.me.loads)
    others.remove(good)
    return now.spare_loads.worth(good, others, _next_draw(now)) if now.spare_loads else 0.0


def _spare_swap(now: Moment, city: City) -> tuple[str | None, str] | None:
    """The load to drop, if any, and the good to take in its place."""
    knowledge, view = now.spare_loads, now.view
    goods = [good for good in city.goods if view.position.chips[good]]
    if knowledge is None or not goods or city.name in view.hazards.struck_cities:
        return None
    kept, dropped, to_beat = list(view.me.loads), None, 0.0
    if len(kept) >= view.train.loads:
        if not (spares := _spares(now)):
            return None
        dropped, to_beat = spares[0], _worth_aboard(now, spares[0])
        kept.remove(dropped)
    drawn_at = _next_draw(now)
    worth, good = max((knowledge.worth(good, kept, drawn_at), good) for good in goods)
    return (dropped, good) if worth > to_beat else None


def _next_draw(now: Moment) -> int:
    """The city in which the next card will come, or one near the train if that is by a discard."""
    stops = [stop for stop in now.plan.stops if stop.card and not now.plan.poor]
    if stops or now.view.me.at is None:
        return stops[0].city if stops else 0
    graph = now.chooser.surveyor.graph
    return reach_of(graph).nearest_city(graph.node[now.view.me.at])


def _delivery_at(now: Moment, city: City) -> Stop | None:
    """A delivery of the tour that can be made in this city, even ahead of its place: the new card comes sooner."""
    index = now.chooser.surveyor.graph.city_index[city.name]
    loads = now.view.me.loads
    return next((stop for stop in now.plan.stops if stop.card and stop.city == index and stop.good in loads), None)


def _stop_here(now: Moment) -> Stop | None:
    stops = now.plan.stops
    return stops[0] if stops and stops[0].after_arcs <= 0 and now.view.me.at else None


def _usable_arcs(now: Moment) -> int:
    """How many arcs towards the next stop the train may take on the track that stands."""
    plan, surveyor = now.plan, now.chooser.surveyor
    if not plan.stops or now.view.me.at is None:
        return 0
    count = min(int(plan.needs.searchsorted(0, side="right")), max(plan.stops[0].after_arcs, 0))
    if not plan.poor:
        return count
    # A plan that will be given up pays no rent, and leaves the train where it can turn.
    usable = 0
    for index, arc in enumerate(plan.arcs[:count].tolist(), 1):
        if surveyor.network.ground.way[arc] != OWN:
            break
        if surveyor.graph.arcs.can_turn[surveyor.graph.arcs.head[arc]]:
            usable = index
    return usable


def _heading(now: Moment) -> str:
    return f"heading for {now.chooser.surveyor.graph.cities[now.plan.stops[0].city].name}"
