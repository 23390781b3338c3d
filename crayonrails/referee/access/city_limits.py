"""How much more track a player may lay at a city or a ferry's end (R29, R30, R54)."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from crayonrails.board import Board
from crayonrails.boardfile import City
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, Milepost
from crayonrails.referee.access.walls import walls_are_forbidden
from crayonrails.referee.access.ways import depends_on
from crayonrails.referee.state import GameState
from crayonrails.rules import FERRY_OWNERS, SECTIONS_AT_A_TOWN, SPENDING_LIMIT


class Allowance(NamedTuple):
    """How many more sections may touch `mileposts`, and the refusal beyond that. R30 does not count ferries."""

    mileposts: tuple[Milepost, ...]
    sections: int
    rule: str
    code: str
    reason: str


def check_access(state: GameState, seat: int, edges: Iterable[Edge], ferries: Iterable[Edge] = ()) -> None:
    """Raises `Refusal` if the new sections and ferries together exceed an allowance."""
    check_allowances(state.board, partial(allowances, state, seat), edges, ferries)


def check_allowances(
    board: Board, allowed_at: Callable[[Milepost], Iterable[Allowance]], edges: Iterable[Edge], ferries: Iterable[Edge]
) -> None:
    """`check_access` for a caller that keeps the allowances between checks."""
    if not board.rules.city_limits:
        return
    by_land = [at for edge in edges for at in edge if at in board.stations]
    in_all = by_land + [at for ends in ferries for at in ends] if ferries else by_land
    for at in dict.fromkeys(in_all):
        for allowance in allowed_at(at):
            counted = by_land if allowance.rule == "R30" else in_all
            if len(counted) > allowance.sections and sum(map(allowance.mileposts.count, counted)) > allowance.sections:
                raise Refusal(allowance.rule, allowance.code, allowance.reason)


def allowances(state: GameState, seat: int, at: Milepost) -> list[Allowance]:
    """The limits on the seat's building at one of the board's `stations`, under the rule `city_limits`."""
    city = state.board.city_at.get(at)
    found = _city_allowances(state, seat, city) if city else []
    if at in state.board.ferry_links and at not in state.board.major_mileposts:
        absent = _others_at(state, seat, (at,))[1]
        for link in state.board.ferry_links[at].values():
            if entitled := min(absent, FERRY_OWNERS - len(state.track.ferry_owners.get(link.edge, ()))):
                found.append(_ways_in(state, seat, (at,), entitled, f"the ferry {state.board.ferries[link.edge].name}"))
    return found


def _others_at(state: GameState, seat: int, mileposts: tuple[Milepost, ...]) -> tuple[int, int]:
    """How many other players have track at a place, and how many who are still playing have none."""
    present = absent = 0
    for other, touched in enumerate(state.track.sections_at):
        if other != seat:
            if touched.keys().isdisjoint(mileposts):
                absent += not state.position.players[other].resigned
            else:
                present += 1
    return present, absent


def _city_allowances(state: GameState, seat: int, city: City) -> list[Allowance]:
    mileposts, found = state.board.mileposts_of[city.name], []
    present, entitled = _others_at(state, seat, mileposts)
    if city.size != "major":
        places = state.board.rules.places_in(city.size)
        own = state.track.sections_at[seat].get(city.at, 0)
        if present >= places:
            found.append(Allowance(mileposts, 0, "R29", "city_full", f"{city.name} admits {places} and is full"))
        elif state.board.rules.honeymoon and city.size == "small" and not own and not _has_business(state, seat, city):
            reason = f"{city.name} admits only a player with a demand for it or for its goods"
            found.append(Allowance(mileposts, 0, "R54", "no_business", reason))
        else:
            reason = f"a player has at most {SECTIONS_AT_A_TOWN} sections at {city.name}"
            found.append(Allowance(mileposts, SECTIONS_AT_A_TOWN - own, "R29", "city_sections", reason))
        entitled = min(entitled, places - present - 1)
    if entitled > 0:
        found.append(_ways_in(state, seat, mileposts, entitled, city.name))
    return found


def _has_business(state: GameState, seat: int, city: City) -> bool:
    hand = state.position.players[seat].hand
    return any(demand.city == city.name or demand.good in city.goods for card in hand for demand in card)


@lru_cache(maxsize=8)
def _buildable_edges_of(board: Board) -> Callable[[tuple[Milepost, ...]], tuple[Edge, ...]]:
    return cache(partial(_buildable_edges, board))


def _buildable_edges(board: Board, mileposts: tuple[Milepost, ...]) -> tuple[Edge, ...]:
    """The edges that a newcomer can afford in one turn. It builds inwards, except from a major (R23, R24)."""
    may_start = mileposts[0] in board.major_mileposts
    return tuple(
        link.edge
        for at in mileposts
        for near, link in board.links[at].items()
        if not link.inner
        and (board.links[near][at].price <= SPENDING_LIMIT or (may_start and link.price <= SPENDING_LIMIT))
    )


def _ways_in(state: GameState, seat: int, mileposts: tuple[Milepost, ...], entitled: int, name: str) -> Allowance:
    edges = _buildable_edges_of(state.board)(mileposts)
    owners = list(map(state.track.owner.get, edges))
    spare, present = owners.count(None) - entitled, seat in owners
    # A first section is always allowed, since otherwise a place with one way in would admit nobody.
    sections = max(spare, 0 if present else 1)
    if sections + present < 2 and walls_are_forbidden(state):
        free = [edge for edge, owner in zip(edges, owners, strict=True) if owner is None]
        # A player whose only way to a major leads through here may enter and leave. R56 then guards the rivals.
        sections += depends_on(state.board, state.track, seat, free)
    return Allowance(mileposts, sections, "R30", "shuts_out", f"that would shut a player out of {name}")
