"""The `match` command."""

import sys
from contextlib import closing, nullcontext, redirect_stdout
from pathlib import Path

import click

from crayonrails.cli import options
from crayonrails.cli.connect import log_option
from crayonrails.system.console import note


@click.command()
@options.map_option
@options.list_option(
    "--bots", default="swift,classic", show_default=True, help="1 to 6: names, path.py:Class or profile.toml."
)
@click.option("--seed", type=int, help="The same seed gives the same game.  [default: random]")
@click.option("--deck", "deck_path", type=options.PATH, help="Deal this deck file in its own order.")
@options.rule_option
@click.option("--watch", is_flag=True, help="Show the game in a browser, at a pace that people can follow.")
@log_option
@options.force_option
@options.think_option
@options.samples_option
@options.explain_option
@options.json_option
def match(
    board_name: str,
    bots: list[str],
    seed: int | None,
    deck_path: Path | None,
    rule_settings: tuple[str, ...],
    watch: bool,
    log_path: Path | None,
    force: bool,
    think: float | None,
    samples: int | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Play one game between bots, over WebSockets."""
    import asyncio
    import secrets

    from crayonrails.bot import Budget, find_bot
    from crayonrails.cli.results import print_result
    from crayonrails.loader.load import load_deck
    from crayonrails.log import Seat
    from crayonrails.match import Match, Result
    from crayonrails.names import numbered
    from crayonrails.online.client import bot_maker, warm_up
    from crayonrails.referee.game import cards_in_play, check_setup
    from crayonrails.system.atomic import check_output
    from server_stub.local_match import play_match
    from server_stub.log_file import LogFile

    def on_result(result: Result) -> None:
        with redirect_stdout(output):
            print_result(result, as_json, seed=seed)
        if log:
            log.finish()

    output = sys.stdout
    seed = secrets.randbelow(10**9) if seed is None else seed
    with redirect_stdout(sys.stderr):  # A bot's own prints must not spoil the result.
        bot_types = [find_bot(name, budget=Budget(think, samples)) for name in bots]
        board = options.chosen_board(board_name, rule_settings)
        stacked = load_deck(deck_path, board) if deck_path else None
        check_setup(board, len(bot_types), cards_in_play(board, stacked))
        if log_path:
            check_output(log_path, force)
        for bot in dict.fromkeys(bot_types):
            warm_up(bot)

        names = numbered(bot.name for bot in bot_types)
        seats = [Seat(name, bot.name) for name, bot in zip(names, bot_types, strict=True)]
        makers = [bot_maker(bot, seed, name, explain) for name, bot in zip(names, bot_types, strict=True)]
        with closing(LogFile(log_path, force)) if log_path else nullcontext() as log:
            note(f"{', '.join(names)} on {board.name}, seed {seed}")
            asyncio.run(play_match(Match.begin(board, seats, seed, stacked, log), makers, on_result, watch))
