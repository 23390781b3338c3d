"""A checked board under its rules, indexed for play. It never changes, so games and bots share it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec

from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN, BoardFile, City, DeckCard, Ferry, Flood, RailStrike, Tax
from crayonrails.errors import BadInput
from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours, show, within
from crayonrails.loading.checking import BoardChecker
from crayonrails.loading.mistakes import Findings
from crayonrails.rules import SPENDING_LIMIT, resolve_rules

TERRAIN_PRICE = {CLEAR: 1, MOUNTAIN: 2, ALPINE: 5}  # R25
CITY_PRICE = {"small": 3, "medium": 3, "major": 5}
MAX_EVENT_AREAS = 1_000_000
"""Places in all the event cards' areas together."""


class Link(NamedTuple):
    """One way along an edge or a ferry. `price` is for building it that way; an inner edge is never built."""

    edge: Edge
    price: int
    inner: bool = False


class Board:
    """Raises `BadInput` for a file that cannot be played. `overrides` are the game's own rules.

    Without `needs_cards` it takes a file whose cards are yet to be made.
    """

    def __init__(
        self, file: BoardFile, overrides: Mapping[str, Any] | None = None, *, needs_cards: bool = True
    ) -> None:
        self._checker = BoardChecker(file)
        self.terrain = self._checker.terrain
        self.file = file = self._checker.checked_file(needs_cards)
        self.name = file.name
        self.cities = {city.name: city for city in file.cities}
        self.majors = tuple(city for city in file.cities if city.size == "major")
        self.rules = resolve_rules(len(self.majors), file.rules, overrides or {})
        self.trains = {train.name: train for train in self.rules.trains}

        self.sources: dict[str, list[City]] = {good: [] for good in file.chips}
        self.city_at: dict[Milepost, City] = {}
        self.mileposts_of: dict[str, tuple[Milepost, ...]] = {}
        findings = Findings()
        for city in file.cities:
            with findings.at(""):
                self._add_city(city)
        self.major_mileposts = frozenset(at for city in self.majors for at in self.mileposts_of[city.name])

        self.crossing_edges: dict[str, set[Edge]] = {}
        """By name: a river may be listed in several stretches."""
        for crossing in file.crossings:
            self.crossing_edges.setdefault(crossing.name, set()).update(edge_between(*ends) for ends in crossing.edges)
        self.event_areas = self._event_areas()
        """The mileposts of each event card that has an area, by the card's index (R36)."""

        self.links = self._land_links()
        """`links[a][b]` for neighbours with no barrier between them."""
        self.ferries = {edge_between(*ferry.ends): ferry for ferry in file.ferries}
        self.ferry_links: dict[Milepost, dict[Milepost, Link]] = {}
        for ferry in file.ferries:
            self._add_ferry(ferry)
        self.stations = frozenset(self.city_at) | frozenset(self.ferry_links)
        """Cities' mileposts and ferries' ends: where trains turn back (R13) and access is kept (R30)."""
        self._check_cities_are_joinable(findings)
        findings.raise_any()

    def __reduce__(self) -> tuple[Callable[..., "Board"], tuple[object, ...]]:
        """The indexes are thirty times the file's size, and no quicker to send than to make."""
        return partial(Board, needs_cards=False), (self.file, msgspec.to_builtins(self.rules))

    def __deepcopy__(self, memo: object) -> "Board":
        return self

    def checked_deck(self, cards: Sequence[DeckCard]) -> tuple[DeckCard, ...]:
        """The cards with this board's spelling of each name. Raises `BadInput` if one does not belong."""
        return self._checker.checked_deck(cards)

    def describe(self, at: Milepost) -> str:
        return self.city_at[at].name if at in self.city_at else show(at)

    def spread(self, starts: Iterable[Milepost], passable: Callable[[Link, bool], bool]) -> set[Milepost]:
        """All mileposts reached from `starts` over the links for which `passable(link, is_ferry)` holds."""
        reached = set(starts)
        pending = list(reached)
        while pending:
            at = pending.pop()
            for is_ferry, links in ((False, self.links[at]), (True, self.ferry_links.get(at, {}))):
                for near, link in links.items():
                    if near not in reached and passable(link, is_ferry):
                        reached.add(near)
                        pending.append(near)
        return reached

    def _add_city(self, city: City) -> None:
        radius = self.rules.major_city_radius if city.size == "major" else 0
        ring = sorted(at for at in within([city.at], radius) - {city.at} if at in self.terrain)
        self.mileposts_of[city.name] = (city.at, *ring)
        for at in self.mileposts_of[city.name]:
            if at in self.city_at:
                raise BadInput(f"the cities {self.city_at[at].name!r} and {city.name!r} overlap at {show(at)}")
            self.city_at[at] = city
        for good in city.goods:
            self.sources[good].append(city)

    def _event_areas(self) -> dict[int, frozenset[Milepost]]:
        areas = {}
        places = 0
        for index, card in enumerate(self.file.events):
            if not isinstance(card, Flood | RailStrike | Tax):
                centres = [*card.area.coast, *(self.cities[name].at for name in card.area.cities)]
                area = within(centres, card.area.radius)
                if (places := places + len(area)) > MAX_EVENT_AREAS:
                    raise BadInput(f"events: the areas together pass the limit of {MAX_EVENT_AREAS:,} places")
                areas[index] = frozenset(filter(self.terrain.__contains__, area))
        return areas

    def _land_links(self) -> dict[Milepost, dict[Milepost, Link]]:
        barriers = {edge_between(*edge) for edge in self.file.barriers}
        water: dict[Edge, int] = {}
        for crossing in self.file.crossings:
            for ends in crossing.edges:
                edge = edge_between(*ends)
                water[edge] = max(water.get(edge, 0), crossing.cost)  # R26
        price = {at: TERRAIN_PRICE[mark] for at, mark in self.terrain.items()}
        price |= {at: CITY_PRICE[city.size] for at, city in self.city_at.items()}

        links: dict[Milepost, dict[Milepost, Link]] = {at: {} for at in self.terrain}
        for a in self.terrain:
            city = self.city_at.get(a)
            for b in neighbours(a)[:3]:
                if b not in price:
                    continue
                edge = edge_between(a, b)
                if city is not None and city is self.city_at.get(b):
                    links[a][b] = links[b][a] = Link(edge, 0, inner=True)
                elif edge not in barriers:
                    extra = water.get(edge, 0)
                    links[a][b] = Link(edge, price[b] + extra)
                    links[b][a] = Link(edge, price[a] + extra)
        return links

    def _add_ferry(self, ferry: Ferry) -> None:
        for start, end in (ferry.ends, ferry.ends[::-1]):
            city = self.city_at.get(end)
            price = ferry.cost + (CITY_PRICE[city.size] if city else 0)  # R31
            self.ferry_links.setdefault(start, {})[end] = Link(edge_between(start, end), price)

    def _check_cities_are_joinable(self, findings: Findings) -> None:
        first = self.majors[0]
        reached = self.spread([first.at], lambda link, _: link.price <= SPENDING_LIMIT)
        for city in self.file.cities:
            if city.at not in reached:
                findings.add(f"city {city.name!r}", f"no track or ferry can join it to {first.name!r}")
