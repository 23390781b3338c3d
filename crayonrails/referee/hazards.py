"""What the event cards in force forbid, and where (R36–R41)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from crayonrails.board import Board
from crayonrails.boardfile import MARK_OF, DockStrike, Flood, Fog, InlandStrike, RailStrike, Snow, Storm
from crayonrails.errors import Refusal
from crayonrails.hexgrid import Edge, Milepost, show
from crayonrails.position import ActiveEvent


@dataclass(frozen=True, slots=True)
class Hazards:
    """The combined effects of the event cards in force."""

    slow: frozenset[Milepost] = frozenset()
    snowed_in: frozenset[Milepost] = frozenset()
    fogged_in: frozenset[Milepost] = frozenset()
    flooded: frozenset[Edge] = frozenset()
    closed_ferries: frozenset[Edge] = frozenset()
    struck_cities: frozenset[str] = frozenset()
    struck_seats: frozenset[int] = frozenset()

    @property
    def affects_running(self) -> bool:
        return bool(self.slow or self.flooded or self.struck_seats)

    def running_refusal(self, edge: Edge, owner: int | None, is_ferry: bool = False) -> Refusal | None:
        """The refusal for a train that uses this edge or ferry, if any. `owner` is None in an inner area."""
        if owner in self.struck_seats:
            return Refusal("R37", "rail_strike", f"a rail strike closes the track of seat {owner}")
        if is_ferry and edge in self.closed_ferries:
            return Refusal("R40", "storm", "a storm closes this ferry")
        return self._snow_or_flood(edge, is_ferry)

    def building_refusal(self, edge: Edge, seat: int, is_ferry: bool = False) -> Refusal | None:
        if seat in self.struck_seats:
            return Refusal("R37", "rail_strike", "a rail strike stops this player from laying track")
        for at in edge:
            if at in self.fogged_in:
                return Refusal("R40", "weather", f"nothing is built to or from {show(at)} in this weather")
        return self._snow_or_flood(edge, is_ferry)

    def _snow_or_flood(self, edge: Edge, is_ferry: bool) -> Refusal | None:
        for at in edge:
            if at in self.snowed_in:
                return Refusal("R39", "snow", f"snow closes {show(at)}")
        if not is_ferry and edge in self.flooded:
            return Refusal("R41", "flood", f"the river between {show(edge[0])} and {show(edge[1])} is in flood")
        return None


NO_HAZARDS = Hazards()


@lru_cache(maxsize=128)
def hazards_of(board: Board, active: tuple[ActiveEvent, ...]) -> Hazards:
    effects: dict[str, frozenset[Any]] = {}
    for index, drawer in {(event.card, event.seat) for event in active}:
        for field, places in _effects(board, index, drawer).items():
            effects[field] = effects[field].union(places) if field in effects else frozenset(places)
    return Hazards(**effects)


@lru_cache(maxsize=256)
def _effects(board: Board, index: int, drawer: int) -> Mapping[str, Iterable[object]]:
    """What one card adds to each field of `Hazards`."""
    card, area = board.file.events[index], board.event_areas.get(index, frozenset())
    if isinstance(card, RailStrike):
        return {"struck_seats": [drawer]}
    if isinstance(card, Flood):
        return {"flooded": board.crossing_edges[card.river]}
    if isinstance(card, DockStrike | InlandStrike):
        coastal = {city.name for at, city in board.city_at.items() if at in area}
        return {"struck_cities": coastal if isinstance(card, DockStrike) else board.cities.keys() - coastal}
    if isinstance(card, Snow):
        closed = [MARK_OF[name] for name in card.closes]
        snowed_in = [at for at in area if board.terrain[at] in closed and at not in board.city_at]
        return {"slow": area, "snowed_in": snowed_in}
    if isinstance(card, Fog | Storm):
        ferries = [ends for ends in board.ferries if isinstance(card, Storm) and not area.isdisjoint(ends)]
        return {"slow": area, "fogged_in": area, "closed_ferries": ferries}
    return {}
