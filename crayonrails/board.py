"""A validated board with its rules, indexed for play. It is immutable, so that games and bots can share it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec

from crayonrails.boardfile import ALPINE, CLEAR, MOUNTAIN, BoardFile, City, DeckCard, Ferry, Flood, RailStrike, Tax
from crayonrails.errors import BadInput, ErrorCollector
from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours, show, within
from crayonrails.readonly import ReadOnlyDict, read_only, refuse_change
from crayonrails.rules import SPENDING_LIMIT, Train, resolve_rules
from crayonrails.validate import BoardValidator

TERRAIN_PRICE = {CLEAR: 1, MOUNTAIN: 2, ALPINE: 5}  # R25
CITY_PRICE = {"small": 3, "medium": 3, "major": 5}
MAX_EVENT_AREAS = 1_000_000
"""The limit on the grid points in all the event cards' areas together."""


class Link(NamedTuple):
    """One direction of an edge or a ferry, with the price of building in that direction."""

    edge: Edge
    price: int
    inner: bool = False


class Board:
    """Raises `BadInput` for a file that cannot be played. `overrides` take precedence over the file's rules.

    With `needs_cards=False`, the file may have no cards yet.
    """

    def __init__(
        self, file: BoardFile, overrides: Mapping[str, Any] | None = None, *, needs_cards: bool = True
    ) -> None:
        self._validator = BoardValidator(file)
        file = self._validator.checked_file(needs_cards)
        self.name = file.name
        self.terrain: Mapping[Milepost, str] = self._validator.terrain
        self.cities: Mapping[str, City] = ReadOnlyDict({city.name: city for city in file.cities})
        self.majors = tuple(city for city in file.cities if city.size == "major")
        self.rules = resolve_rules(len(self.majors), file.rules, overrides or {})
        self.file = file = msgspec.structs.replace(file, rules=read_only(file.rules), chips=read_only(file.chips))
        self.trains: Mapping[str, Train] = ReadOnlyDict({train.name: train for train in self.rules.trains})

        sources: dict[str, list[City]] = {good: [] for good in file.chips}
        for city in file.cities:
            for good in city.goods:
                sources[good].append(city)
        self.sources: Mapping[str, Sequence[City]] = read_only(sources)
        self.mileposts_of: Mapping[str, tuple[Milepost, ...]] = ReadOnlyDict(
            {city.name: self._mileposts(city) for city in file.cities}
        )
        errors = ErrorCollector()
        self.city_at: Mapping[Milepost, City] = self._city_at(errors)
        self.major_mileposts = frozenset(at for city in self.majors for at in self.mileposts_of[city.name])

        self.crossing_edges: Mapping[str, frozenset[Edge]] = self._crossing_edges()
        self.event_areas: Mapping[int, frozenset[Milepost]] = ReadOnlyDict(self._event_areas())

        self.links = _read_only_links(self._land_links())
        self.ferries: Mapping[Edge, Ferry] = ReadOnlyDict({edge_between(*ferry.ends): ferry for ferry in file.ferries})
        self.ferry_links = _read_only_links(self._ferry_links())
        self.stations = frozenset(self.city_at) | frozenset(self.ferry_links)
        """The mileposts of cities and ferries' ends, where trains may reverse (R13) and R30 applies."""
        self._check_cities_are_joinable(errors)
        errors.raise_any()
        self._finished = True

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_finished"):
            refuse_change()
        super().__setattr__(name, value)

    __delattr__ = refuse_change

    def __reduce__(self) -> tuple[Callable[..., "Board"], tuple[object, ...]]:
        """Pickles only the file: the indexes are thirty times larger, and no quicker to send than to rebuild."""
        return partial(Board, needs_cards=False), (self.file, msgspec.to_builtins(self.rules))

    def __deepcopy__(self, memo: object) -> "Board":
        return self

    def checked_deck(self, cards: Sequence[DeckCard]) -> tuple[DeckCard, ...]:
        """The cards, with names spelt as on this board. Raises `BadInput` for a card that does not fit the board."""
        return self._validator.checked_deck(cards)

    def describe(self, at: Milepost) -> str:
        return self.city_at[at].name if at in self.city_at else show(at)

    def reachable_from(self, starts: Iterable[Milepost], passable: Callable[[Link, bool], bool]) -> set[Milepost]:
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

    def _mileposts(self, city: City) -> tuple[Milepost, ...]:
        radius = self.rules.major_city_radius if city.size == "major" else 0
        return (city.at, *sorted(at for at in within([city.at], radius) - {city.at} if at in self.terrain))

    def _city_at(self, errors: ErrorCollector) -> Mapping[Milepost, City]:
        city_at: dict[Milepost, City] = {}
        for city in self.file.cities:
            with errors.at(""):
                for at in self.mileposts_of[city.name]:
                    if at in city_at:
                        raise BadInput(f"the cities {city_at[at].name!r} and {city.name!r} overlap at {show(at)}")
                    city_at[at] = city
        return ReadOnlyDict(city_at)

    def _crossing_edges(self) -> Mapping[str, frozenset[Edge]]:
        edges: dict[str, set[Edge]] = {}
        for crossing in self.file.crossings:  # A river may be listed in several stretches.
            edges.setdefault(crossing.name, set()).update(edge_between(*ends) for ends in crossing.edges)
        return ReadOnlyDict({name: frozenset(crossed) for name, crossed in edges.items()})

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

    def _ferry_links(self) -> dict[Milepost, dict[Milepost, Link]]:
        links: dict[Milepost, dict[Milepost, Link]] = {}
        for ferry in self.file.ferries:
            for start, end in (ferry.ends, ferry.ends[::-1]):
                city = self.city_at.get(end)
                price = ferry.cost + (CITY_PRICE[city.size] if city else 0)  # R31
                links.setdefault(start, {})[end] = Link(edge_between(start, end), price)
        return links

    def _check_cities_are_joinable(self, errors: ErrorCollector) -> None:
        first = self.majors[0]
        reached = self.reachable_from([first.at], lambda link, _: link.price <= SPENDING_LIMIT)
        for city in self.file.cities:
            if city.at not in reached:
                errors.add(f"city {city.name!r}", f"no track or ferry can join it to {first.name!r}")


def _read_only_links(links: dict[Milepost, dict[Milepost, Link]]) -> dict[Milepost, dict[Milepost, Link]]:
    for at, outgoing in links.items():
        links[at] = ReadOnlyDict(outgoing)  # One at a time, since these are the bulk of a board's memory.
    return ReadOnlyDict(links)
