"""Laying track, building ferries and changing the train (R23–R34)."""

from collections.abc import Sequence
from itertools import pairwise

from crayonrails.actions import Build, BuildFerry, Upgrade
from crayonrails.errors import Refusal
from crayonrails.events import Built, Event, FerryBuilt, Purchase, Upgraded
from crayonrails.hexgrid import Edge, Milepost, edge_between, hex_distance, show
from crayonrails.referee.access.city_limits import check_access
from crayonrails.referee.access.walls import check_walls
from crayonrails.referee.state import GameState
from crayonrails.rules import CROSSGRADE_PRICE, FERRY_OWNERS, MAJOR_EXITS, SPENDING_LIMIT, UPGRADE_PRICE


def build(state: GameState, action: Build) -> list[Event]:
    price, exits = check_build(state, action)
    return _buy(state, Built(state.position.turn.seat, action.path, price), exits)


def check_build(state: GameState, action: Build) -> tuple[int, int]:
    """The price of a legal build, and how many of its sections start from a major."""
    board, seat, path = state.board, state.position.turn.seat, action.path
    _check_start(state, path[0])
    price, hazards = 0, state.hazards if state.position.active_events else None
    edges: list[Edge] = []
    for a, b in pairwise(path):
        link = board.links[a].get(b)
        if link is None:
            raise _no_link(state, a, b)
        edge = link.edge
        if link.inner:
            raise Refusal("R24", "inner_area", f"no track is laid inside {board.city_at[a].name}")
        if edge in state.track.owner or edge in edges:
            raise Refusal("R28", "edge_taken", f"{show(a)} to {show(b)} already holds a section")
        if hazards and (refusal := hazards.building_refusal(edge, seat)):
            raise refusal
        edges.append(edge)
        price += link.price
    exits = _check_exits(state, path[:-1])
    _check_spending(state, price, "the track", action.borrow)
    if not board.stations.isdisjoint(path):
        check_access(state, seat, edges)
    check_walls(state, seat, edges)
    return price, exits


def build_ferry(state: GameState, action: BuildFerry) -> list[Event]:
    seat = state.position.turn.seat
    link = state.board.ferry_links.get(action.start, {}).get(action.end)
    if link is None:
        raise Refusal("R31", "no_ferry", f"no ferry joins {show(action.start)} to {show(action.end)}")
    _check_start(state, action.start)
    owners = state.track.ferry_owners.get(link.edge, ())
    if seat in owners:
        raise Refusal("R32", "ferry_owned", "the player already owns this ferry")
    if len(owners) >= FERRY_OWNERS:
        raise Refusal("R32", "ferry_full", f"this ferry already has {FERRY_OWNERS} owners")
    if refusal := state.hazards.building_refusal(link.edge, seat, is_ferry=True):
        raise refusal
    exits = _check_exits(state, [action.start])
    _check_spending(state, link.price, "the ferry", action.borrow)
    check_access(state, seat, (), [link.edge])
    check_walls(state, seat, (), [link.edge])
    return _buy(state, FerryBuilt(seat, link.edge, link.price), exits)


def upgrade(state: GameState, action: Upgrade) -> list[Event]:
    turn, player = state.position.turn, state.player
    train = state.board.trains[player.train]
    if action.train not in train.upgrades + train.crossgrades:
        raise Refusal("R33", "no_such_upgrade", f"a {train.name} cannot become a {action.train}")
    if turn.train_changed:
        raise Refusal("R34", "train_changed", "the train changes once a turn at most")
    if len(player.loads) > state.board.trains[action.train].loads:
        raise Refusal("R34", "loads_do_not_fit", f"{len(player.loads)} loads do not fit a {action.train}")
    price = UPGRADE_PRICE if action.train in train.upgrades else CROSSGRADE_PRICE
    _check_spending(state, price, f"the {action.train}", borrow=False)
    player.train, turn.train_changed = action.train, True
    return _buy(state, Upgraded(turn.seat, action.train, price), exits=0)


def _check_start(state: GameState, at: Milepost) -> None:
    if at not in state.track.sections_at[state.position.turn.seat] and at not in state.board.major_mileposts:
        raise Refusal("R24", "unconnected", f"{show(at)} is neither on the player's track nor in a major city")


def _no_link(state: GameState, a: Milepost, b: Milepost) -> Refusal:
    if b not in state.board.terrain:
        return Refusal("R1", "no_milepost", f"there is no milepost at {show(b)}")
    if edge_between(a, b) in state.board.ferries:
        return Refusal("R31", "ferry", f"{show(a)} to {show(b)} is a ferry, which is built by itself")
    if hex_distance(a, b) != 1:
        return Refusal("R1", "not_neighbours", f"{show(a)} and {show(b)} are not neighbours")
    return Refusal("R24", "barrier", f"a barrier lies between {show(a)} and {show(b)}")


def _check_exits(state: GameState, starts: Sequence[Milepost]) -> int:
    exits = sum(map(state.board.major_mileposts.__contains__, starts))
    if state.position.turn.major_exits + exits > MAJOR_EXITS:
        raise Refusal("R27", "major_exits", f"at most {MAJOR_EXITS} sections a turn start from a major city")
    return exits


def _check_spending(state: GameState, price: int, what: str, borrow: bool) -> None:
    left = SPENDING_LIMIT - state.position.turn.spent
    if price > left:
        raise Refusal("R23", "over_limit", f"{what} costs {price}, and {left} is left to spend this turn")
    state.check_funds(price, what, borrow)


def _buy(state: GameState, purchase: Purchase, exits: int) -> list[Event]:
    turn = state.position.turn
    events = state.pay(purchase.price)
    turn.spent += purchase.price
    turn.major_exits += exits
    turn.building = True
    state.track.record(purchase)
    events.append(purchase)
    return events
