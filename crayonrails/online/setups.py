"""The game that the options of `connect` ask for."""

from collections.abc import Sequence

from crayonrails.errors import BadInput
from crayonrails.loading.finding import board_path, load_board
from crayonrails.messages import Setup
from crayonrails.rules import MAX_PLAYERS, parse_overrides


def check_seat_is_free(bots: Sequence[str], players: int | None) -> None:
    if len(bots) >= (seats := players or MAX_PLAYERS):
        raise BadInput(f"--against names {len(bots)} bots, which leaves none of {seats} seats free")


def chosen_setup(
    board_name: str | None, rule_settings: Sequence[str], players: int | None, bots: Sequence[str], seed: int | None
) -> Setup | None:
    """None if any game will do. A board that is not a file here is left for the server to find."""
    rules = parse_overrides(rule_settings)
    path = board_path(board_name) if board_name else None
    setup = Setup(load_board(path, rules).file if path else board_name, rules, players, tuple(bots), seed)
    return None if setup == Setup() else setup
