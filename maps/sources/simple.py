"""Builds `simple`: an invented valley that fills 22 columns and 60 rows (R47–R49)."""

from random import Random

import msgspec

from crayonrails.boardfile import MOUNTAIN, BoardFile, City
from crayonrails.rules import Train
from maps.areas import grid
from maps.deck import usual_chips, with_cards
from maps.landforms import MountainRange, Waterways, raise_ranges
from maps.serialize import terrain_rows

COLS, ROWS = 22, 60
SEED = 1
CARDS = 72

TRAINS = (Train("Freight", 1, 9, ("Superfreight",)), Train("Superfreight", 3, 12))

CITIES = (
    City("Northgate", (8, 6), "major", ("Tools",)),
    City("Kingsmoor", (16, 18), "major", ("Cloth",)),
    City("Midvale", (6, 29), "major", ("Books",)),
    City("Eastwick", (16, 40), "major", ("Glass",)),
    City("Southmere", (8, 52), "major", ("Spices",)),
    City("Frostholm", (17, 3), "medium", ("Furs", "Timber")),
    City("Ironcliff", (3, 14), "medium", ("Iron",)),
    City("Alderford", (10, 16), "medium", ("Timber", "Paper")),
    City("Millbrook", (13, 26), "medium", ("Grain",)),
    City("Coalby", (19, 31), "medium", ("Coal",)),
    City("Two Bridges", (10, 36), "medium", ("Cattle",)),
    City("Vinehall", (3, 44), "medium", ("Wine",)),
    City("Saltmarsh", (18, 55), "medium", ("Salt", "Fish")),
    City("Pinewatch", (2, 2), "small", ("Furs",)),
    City("Tarn", (14, 10), "small", ("Wool",)),
    City("Highfold", (20, 12), "small", ("Wool",)),
    City("Quarry End", (2, 22), "small", ("Stone",)),
    City("Barley Cross", (8, 22), "small", ("Grain",)),
    City("Emberton", (20, 24), "small", ("Coal", "Iron")),
    City("Oxlease", (2, 36), "small", ("Cattle",)),
    City("Appleby", (10, 44), "small", ("Fruit",)),
    City("Sandholt", (19, 47), "small", ("Glass", "Stone")),
    City("Sunnyside", (13, 49), "small", ("Fruit", "Wine")),
    City("Herring Quay", (2, 57), "small", ("Fish",)),
)

# Lines are in the plane of `hexgrid.to_plane`.
RANGES = (
    MountainRange(((0, 7), (5, 12), (2, 20)), 5, 0.8, MOUNTAIN),
    MountainRange(((12, 5), (20, 8)), 4.5, 0.8, MOUNTAIN),
    MountainRange(((21, 18), (16, 27), (21, 31)), 4.5, 0.8, MOUNTAIN),
    MountainRange(((0, 33), (7, 35), (15, 39)), 3.5, 0.75, MOUNTAIN),
)
RIVERS = {
    "Alder": ((14, 6), (12, 12), (11.5, 18), (10, 24), (12, 31), (13, 37), (11, 44), (14, 53)),
    "Wend": ((3, 16), (6, 17), (9, 21), (13, 22)),
    "Ember": ((18, 28), (15, 30), (10, 33)),
    "Vine": ((5, 36), (5.5, 41), (3, 44), (-2, 45)),
}


def build_simple() -> BoardFile:
    terrain = raise_ranges(grid(COLS, ROWS), RANGES, Random(SEED))
    waterways = Waterways(terrain)
    for name, line in RIVERS.items():
        waterways.add(name, "river", waterways.course(line))
    file = BoardFile(
        format=1,
        name="simple",
        rules={"trains": msgspec.json.decode(msgspec.json.encode(TRAINS))},
        terrain=terrain_rows(terrain, COLS, ROWS),
        cities=CITIES,
        chips=usual_chips(CITIES),
        crossings=tuple(waterways.crossings),
        cards=(),
    )
    return with_cards(file, SEED, CARDS)
