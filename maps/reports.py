"""What `map --check` and `map --regions` print."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crayonrails.errors import MAX_VALIDATION_ERRORS, BadInput, ValidationErrors
from crayonrails.loader.load import board_path, load_board
from crayonrails.loader.parse import read_document
from crayonrails.system.console import print_json, print_table, say
from maps.cautions import cautions
from maps.draft import draft_board
from maps.regions import Division

_CITIES_NAMED = 3


def print_check(name: str, overrides: Mapping[str, Any], as_json: bool) -> None:
    """Lists every mistake, or if there is none every caution. Raises `BadInput` after mistakes."""
    path = board_path(name)
    mistakes, warnings = _checked(path, overrides) if path else ([], cautions(load_board(name, overrides)))
    if as_json:
        print_json({"mistakes": mistakes, "cautions": warnings})
    else:
        shown = [f"caution: {each}" for each in warnings[:MAX_VALIDATION_ERRORS]]
        say("\n".join(mistakes or [f"{name} has no mistakes", *shown]))
        if hidden := len(warnings) - len(shown):
            say(f"and {hidden:,} more cautions, which --json lists")
    if mistakes:
        raise BadInput(f"{path}: {len(mistakes)} {'mistake' if len(mistakes) == 1 else 'mistakes'} to mend")


def print_regions(division: Division) -> None:
    say(f"Regions by {division.method}: entropy {division.entropy:.1f} bits, S score {division.s_score:.2f}")
    rows = [
        (
            each.name,
            f"{len(each.mileposts):,}",
            f"{each.richness:.2f}",
            len(each.cities),
            ", ".join(each.cities[:_CITIES_NAMED]),
        )
        for each in division.regions
    ]
    print_table(["region", "mileposts", "richness", "cities", "among them"], rows)


def _checked(path: Path, overrides: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    document = read_document(path)
    try:
        return [], cautions(draft_board(document, overrides, keep_cards=True))
    except BadInput as error:
        return list(error.args) if isinstance(error, ValidationErrors) else [str(error)], []
