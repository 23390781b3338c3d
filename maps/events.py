"""The usual set of event cards, placed on a board."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from crayonrails import boardfile
from crayonrails.boardfile import CLEAR, Area, City, Crossing, EventCard
from crayonrails.hexgrid import Milepost, hex_distance, within
from crayonrails.names import MAX_NAME_LENGTH

_STORM_FRONT = 5  # A storm covers the coast within this many steps of the point nearest its city.
_DERAILMENTS = 5


class EventSites(NamedTuple):
    """Where the cards strike. Each entry makes one card."""

    derailments: Sequence[tuple[City, City]]
    snows: Sequence[City]
    fogs: Sequence[City]
    storms: Sequence[City]
    flooding_rivers: Sequence[str]


def event_sites(
    terrain: Mapping[Milepost, str],
    coast: Sequence[Milepost],
    cities: Sequence[City],
    crossings: Sequence[Crossing],
    rng: Random,
) -> EventSites:
    """Snow falls on the most mountainous cities, fog and storms come from the sea, and the longest rivers flood."""
    shuffled = rng.sample(cities, len(cities))
    shore = set(coast)
    surroundings = {city: within([city.at], 3) for city in cities}
    highland = sorted(shuffled, key=lambda city: -sum(terrain.get(at, CLEAR) != CLEAR for at in surroundings[city]))
    seaside = sorted(shuffled, key=lambda city: shore.isdisjoint(surroundings[city]))
    rivers = sorted((water for water in crossings if water.kind == "river"), key=lambda river: -len(river.edges))
    pairs = min(len(cities) // 2, _DERAILMENTS)
    return EventSites(
        derailments=list(zip(shuffled[:pairs], shuffled[pairs : 2 * pairs], strict=True)),
        snows=highland[:4],
        fogs=seaside[:1],
        storms=seaside[1:4] if coast else (),
        flooding_rivers=[river.name for river in rivers[:3]],
    )


def event_cards(sites: EventSites, coast: Sequence[Milepost]) -> tuple[EventCard, ...]:
    """A tax, a card for each site, and three strikes, of which two need a coast."""
    by_the_coast = (
        boardfile.DockStrike("Dock strike", Area(2, coast=tuple(coast))),
        boardfile.InlandStrike("Inland strike", Area(3, coast=tuple(coast))),
    )
    cards: tuple[EventCard, ...] = (
        *(by_the_coast if coast else ()),
        boardfile.RailStrike("Rail strike"),
        boardfile.Tax("Profits tax"),
        *(
            boardfile.Derailment(f"Derailments near {a.name} and {b.name}", Area(radius, (a.name, b.name)))
            for (a, b), radius in zip(sites.derailments, cycle((3, 2)))
        ),
        *(
            boardfile.Snow(f"Snow round {city.name}", Area(radius, (city.name,)), ("mountain", "alpine"))
            for city, radius in zip(sites.snows, cycle((6, 5, 4, 4)))
        ),
        *(boardfile.Fog(f"Fog round {city.name}", Area(4, (city.name,))) for city in sites.fogs),
        *(boardfile.Flood(f"The {river} floods", river) for river in sites.flooding_rivers),
        *(
            boardfile.Storm(f"Storm off {city.name}", Area(radius, coast=_coast_near(city, coast)), derails)
            for city, (radius, derails) in zip(sites.storms, cycle(((4, True), (5, False), (4, False))))
        ),
    )
    return tuple(replace(card, name=card.name[:MAX_NAME_LENGTH]) for card in cards)


def _coast_near(city: City, coast: Sequence[Milepost]) -> tuple[Milepost, ...]:
    landfall = min(coast, key=lambda at: hex_distance(at, city.at))
    return tuple(at for at in coast if hex_distance(at, landfall) <= _STORM_FRONT)
