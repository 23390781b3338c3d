"""Turns "build to there" and "run to there" into actions with their price. The referee decides what is legal."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import networkx as nx
from msgspec.structs import replace

from crayonrails.actions import Action, Build, BuildFerry, Cross, Move, Place
from crayonrails.errors import BadInput, Refusal
from crayonrails.hexgrid import Milepost, show
from crayonrails.log import Refused
from crayonrails.queries.offers import Offer
from crayonrails.queries.route import Route, builds, missing_legs, next_build, next_move
from crayonrails.rules import FERRY_STEPS
from crayonrails.view import View

_Path = tuple[Milepost, ...]
_Payable = Build | BuildFerry | Move | Cross


_WORTH_RENT = 3
"""A way over rivals' track is offered beside one's own if it saves this many steps."""
_LAST_RESORT = 1000


def quote_track(view: View, to: Milepost, start: Milepost | None) -> list[Offer]:
    """The cheapest track from `start`, or from the player's network. Any milepost of a city stands for the city."""
    if start is None:
        routes = [view.route(_place(view, to))]
    else:
        ends = _place(view, start), _place(view, to)
        routes = [view.route(ends[1], ends[0]), view.route(*ends)]
    ways = [_with_and_without_loan(view, route.path, _lay) for route in routes if route]
    # Track grows from the network, whichever end was named first.
    return next((offers for offers in ways if offers[0].actions), ways[0] if ways else [])


def quote_run(view: View, to: Milepost) -> list[Offer]:
    """Ways to `to`: with the least of rivals' track, a quicker one, or one along track that is not all there."""
    place, at = _place(view, to), view.me.at
    if at is None:
        refused = _refusal(view, Place(to))
        return [Offer((to,), [] if refused else [Place(to)], stopped_by=refused)]
    if at == to:
        return []
    place = to if view.city and view.city.name == place else place
    goals = view.board.mileposts_of[place] if isinstance(place, str) else (to,)
    thrifty, quick = (_over_track(view, at, goals, rival_weight) for rival_weight in (_LAST_RESORT, 1))
    offers = _with_and_without_loan(view, thrifty, _run) if thrifty else []
    if offers and offers[0].stopped_by and (today := _within_reach(view, goals)):
        offers += _with_and_without_loan(view, today, _run)
    elif thrifty and quick and len(thrifty) - len(quick) >= _WORTH_RENT:
        offers += _with_and_without_loan(view, quick, _run)
    if (not offers or offers[0].price) and (route := view.train_route(place)) and route.price:
        unfinished = _with_and_without_loan(view, route.path, _run)
        offers += [offer for offer in unfinished if offer.actions or not offers]
    return offers


def _place(view: View, at: Milepost) -> str | Milepost:
    if at not in view.board.terrain:
        raise BadInput(f"there is no milepost at {show(at)}")
    return view.board.city_at[at].name if at in view.board.city_at else at


def _within_reach(view: View, goals: _Path) -> _Path | None:
    """The way of least rent that arrives in this turn."""
    return next((path for end, path in view.reachable().items() if end in goals), None)


def _with_and_without_loan(view: View, path: _Path, follow: Callable[[View, _Path, bool], Offer]) -> list[Offer]:
    offers = [follow(view, path, False)]
    if view.board.rules.borrowing and (on_credit := follow(view, path, True)).loan:
        offers.append(on_credit)
    return offers


def _lay(view: View, path: _Path, borrow: bool) -> Offer:
    taken: list[Action] = []
    now = view
    while build := next_build(now, now.seat, Route(path, 0), _legality(now, borrow)):
        taken.append(replace(build, borrow=borrow))
        now = now.after(taken[-1])
    blocked = next(builds(missing_legs(now, now.seat, path)[:1]), None)
    return _offer(view, now, path, taken, replace(blocked, borrow=borrow) if blocked else None)


def _run(view: View, path: _Path, borrow: bool) -> Offer:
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


def _over_track(view: View, at: Milepost, goals: Iterable[Milepost], rival_weight: int) -> _Path | None:
    """The lightest way over what is built. A node is a milepost with the one before it, for R13's sake."""
    graph: Any = nx.DiGraph()
    first = (view.me.came_from, at)
    graph.add_node(first)
    pending = [first]
    for node in pending:
        behind, here = node
        may_turn = view.board.rules.reverse_anywhere or here in view.board.stations
        for near, weight in _ways_on(view, here, rival_weight):
            if near != behind or may_turn:
                if (here, near) not in graph:
                    pending.append((here, near))
                graph.add_edge(node, (here, near), weight=weight)
    graph.add_node("goal")
    graph.add_edges_from(((node, "goal") for node in pending if node[1] in goals), weight=0)
    try:
        return tuple(here for _, here in nx.dijkstra_path(graph, first, "goal")[:-1])
    except nx.NetworkXNoPath:
        return None


def _ways_on(view: View, at: Milepost, rival_weight: int) -> Iterator[tuple[Milepost, int]]:
    """What an event closes is a last resort, where the referee will say why the train stops."""
    unpaid = set(range(len(view.position.players))) - {view.seat, *view.position.turn.rent_paid}
    for is_ferry, links in ((False, view.board.links[at]), (True, view.board.ferry_links.get(at, {}))):
        for near, link in links.items():
            owner = view.track.ferry_operator(link.edge, view.seat) if is_ferry else view.track.owner.get(link.edge)
            if owner is not None or link.inner:
                closed = view.hazards.bar_to_running(link.edge, owner, is_ferry) is not None
                weight = (FERRY_STEPS if is_ferry else 1) + (rival_weight - 1) * (owner in unpaid)
                yield near, weight + closed * _LAST_RESORT**2
