"""How much more track a player may lay at a city or a ferry's end (R29, R30, R54)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from crayonrails.board import Board
from crayonrails.boardfile import City
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.referee.state import State
from crayonrails.rules import FERRY_OWNERS, SECTIONS_AT_A_TOWN, SPENDING_LIMIT


class Allowance(NamedTuple):
    """How many more sections may touch `mileposts`, and why no more. R30 does not count ferries."""

    mileposts: tuple[Milepost, ...]
    sections: int
    rule: str
    code: str
    reason: str


def check_access(state: State, seat: int, edges: Iterable[Edge], ferries: Iterable[Edge] = ()) -> None:
    """Refuses new sections and ferries that together pass an allowance."""
    check_allowances(state.board, partial(allowances, state, seat), edges, ferries)


def check_allowances(
    board: Board, allowed_at: Callable[[Milepost], Iterable[Allowance]], edges: Iterable[Edge], ferries: Iterable[Edge]
) -> None:
    """`check_access` for a caller that keeps the allowances between checks."""
    if not board.rules.city_limits:
        return
    by_land = Counter(at for edge in edges for at in edge if at in board.stations)
    in_all = by_land + Counter(at for ends in ferries for at in ends) if ferries else by_land
    for at in in_all:
        for allowance in allowed_at(at):
            counted = by_land if allowance.rule == "R30" else in_all
            if sum(counted[milepost] for milepost in allowance.mileposts) > allowance.sections:
                raise Refusal(allowance.rule, allowance.code, allowance.reason)


def allowances(state: State, seat: int, at: Milepost) -> Iterator[Allowance]:
    """Each limit on the seat's building at one of the board's `stations`, where `city_limits` hold."""
    rivals = [other for other, player in enumerate(state.position.players) if other != seat and not player.resigned]
    if city := state.board.city_at.get(at):
        yield from _city_allowances(state, seat, rivals, city)
    for link in state.board.ferry_links.get(at, {}).values():
        absent = sum(at not in state.track.sections_at[rival] for rival in rivals)
        entitled = min(absent, FERRY_OWNERS - len(state.track.ferry_owners.get(link.edge, ())))
        if entitled and at not in state.board.major_mileposts:
            yield _ways_in(state, seat, (at,), entitled, f"the ferry {state.board.ferries[link.edge].name}")


def _city_allowances(state: State, seat: int, rivals: list[int], city: City) -> Iterator[Allowance]:
    mileposts = state.board.mileposts_of[city.name]
    present = [
        other
        for other, touched in enumerate(state.track.sections_at)
        if other != seat and not touched.keys().isdisjoint(mileposts)
    ]
    entitled = sum(rival not in present for rival in rivals)
    if city.size != "major":
        honeymoon = state.board.rules.honeymoon
        places = (2 if city.size == "small" else 3) - honeymoon
        own = state.track.sections_at[seat].get(city.at, 0)
        if len(present) >= places:
            yield Allowance(mileposts, 0, "R29", "city_full", f"{city.name} admits {places} and is full")
        elif honeymoon and city.size == "small" and not own and not _has_business(state, seat, city):
            reason = f"{city.name} admits only a player with a demand for it or for its goods"
            yield Allowance(mileposts, 0, "R54", "no_business", reason)
        else:
            reason = f"a player has at most {SECTIONS_AT_A_TOWN} sections at {city.name}"
            yield Allowance(mileposts, SECTIONS_AT_A_TOWN - own, "R29", "city_sections", reason)
        entitled = min(entitled, places - len(present) - 1)
    if entitled > 0:
        yield _ways_in(state, seat, mileposts, entitled, city.name)


def _has_business(state: State, seat: int, city: City) -> bool:
    hand = state.position.players[seat].hand
    return any(demand.city == city.name or demand.good in city.goods for card in hand for demand in card)


def _buildable_edges(board: Board, at: Milepost) -> list[Edge]:
    """Those within one turn's spending for a newcomer, who builds inwards unless `at` is in a major (R23, R24)."""
    may_start = at in board.major_mileposts
    return [
        link.edge
        for near, link in board.links[at].items()
        if not link.inner
        and (board.links[near][at].price <= SPENDING_LIMIT or (may_start and link.price <= SPENDING_LIMIT))
    ]


def _ways_in(state: State, seat: int, mileposts: tuple[Milepost, ...], entitled: int, name: str) -> Allowance:
    owners = [state.track.owner.get(edge) for at in mileposts for edge in _buildable_edges(state.board, at)]
    spare = owners.count(None) - entitled
    # A first section shuts nobody out who had a better right. Without it, a place with one way in admits no one.
    sections = max(spare, 0 if seat in owners else 1)
    return Allowance(mileposts, sections, "R30", "shuts_out", f"that would shut a player out of {name}")
