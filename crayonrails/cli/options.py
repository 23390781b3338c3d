"""Command-line options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from crayonrails.errors import BadInput

if TYPE_CHECKING:
    from crayonrails.board import Board

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)

map_option = click.option(
    "--map", "board_name", default="north-america", show_default=True, help="A board's name or file."
)
rule_option = click.option(
    "--rule", "rule_settings", multiple=True, metavar="KEY=VALUE", help="Override a rule. May be repeated."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
force_option = click.option("--force", is_flag=True, help="Replace output files that exist.")
explain_option = click.option(
    "--explain", is_flag=True, help="Print each decision as its task tree, with reasons, on standard error."
)
think_option = click.option(
    "--think", type=click.FloatRange(0, 3600), metavar="SECONDS", help="Time for each turn of a bot that looks ahead."
)
samples_option = click.option(
    "--samples",
    type=click.IntRange(0, 10**7),
    metavar="COUNT",
    help="Positions that such a bot evaluates for a decision. Unlike --think, this is reproducible.",
)


def list_option(*names: str, help: str, default: str = "", **settings: Any) -> Callable[[F], F]:
    """An option that takes `a,b` and may be repeated. The command gets one list of all the names."""
    return click.option(
        *names,
        multiple=True,
        default=[default] if default else [],
        callback=lambda _context, _option, texts: split_list(",".join(texts)),
        help=f"{help} May be repeated.",
        **settings,
    )


def chosen_board(board_name: str, rule_settings: tuple[str, ...]) -> "Board":
    """The board that `--map` and `--rule` describe."""
    from crayonrails.loader.load import load_board
    from crayonrails.rules import parse_overrides

    return load_board(board_name, parse_overrides(rule_settings))


def training_board(board_name: str | None, rule_settings: tuple[str, ...]) -> "Board | None":
    """Like `chosen_board`, but None without `--map`, which means varied generated boards."""
    if rule_settings and not board_name:
        raise BadInput("--rule needs --map, since the default boards vary their own rules")
    return chosen_board(board_name, rule_settings) if board_name else None


def check_workers_or_scheduler(workers: int | None, scheduler: str | None) -> None:
    if scheduler is not None and workers is not None:
        raise BadInput("--scheduler has workers of its own: leave out --workers")


def split_list(text: str) -> list[str]:
    """The names in `a, b,c`."""
    return [name.strip() for name in text.split(",") if name.strip()]
