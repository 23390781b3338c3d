"""`map --check`: a board's mistakes, and cautions about what is valid but likely to spoil a game."""

from collections.abc import Iterator, Mapping
from typing import Any

from crayonrails.board import Board
from crayonrails.errors import MAX_VALIDATION_ERRORS, BadInput, ValidationErrors
from crayonrails.hexgrid import show
from crayonrails.loader.load import board_path, load_board
from crayonrails.loader.parse import read_document
from crayonrails.rules import HAND_SIZE, MAX_PLAYERS, SPENDING_LIMIT
from crayonrails.system.console import print_json, say
from maps.areas import MIN_WAYS_IN
from maps.draft import draft_board
from maps.hauls import measure_hauls

_MIN_OPENING_SHARE = 0.25
_UNFAIR_FACTOR, _UNFAIR_MARGIN = 2.5, 10


def print_check(name: str, overrides: Mapping[str, Any], as_json: bool) -> None:
    """Prints the mistakes and then raises `BadInput`, or prints the cautions if there are no mistakes."""
    mistakes: list[str] = []
    if path := board_path(name):
        document = read_document(path)
        try:
            warnings = cautions(draft_board(document, overrides, keep_cards=True))
        except BadInput as error:
            mistakes, warnings = list(error.args) if isinstance(error, ValidationErrors) else [str(error)], []
    else:
        warnings = cautions(load_board(name, overrides))
    if as_json:
        print_json({"mistakes": mistakes, "cautions": warnings})
    else:
        shown = [f"caution: {each}" for each in warnings[:MAX_VALIDATION_ERRORS]]
        say("\n".join(mistakes or [f"{name} has no mistakes", *shown]))
        if hidden := len(warnings) - len(shown):
            say(f"and {hidden:,} more cautions, which --json lists")
    if mistakes:
        raise BadInput(f"{path}: {len(mistakes)} {'mistake' if len(mistakes) == 1 else 'mistakes'} to mend")


def cautions(board: Board) -> list[str]:
    return [*_land_cautions(board), *_card_cautions(board)]


def _land_cautions(board: Board) -> Iterator[str]:
    for city in board.file.cities:
        inside = board.mileposts_of[city.name]
        ways = sum(not link.inner for at in inside for link in board.links[at].values())
        ways += sum(len(board.ferry_links.get(at, ())) for at in inside)
        if ways < MIN_WAYS_IN[city.size]:
            yield (
                f"city {city.name!r} at {show(city.at)}: only {ways} of its edges can be built, "
                f"and a {city.size} city needs {MIN_WAYS_IN[city.size]} to let its players in"
            )
    for (a, b), ferry in board.ferries.items():
        if min(board.ferry_links[a][b].price, board.ferry_links[b][a].price) > SPENDING_LIMIT:
            yield f"ferry {ferry.name!r}: with its city's price it costs more than the {SPENDING_LIMIT} of a turn"
    for good, sources in board.sources.items():
        if not sources:
            yield f"chips: no city produces {good!r}"


def _card_cautions(board: Board) -> Iterator[str]:
    cards = board.file.cards
    if not cards:
        yield "cards: there are none yet; --new-cards makes them"
        return
    if len(cards) < HAND_SIZE * MAX_PLAYERS:
        yield f"cards: {len(cards)} are enough for only {len(cards) // HAND_SIZE} of the {MAX_PLAYERS} players"
    goods, cities = ({getattr(demand, part) for card in cards for demand in card} for part in ("good", "city"))
    for good, sources in board.sources.items():
        if sources and good not in goods:
            yield f"cards: none asks for {good!r}"
    for city in board.file.cities:
        if city.name not in cities and not city.goods and city.size != "major":
            yield f"city {city.name!r}: it produces nothing, and no card names it"
    hauls = measure_hauls(board)
    openings = sum(any(hauls[each.good, each.city].can_open(board) for each in card) for card in cards)
    if openings < _MIN_OPENING_SHARE * len(cards):
        yield f"cards: the starting cash can serve only {openings} of {len(cards)}; put goods nearer the majors"
    for number, card in enumerate(cards, 1):
        for demand in card:
            fair = hauls[demand.good, demand.city].usual_payout
            low, high = sorted((fair, demand.payout))
            if high > max(_UNFAIR_FACTOR * low, low + _UNFAIR_MARGIN):
                yield f"card {number}: {demand.good} to {demand.city} pays {demand.payout}, where {fair:.0f} is usual"
