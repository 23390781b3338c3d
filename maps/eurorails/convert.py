"""Makes a board file of a survey."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from crayonrails import boardfile
from crayonrails.board import Board
from crayonrails.boardfile import Area, BoardFile, Card, City, Crossing, Demand, EventCard, Ferry
from crayonrails.errors import BadInput
from crayonrails.eurorails import BOARD_NAME, BOARD_RULES
from crayonrails.hexgrid import Edge, Milepost, edge_between, neighbours, show
from crayonrails.system.files import located, typed_path
from maps.eurorails import survey as surveyed
from maps.plane import ROW_HEIGHT
from maps.rivers import CROSSING_COST
from maps.terrain import TERRAIN_NAMES, terrain_rows

_MARKS = {name: mark for mark, name in TERRAIN_NAMES.items()}


def import_board(folder: Path, overrides: Mapping[str, Any]) -> Board:
    """Runs the JavaScript in `folder`."""
    with located(folder):
        survey = surveyed.survey(typed_path(folder))
        try:
            places = _places(survey.mileposts)
            board = Board(_board_file(survey, places), overrides)
            _check_same_board(board, survey, places)
        except (LookupError, ValueError) as error:
            raise BadInput(f"this version of the game has a board that cannot be imported ({error!r})") from None
    return board


def _places(mileposts: Sequence[surveyed.Milepost]) -> list[Milepost]:
    rows = [round((at.y - mileposts[0].y) / ROW_HEIGHT) for at in mileposts]
    unshifted = [at.x - row % 2 / 2 for at, row in zip(mileposts, rows, strict=True)]
    left = min(unshifted)
    return [(round(x - left), row) for x, row in zip(unshifted, rows, strict=True)]


def _board_file(survey: surveyed.Survey, places: list[Milepost]) -> BoardFile:
    marks = {place: _MARKS[at.terrain] for place, at in zip(places, survey.mileposts, strict=True)}
    columns, rows = (max(axis) + 1 for axis in zip(*places, strict=True))
    links = {
        edge_between(place, places[link.to]): link
        for place, at in zip(places, survey.mileposts, strict=True)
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
        cities=tuple(City(city.name, places[city.at], city.size, city.goods) for city in survey.cities),
        chips=survey.chips,
        crossings=tuple(
            Crossing(name, "river", CROSSING_COST["river"], tuple(edges)) for name, edges in rivers.items()
        ),
        barriers=tuple(sorted(edges - links.keys())),
        ferries=tuple(Ferry(f.name, (places[f.from_id], places[f.to_id]), f.cost) for f in survey.ferries),
        cards=tuple(map(_card, survey.cards)),
        events=tuple(_event(event, survey, places) for event in survey.events),
    )


def _card(card: surveyed.Card) -> Card:
    first, second, third = (Demand(demand.good, demand.to, demand.payout) for demand in card.demands)
    return first, second, third


def _event(event: surveyed.Event, survey: surveyed.Survey, places: list[Milepost]) -> EventCard:
    """The game measures its areas over land and R36 as the crow flies, so each is listed in full."""
    name, zone = event.title, Area(0, coast=tuple(places[number] for number in sorted(event.zone)))
    match event.type, event.effect:
        case "strike", "coastal" | "coastal_close":
            near = [
                places[city.at] for city in survey.cities if survey.mileposts[city.at].coast_distance <= event.radius
            ]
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


def _check_same_board(board: Board, survey: surveyed.Survey, places: list[Milepost]) -> None:
    """The adapter names mileposts by their order and pays the board's prices, so both must be the game's."""
    if list(board.terrain) != places:
        raise BadInput("the game does not number its mileposts row by row")
    for place, at in zip(places, survey.mileposts, strict=True):
        prices = {near: link.price for near, link in board.links[place].items()}
        if prices != {places[link.to]: link.price for link in at.links}:
            raise BadInput(f"the game's track from {show(place)} does not cost what R25 and R26 say")
