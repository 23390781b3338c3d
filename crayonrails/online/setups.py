"""The game that the options of `connect` ask for, and how a listed game differs from the usual one."""

from collections.abc import Sequence

from crayonrails.errors import BadInput
from crayonrails.loader.load import board_path, load_board
from crayonrails.messages import Listing, Setup
from crayonrails.rules import MAX_PLAYERS, parse_overrides


def check_seat_is_free(bots: Sequence[str], players: int | None) -> None:
    if len(bots) >= (seats := players or MAX_PLAYERS):
        raise BadInput(f"--against names {len(bots)} bots, which leaves none of {seats} seats free")


def chosen_setup(
    board_name: str | None, rule_settings: Sequence[str], players: int | None, bots: Sequence[str], seed: int | None
) -> Setup | None:
    """None for the server's own game. A board that is not a file here is left for the server to find."""
    rules = parse_overrides(rule_settings)
    path = board_path(board_name) if board_name else None
    setup = Setup(load_board(path, rules).file if path else board_name, rules, players, tuple(bots), seed)
    return None if setup == Setup() else setup


def describe_terms(listing: Listing) -> str:
    """Its rules that differ from the server's own, as `--rule` takes them, and whether it allows hints."""
    rules = [
        f"other {key}" if isinstance(value, list | tuple) else f"{key}={str(value).lower()}"
        for key, value in listing.rules.items()
    ]
    return ", ".join(rules + ["hints allowed"] * listing.hints)
