"""The `play` command."""

from pathlib import Path

import click
from click.core import ParameterSource

from crayonrails.cli.options import PATH, chosen_board, map_option, rule_option
from crayonrails.errors import BadInput
from server_stub.net.options import port_option

_SETUP_OPTIONS = ("level", "rivals", "friends", "name", "board_name", "rule_settings", "seed")


@click.command()
@click.option("--level", default="normal", show_default=True, help="easy, normal, hard, or any installed bot.")
@click.option("--rivals", type=click.IntRange(0, 5), help="How many bots.  [default: 2, or 0 with --friends]")
@click.option("--friends", type=click.IntRange(0, 5), default=0, help="Seats for people who join by link.")
@click.option("--name", help="Your name at the table.  [default: your login]")
@map_option
@rule_option
@click.option("--seed", type=int, help="Choose the shuffle, in a game without friends.")
@click.option("--new", is_flag=True, help="Start a new game even if one is unfinished. Each option above implies this.")
@click.option("--host", default="127.0.0.1", show_default=True, help="This machine's address, for friends elsewhere.")
@port_option(8766)
@click.option("--logs", type=PATH, help="The folder for your games.  [default: in your settings folder]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.pass_context
def play(
    context: click.Context,
    level: str,
    rivals: int | None,
    friends: int,
    name: str | None,
    board_name: str,
    rule_settings: tuple[str, ...],
    seed: int | None,
    new: bool,
    host: str,
    port: int,
    logs: Path | None,
    no_browser: bool,
) -> None:
    """Play in your browser, against bots or friends. Run it again to resume an unfinished game."""
    import asyncio
    from contextlib import suppress

    from crayonrails.bot import installed_bot
    from crayonrails.messages import Setup
    from crayonrails.names import clean_name
    from crayonrails.rules import MAX_PLAYERS, parse_overrides
    from server_stub.local_play import PlayOptions, run_local_play

    rivals = (0 if friends else 2) if rivals is None else rivals
    if (players := 1 + friends + rivals) > MAX_PLAYERS:
        raise BadInput(f"a game seats {MAX_PLAYERS}, and you, --friends and --rivals make {players}")
    if seed is not None and friends:
        raise BadInput("--seed gives away the deck, so it does not go with --friends")
    given = [option for option in _SETUP_OPTIONS if context.get_parameter_source(option) != ParameterSource.DEFAULT]
    options = PlayOptions(
        name=clean_name(_login() if name is None else name, "player"),
        setup=Setup(players=players, bots=(installed_bot(level).name,) * rivals, seed=seed, casual=True),
        board=chosen_board(board_name, rule_settings).file,
        rules=parse_overrides(rule_settings),
        resume=not (new or given),
        host=host,
        port=port,
        folder=logs or Path(click.get_app_dir("crayonrails")) / "games",
        open_browser=not no_browser,
    )
    with suppress(KeyboardInterrupt):
        asyncio.run(run_local_play(options))


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # Windows raises the last before Python 3.13.
        return "player"
