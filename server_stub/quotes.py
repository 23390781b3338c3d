"""Turns a click on the map into priced actions that build or run to there. The referee decides what is legal."""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec.structs import replace

from crayonrails.actions import Action, Build, BuildFerry, Cross, Move, Place
from crayonrails.errors import BadInput, Refusal
from crayonrails.graph.arrays import graph_of
from crayonrails.graph.dijkstra import lightest_run
from crayonrails.hexgrid import Milepost, edge_between, show
from crayonrails.log import Refused
from crayonrails.messages import Offer
from crayonrails.queries.route import Route, builds, missing_legs, next_build, next_move
from crayonrails.view import View

_Path = tuple[Milepost, ...]
_Payable = Build | BuildFerry | Move | Cross

_STEPS_WORTH_RENT = 3
"""A way over rivals' track is also offered if it saves this many steps."""
_RENT_WEIGHT = 1000
_CLOSED_WEIGHT = _RENT_WEIGHT**2


def quote_track(view: View, to: Milepost, start: Milepost | None) -> list[Offer]:
    """Offers the cheapest track from `start` or the player's network. Any milepost of a city means the whole city."""
    if start is None:
        routes = [view.route(_place(view, to))]
    else:
        ends = _place(view, start), _place(view, to)
        routes = [view.route(ends[1], ends[0]), view.route(*ends)]
    ways = [_with_and_without_loan(view, route.path, _build_along) for route in routes if route]
    # Track grows from the network, whichever end was named first.
    return next((offers for offers in ways if offers[0].actions), ways[0] if ways else [])


def quote_run(view: View, to: Milepost) -> list[Offer]:
    """Offers the way with the least rent, and where they help, a quicker way and a way along unfinished track."""
    place, at = _place(view, to), view.me.at
    if at is None:
        refused = _refusal(view, Place(to))
        return [Offer((to,), [] if refused else [Place(to)], stopped_by=refused)]
    if at == to:
        return []
    place = to if view.city and view.city.name == place else place
    goals = view.board.mileposts_of[place] if isinstance(place, str) else (to,)
    cheap, quick = _ways_over_track(view, at, goals)
    offers = _with_and_without_loan(view, cheap, _run_along) if cheap else []
    reachable = view.reachable() if offers and offers[0].stopped_by else {}
    if this_turn := next((path for end, path in reachable.items() if end in goals), None):
        offers += _with_and_without_loan(view, this_turn, _run_along)
    elif cheap and quick and len(cheap) - len(quick) >= _STEPS_WORTH_RENT:
        offers += _with_and_without_loan(view, quick, _run_along)
    if (not offers or offers[0].price) and (route := view.train_route(place)) and route.price:
        unfinished = _with_and_without_loan(view, route.path, _run_along)
        offers += [offer for offer in unfinished if offer.actions or not offers]
    return offers


def _place(view: View, at: Milepost) -> str | Milepost:
    if at not in view.board.terrain:
        raise BadInput(f"there is no milepost at {show(at)}")
    return view.board.city_at[at].name if at in view.board.city_at else at


def _with_and_without_loan(view: View, path: _Path, follow: Callable[[View, _Path, bool], Offer]) -> list[Offer]:
    offers = [follow(view, path, False)]
    if view.board.rules.borrowing and (on_credit := follow(view, path, True)).loan:
        offers.append(on_credit)
    return offers


def _build_along(view: View, path: _Path, borrow: bool) -> Offer:
    taken: list[Action] = []
    now = view
    while build := next_build(now, now.seat, Route(path, 0), _legality(now, borrow)):
        taken.append(replace(build, borrow=borrow))
        now = now.after(taken[-1])
    blocked = next(builds(missing_legs(now, now.seat, path)[:1]), None)
    return _offer(view, now, path, taken, replace(blocked, borrow=borrow) if blocked else None)


def _run_along(view: View, path: _Path, borrow: bool) -> Offer:
    taken: list[Action] = []
    now, ahead = view, path
    while move := next_move(now, Route(ahead, 0), _legality(now, borrow)):
        taken.append(replace(move, borrow=borrow))
        now = now.after(taken[-1])
        ahead = ahead[len(move.path) - 1 if isinstance(move, Move) else 1 :]
    blocked: Action | None = None
    if len(ahead) > 1:
        blocked = Move(ahead[:2], borrow) if ahead[1] in view.board.links[ahead[0]] else Cross(ahead[1], borrow)
    return _offer(view, now, path, taken, blocked)


def _offer(before: View, after: View, path: _Path, actions: list[Action], blocked: Action | None) -> Offer:
    loan = (after.me.debt - before.me.debt) // 2
    return Offer(
        path,
        actions,
        price=before.me.cash - after.me.cash + loan,
        loan=loan,
        unbuilt=sum(leg.price for leg in missing_legs(after, after.seat, path)),
        stopped_by=_refusal(after, blocked) if blocked else None,
    )


def _legality(view: View, borrow: bool) -> Callable[[Action], bool]:
    return lambda action: isinstance(action, _Payable) and view.is_legal(replace(action, borrow=borrow))


def _refusal(view: View, action: Action) -> Refused | None:
    try:
        view.after(action)
    except Refusal as refusal:
        return Refused.of(refusal)
    return None


def _ways_over_track(view: View, at: Milepost, goals: _Path) -> Iterator[_Path | None]:
    """Yields the way with the least rented track, and then the way with the fewest steps."""
    graph, track, hazards = graph_of(view.board), view.track, view.hazards
    owners: dict[int, int | None] = dict.fromkeys(np.flatnonzero(graph.inner).tolist())
    owners |= {graph.land_arc(*edge): owner for edge, owner in track.owner.items()}
    owners |= {graph.ferry_arc(*ends): track.ferry_operator(ends, view.seat) for ends in track.ferry_owners}
    unpaid = set(range(len(view.position.players))) - {view.seat, *view.position.turn.rent_paid}
    steps, rented = np.full(len(graph.tail), np.inf), np.zeros(len(graph.tail))
    arcs = np.fromiter(owners, int)
    steps[arcs], rented[arcs] = graph.arcs.length[arcs], [owner in unpaid for owner in owners.values()]
    for arc, owner in owners.items() if view.position.active_events else ():
        # Closed track stays as a last resort, so that the referee can say why the train stops.
        if hazards.running_refusal(edge_between(*graph.ends(arc)), owner, graph.is_ferry(arc)):
            steps[arc] += _CLOSED_WEIGHT
    steps[graph.arcs.twin[arcs]], rented[graph.arcs.twin[arcs]] = steps[arcs], rented[arcs]
    for weight in (steps + rented * _RENT_WEIGHT, steps + rented / _RENT_WEIGHT):
        yield lightest_run(graph, weight, view.me.came_from, at, goals)
