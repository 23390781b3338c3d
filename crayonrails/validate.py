"""Checks what a board file's schema cannot, and gives every name one spelling."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from crayonrails import boardfile
from crayonrails.boardfile import MAX_CARDS, BoardFile, Card, City, Crossing, DeckCard, Demand, EventCard, Ferry
from crayonrails.errors import BadInput, ErrorCollector
from crayonrails.hexgrid import Edge, Milepost, edge_between, hex_distance, neighbours, show, within
from crayonrails.names import MAX_NAME_LENGTH, Names, clean_name, fold
from crayonrails.readonly import ReadOnlyDict
from crayonrails.rules import HAND_SIZE

MAX_MILEPOSTS = 250_000
MAX_GOODS = 100
_SUGGESTION_RADIUS = 3

Named = TypeVar("Named", bound=City | Crossing | Ferry | EventCard)


class BoardValidator:
    def __init__(self, file: BoardFile) -> None:
        self._file = file
        self._errors = ErrorCollector()
        self.terrain = ReadOnlyDict(self._read_terrain())
        if len(file.chips) > MAX_GOODS:
            raise BadInput(f"chips: {len(file.chips):,} goods are more than the limit of {MAX_GOODS}")
        self._goods = self._names("chips", "good", file.chips)
        self._cities = self._names("cities", "city", (city.name for city in file.cities))
        self._produced = {fold(good) for city in file.cities for good in city.goods}

    def checked_file(self, needs_cards: bool) -> BoardFile:
        """Raises `ValidationErrors`."""
        file, errors = self._file, self._errors
        with errors.at("name"):
            file = replace(file, name=clean_name(file.name, "board"))
        if not any(city.size == "major" for city in file.cities):
            errors.add("cities", "track starts from a major city, and the board has none")
        cities = errors.map(self._city, _by_name("city", file.cities))
        errors.map(self._edge, (("barriers", edge) for edge in file.barriers))
        # One river may be listed in several stretches.
        stretches = {fold(crossing.name): crossing.name for crossing in file.crossings}
        rivers = self._names("crossings", "crossing", stretches.values())
        for place, crossing in _by_name("crossing", file.crossings):
            errors.map(self._edge, ((place, edge) for edge in crossing.edges))
        ferries = errors.map(partial(self._ferry, set()), _by_name("ferry", file.ferries))
        if len(file.cards) < HAND_SIZE and (needs_cards or file.cards):
            remedy = "`crayonrails map --new-cards` makes them"
            errors.add("cards", f"a hand takes {HAND_SIZE} cards, and the board has {len(file.cards)}; {remedy}")
        cards = errors.map(self._card, ((f"card {number}", card) for number, card in enumerate(file.cards, 1)))
        events = errors.map(partial(self._event, rivers), _by_name("event", file.events))
        errors.raise_any()
        return replace(
            file,
            cities=cities,
            chips={self._goods.resolve(good): count for good, count in file.chips.items()},
            crossings=tuple(replace(crossing, name=rivers.resolve(crossing.name)) for crossing in file.crossings),
            ferries=ferries,
            cards=cards,
            events=events,
        )

    def checked_deck(self, cards: Sequence[DeckCard]) -> tuple[DeckCard, ...]:
        if len(cards) > MAX_CARDS:
            raise BadInput(f"{len(cards):,} cards are more than the limit of {MAX_CARDS:,}")
        errors = ErrorCollector()
        checked = errors.map(self._deck_card, ((f"card {number}", card) for number, card in enumerate(cards, 1)))
        errors.raise_any()
        return checked

    def _read_terrain(self) -> dict[Milepost, str]:
        rows = self._file.terrain
        count = sum(len(marks) - marks.count(boardfile.NO_MILEPOST) for marks in rows)
        if count > MAX_MILEPOSTS:
            raise BadInput(f"terrain: {count:,} mileposts are more than the limit of {MAX_MILEPOSTS:,}")
        terrain = {}
        for row, marks in enumerate(rows):
            for col, mark in enumerate(marks):
                if mark != boardfile.NO_MILEPOST:
                    terrain[col, row] = mark
                    if mark not in (boardfile.CLEAR, boardfile.MOUNTAIN, boardfile.ALPINE):
                        error = f"{mark!r} at row {row}, column {col} is not '.', '^', 'A' or a space"
                        self._errors.add("terrain", error)
        return terrain

    def _names(self, place: str, kind: str, typed: Iterable[str]) -> Names:
        names: dict[str, str] = {}
        for name in self._errors.map(partial(clean_name, kind=kind), ((place, each) for each in typed)):
            if (key := fold(name)) in names:
                self._errors.add(place, f"the {kind} {name!r} is listed twice")
            names.setdefault(key, name)
        return Names(kind, names.values())

    def _check_mileposts(self, mileposts: Iterable[Milepost]) -> None:
        for at in mileposts:
            if at not in self.terrain:
                raise BadInput(f"there is no milepost at {show(at)} (column, row): {self._why_missing(at)}")

    def _why_missing(self, at: Milepost) -> str:
        (col, row), rows = at, self._file.terrain
        if not 0 <= row < len(rows):
            why = f"the terrain has {len(rows)} rows, counted from 0"
        elif not 0 <= col < len(rows[row]):
            why = f"row {row} has {len(rows[row])} columns, counted from 0"
        else:
            why = "the terrain has a space there"
        nearby = within([at], _SUGGESTION_RADIUS) & self.terrain.keys()
        nearest = min(nearby, key=lambda near: (hex_distance(at, near), near), default=None)
        return f"{why}; the nearest is {show(nearest)}" if nearest else why

    def _edge(self, edge: Edge) -> Edge:
        self._check_mileposts(edge)
        a, b = edge
        if hex_distance(a, b) != 1:
            around = ", ".join(show(near) for near in sorted(neighbours(a)) if near in self.terrain)
            raise BadInput(f"{show(a)} and {show(b)} are not neighbours; {show(a)} touches {around or 'none'}")
        return edge

    def _city(self, city: City) -> City:
        self._check_mileposts([city.at])
        try:
            goods = tuple(dict.fromkeys(map(self._goods.resolve, city.goods)))
        except BadInput as error:
            raise BadInput(f"{error} (each good is listed under chips)") from None
        return replace(city, name=self._cities.resolve(city.name), goods=goods)

    def _ferry(self, taken: set[Edge], ferry: Ferry) -> Ferry:
        self._check_mileposts(ferry.ends)
        if ferry.ends[0] == ferry.ends[1]:
            raise BadInput(f"both ends are at {show(ferry.ends[0])}")
        if (ends := edge_between(*ferry.ends)) in taken:
            raise BadInput("another ferry has the same two ends")
        taken.add(ends)
        return replace(ferry, name=clean_name(ferry.name, "ferry"))

    def _deck_card(self, card: DeckCard) -> DeckCard:
        if isinstance(card, int) and not 0 <= card < len(self._file.events):
            raise BadInput(f"the board has no event card {card}")
        return card if isinstance(card, int) else self._card(card)

    def _card(self, card: Card) -> Card:
        return self._demand(card[0]), self._demand(card[1]), self._demand(card[2])

    def _demand(self, demand: Demand) -> Demand:
        good = self._goods.resolve(demand.good)
        if fold(good) not in self._produced:
            raise BadInput(f"no city produces {good!r}")
        return Demand(good, self._cities.resolve(demand.city), demand.payout)

    def _event(self, rivers: Names, card: EventCard) -> EventCard:
        card = replace(card, name=clean_name(card.name, "event card"))
        if isinstance(card, boardfile.Flood):
            return replace(card, river=rivers.resolve(card.river))
        if isinstance(card, boardfile.RailStrike | boardfile.Tax):
            return card
        if not card.area.cities and not card.area.coast:
            raise BadInput("its area names no city and no coast")
        self._check_mileposts(card.area.coast)
        cities = tuple(map(self._cities.resolve, card.area.cities))
        return replace(card, area=replace(card.area, cities=cities))


def _by_name(noun: str, parts: Iterable[Named]) -> Iterator[tuple[str, Named]]:
    return ((f"{noun} {part.name[:MAX_NAME_LENGTH]!r}", part) for part in parts)
