"""Runs a copy of the game with node, and converts its board to a board file."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from crayonrails import boardfile
from crayonrails.board import Board
from crayonrails.boardfile import Area, BoardFile, Card, City, Crossing, Demand, EventCard, Ferry, Size
from crayonrails.errors import BadInput
from crayonrails.eurorails import BOARD_NAME, BOARD_RULES, messages
from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours, show
from crayonrails.system.console import note
from crayonrails.system.files import located, user_path
from maps.landforms import CROSSING_COST
from maps.plane import ROW_HEIGHT
from maps.serialize import TERRAIN_NAMES, terrain_rows

_MARKS = {name: mark for mark, name in TERRAIN_NAMES.items()}
_SOURCES = ("server.js", "shared/game-logic.js")
_TIMEOUT_SECONDS = 120


class _Part(Struct, frozen=True, rename="camel"):
    pass


class _Link(_Part, frozen=True):
    to: int
    price: int
    rivers: list[str]


class _Milepost(_Part, frozen=True):
    x: float
    y: float
    terrain: Literal["clear", "mountain", "alpine"]
    coast_distance: int
    links: list[_Link]


class _City(_Part, frozen=True):
    name: str
    at: int
    size: Size
    goods: tuple[str, ...]


class _Ferry(_Part, frozen=True):
    name: str
    from_id: int
    to_id: int
    cost: int


class _Card(_Part, frozen=True):
    demands: tuple[messages.ServerDemand, messages.ServerDemand, messages.ServerDemand]


class _Event(_Part, frozen=True):
    title: str
    type: str
    closes_ferries: bool
    effect: str = ""
    radius: int = 0
    river: str = ""
    zone: tuple[int, ...] = ()
    blocked_terrain: tuple[Literal["mountain", "alpine"], ...] = ()


class _Dump(_Part, frozen=True):
    """What dump.cjs prints. A milepost is named by its index in `mileposts`."""

    mileposts: list[_Milepost]
    cities: list[_City]
    chips: dict[str, int]
    ferries: list[_Ferry]
    cards: list[_Card]
    events: list[_Event]


def import_board(folder: Path, overrides: Mapping[str, Any]) -> Board:
    with located(folder):
        dump = _dump_game(user_path(folder))
        try:
            places = _places(dump.mileposts)
            board = Board(_board_file(dump, places), overrides)
            _check_same_board(board, dump, places)
        except (LookupError, ValueError) as error:
            raise BadInput(f"this version of the game has a board that cannot be imported ({error!r})") from None
    return board


def _dump_game(folder: Path) -> _Dump:
    for name in _SOURCES:
        if not (folder / name).is_file():
            raise BadInput(f"this is not a copy of the Eurorails game: it has no {name}")
    if (node := shutil.which("node")) is None:
        raise BadInput("the game computes its board in JavaScript, and node is not installed")
    note(f"running {' and '.join(_SOURCES)} of {folder} with node")
    with as_file(files("maps.eurorails") / "dump.cjs") as script:
        try:
            command = [node, str(script), str(folder.absolute())]
            run = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise BadInput(f"node did not finish in {_TIMEOUT_SECONDS} s") from None
    if run.returncode:
        lines = run.stderr.decode(errors="replace").splitlines()
        cause = next((line for line in lines if "Error: " in line), f"status {run.returncode}")
        raise BadInput(f"node could not run this copy of the game: {cause.strip()[:200]}")
    return msgspec.json.decode(run.stdout, type=_Dump)


def _places(mileposts: Sequence[_Milepost]) -> list[Milepost]:
    rows = [round((at.y - mileposts[0].y) / ROW_HEIGHT) for at in mileposts]
    unshifted = [at.x - row % 2 / 2 for at, row in zip(mileposts, rows, strict=True)]
    left = min(unshifted)
    return [(round(x - left), row) for x, row in zip(unshifted, rows, strict=True)]


def _board_file(dump: _Dump, places: list[Milepost]) -> BoardFile:
    marks = {place: _MARKS[at.terrain] for place, at in zip(places, dump.mileposts, strict=True)}
    columns, rows = (max(axis) + 1 for axis in zip(*places, strict=True))
    links = {
        edge_between(place, places[link.to]): link
        for place, at in zip(places, dump.mileposts, strict=True)
        for link in at.links
    }
    rivers: dict[str, list[Edge]] = {}
    for edge, link in links.items():
        for river in link.rivers:
            rivers.setdefault(river.title(), []).append(edge)
    edges = {edge_between(place, near) for place in places for near in neighbours(place) if near in marks}
    return BoardFile(
        format=1,
        name=BOARD_NAME,
        rules=dict(BOARD_RULES),
        terrain=terrain_rows(marks, columns, rows),
        cities=tuple(City(city.name, places[city.at], city.size, city.goods) for city in dump.cities),
        chips=dump.chips,
        crossings=tuple(
            Crossing(name, "river", CROSSING_COST["river"], tuple(edges)) for name, edges in rivers.items()
        ),
        barriers=tuple(sorted(edges - links.keys())),
        ferries=tuple(Ferry(f.name, (places[f.from_id], places[f.to_id]), f.cost) for f in dump.ferries),
        cards=tuple(map(_card, dump.cards)),
        events=tuple(_event(event, dump, places) for event in dump.events),
    )


def _card(card: _Card) -> Card:
    first, second, third = (Demand(demand.good, demand.to, demand.payout) for demand in card.demands)
    return first, second, third


def _event(event: _Event, dump: _Dump, places: list[Milepost]) -> EventCard:
    """The game measures areas over land and R36 in a straight line, so each area is listed in full."""
    name, zone = event.title, Area(0, coast=tuple(places[number] for number in sorted(event.zone)))
    match event.type, event.effect:
        case "strike", "coastal" | "coastal_close":
            near = [places[city.at] for city in dump.cities if dump.mileposts[city.at].coast_distance <= event.radius]
            kind = boardfile.InlandStrike if event.effect == "coastal" else boardfile.DockStrike
            return kind(name, Area(0, coast=tuple(near)))
        case "strike", "player_strike":
            return boardfile.RailStrike(name)
        case "tax", _:
            return boardfile.Tax(name)
        case "derailment", _:
            return boardfile.Derailment(name, zone)
        case "snow", _:
            return boardfile.Snow(name, zone, event.blocked_terrain)
        case "gale", _ if event.closes_ferries:
            return boardfile.Storm(name, zone, derails=True)
        case "fog" | "gale", _:
            return boardfile.Fog(name, zone)
        case "flood", _:
            return boardfile.Flood(name, event.river)
    raise BadInput(f"the event card {name!r} is of an unknown kind")


def _check_same_board(board: Board, dump: _Dump, places: list[Milepost]) -> None:
    """The Eurorails client relies on the mileposts' order and on the prices, so both must match the game's."""
    if list(board.terrain) != places:
        raise BadInput("the game does not number its mileposts row by row")
    for place, at in zip(places, dump.mileposts, strict=True):
        prices = {near: link.price for near, link in board.links[place].items()}
        if prices != {places[link.to]: link.price for link in at.links}:
            raise BadInput(f"the game's track from {show(place)} does not cost what R25 and R26 say")
