"""The `map` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from crayonrails.cli.options import PATH, force_option, json_option, map_option, rule_option

if TYPE_CHECKING:
    from crayonrails.board import Board

MAX_DECKS = 10_000

_GOES_WITH = {
    "count": "decks",
    **dict.fromkeys(("games", "players", "bot", "workers"), "balance"),
    **dict.fromkeys(("method", "region_count"), "regions"),
}
_SEEDED = ("decks", "new_cards", "new_events", "balance")
_BESIDE_CHECK = ("check", "board", "board_name", "rule_settings", "as_json")


@click.command("map")
@click.argument("board", required=False)
@map_option
@rule_option
@click.option("--svg", type=PATH, help="Draw the board to this file.")
@click.option("--out", type=PATH, help="Save the board as a board file.")
@click.option("--decks", type=PATH, help="Write newly generated decks to this folder.")
@click.option("--count", type=click.IntRange(1, MAX_DECKS), default=10, show_default=True, help="How many decks.")
@click.option("--seed", type=int, default=1, show_default=True, help="For cards, events, games and the first deck.")
@click.option("--cities", type=int, help="How many cities a generated board has.")
@click.option("--cards", type=int, help="How many demand cards a generated board, a new deck or --new-cards has.")
@click.option("--check", is_flag=True, help="Only list the board's mistakes, or else what may spoil a game.")
@click.option("--new-cards", is_flag=True, help="Give the board a new, balanced set of demand cards.")
@click.option("--new-events", is_flag=True, help="Give the board the usual event cards.")
@click.option("--balance", is_flag=True, help="Report how the board plays, from a bot's games against itself.")
@click.option("--games", type=click.IntRange(1, 100_000), default=40, show_default=True, help="For --balance.")
@click.option("--players", type=click.IntRange(1, 6), default=3, show_default=True, help="For --balance.")
@click.option("--bot", default="swift", show_default=True, help="For --balance.")
@click.option("--workers", type=click.IntRange(0, 256), help="Processes for --balance.  [default: every core]")
@click.option("--regions", is_flag=True, help="Divide the board into regions by terrain and trade; --svg tints them.")
@click.option(
    "--method",
    type=click.Choice(["gcc", "gac", "places", "attributes"], case_sensitive=False),
    default="gcc",
    show_default=True,
    help="For --regions.",
)
@click.option("--region-count", type=click.IntRange(1, 32), default=8, show_default=True, help="For --regions.")
@click.option(
    "--import-eurorails",
    "game_folder",
    type=PATH,
    metavar="FOLDER",
    help="Take the board from your copy of the JavaScript game Eurorails. This runs that copy's code with node.",
)
@click.option("--list", "list_boards", is_flag=True, help="List the installed boards.")
@force_option
@json_option
def map_command(
    board: str | None,
    board_name: str,
    rule_settings: tuple[str, ...],
    svg: Path | None,
    out: Path | None,
    decks: Path | None,
    count: int,
    seed: int,
    cities: int | None,
    cards: int | None,
    check: bool,
    new_cards: bool,
    new_events: bool,
    balance: bool,
    regions: bool,
    method: str,
    region_count: int,
    game_folder: Path | None,
    list_boards: bool,
    force: bool,
    as_json: bool,
    **balance_options: Any,
) -> None:
    """Check, draw, save, import or generate a board.

    BOARD is the same as --map: north-america, simple, generated:SEED, generated:SEED:COLSxROWS or a board file.
    """
    if list_boards:
        _list_boards(as_json)
        return
    import msgspec

    from crayonrails.rules import parse_overrides
    from crayonrails.system.console import note, print_json, say
    from maps.check import print_check
    from maps.draft import with_new_cards, with_new_events
    from maps.exports import export
    from maps.regions import print_regions
    from maps.summary import describe, summarise

    _check_usage()
    name, overrides = board_name if board is None else board, parse_overrides(rule_settings)
    if check:
        print_check(name, overrides, as_json)
        return
    chosen = _board(name, overrides, game_folder, cities, None if decks or new_cards else cards, new_cards)
    chosen = with_new_cards(chosen, seed, cards) if new_cards else chosen
    chosen = with_new_events(chosen, seed) if new_events else chosen
    division = None
    if regions:
        from agent.papers.biome.regions import find_regions

        division = find_regions(chosen, method, region_count)
    seeds = range(seed, seed + count)
    written = export(
        chosen, svg=svg, out=out, decks=decks, deck_seeds=seeds, deck_size=cards, overwrite=force, division=division
    )
    summary, played = summarise(chosen), None
    if balance:
        from maps.balance import describe_balance, measure_balance

        played = measure_balance(chosen, seed=seed, **balance_options)
    if as_json:
        reports = {key: report for key, report in (("division", division), ("balance", played)) if report}
        print_json(msgspec.structs.asdict(summary) | reports | {"written": [str(path) for path in written]})
        return
    say(describe(summary))
    if division:
        print_regions(division)
    if played:
        say(describe_balance(played))
    if (new_cards or new_events) and not out:
        note("the new cards are not kept; --out saves the board with them")
    for path in filter(None, (svg, out)):
        note(f"wrote {path}")
    if decks:
        note(f"wrote {count} {'deck' if count == 1 else 'decks'} to {decks}")


def _check_usage() -> None:
    if _was_given("board") and _was_given("board_name"):
        raise click.UsageError("name the board once, with or without --map")
    if _was_given("game_folder") and (_was_given("board") or _was_given("board_name")):
        raise click.UsageError("--import-eurorails takes the place of a board's name")
    for option, main in _GOES_WITH.items():
        if _was_given(option) and not _was_given(main):
            raise click.UsageError(f"--{option.replace('_', '-')} goes with --{main}")
    if _was_given("seed") and not any(map(_was_given, _SEEDED)):
        raise click.UsageError(
            "--seed goes with --decks, --new-cards, --new-events or --balance; "
            "a board's seed is part of its name, as in generated:7"
        )
    others = click.get_current_context().params.keys() - _BESIDE_CHECK
    if _was_given("check") and any(map(_was_given, others)):
        raise click.UsageError("--check goes only with --rule and --json")


def _was_given(parameter: str) -> bool:
    return click.get_current_context().get_parameter_source(parameter) is not ParameterSource.DEFAULT


def _board(
    name: str, overrides: dict[str, Any], folder: Path | None, cities: int | None, cards: int | None, is_draft: bool
) -> "Board":
    from crayonrails.board import Board
    from crayonrails.loader.load import board_path, load_board
    from crayonrails.loader.parse import read_document
    from crayonrails.names import fold
    from crayonrails.system.files import located
    from maps.catalogue import generated
    from maps.draft import draft_board
    from maps.eurorails.importer import import_board

    family, _, argument = name.partition(":")
    if fold(family) == "generated":
        return Board(generated(argument.strip(), cities=cities, cards=cards), overrides)
    if cities is not None:
        raise click.UsageError("--cities goes with a generated board")
    if cards is not None:
        raise click.UsageError("--cards goes with a generated board, --decks or --new-cards")
    if folder:
        return import_board(folder, overrides)
    if is_draft and (path := board_path(name)):
        document = read_document(path)
        with located(path):
            return draft_board(document, overrides, keep_cards=False)
    return load_board(name, overrides)


def _list_boards(as_json: bool) -> None:
    import inspect

    from crayonrails.loader.load import BOARDS
    from crayonrails.system.console import print_json, say

    about = {name: (inspect.getdoc(BOARDS.load(name)) or "").partition("\n")[0] for name in BOARDS.installed}
    if as_json:
        print_json({"boards": [{"name": name, "description": text} for name, text in about.items()]})
    else:
        width = max(map(len, about))
        say("\n".join(f"{name:<{width}}  {text}" for name, text in about.items()))


COMMANDS: list[click.Command] = [map_command]
