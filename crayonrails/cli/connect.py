"""The `connect` and `lobby` commands."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli import options
from crayonrails.errors import BadInput
from crayonrails.system.console import note, one_line, print_json, print_table, say

if TYPE_CHECKING:
    from collections.abc import Callable

    from crayonrails.bot import Bot, BotType

log_option = click.option("--log", "log_path", type=options.PATH, help="Write the game's log to this file.")
_key_option = click.option("--key", default="", envvar="CRAYONRAILS_KEY", show_envvar=True, help="The server's key.")
_ca_option = click.option("--ca", "authority", type=options.PATH, help="Trust this certificate (PEM) for wss://.")


@click.command()
@click.argument("url")
@click.option("--bot", "bot_name", default="swift", show_default=True, help="A name, path.py:Class or profile.toml.")
@click.option("--name", help="The player's name.  [default: the bot's]")
@click.option("--game", help="Join this game, as `lobby` lists it.")
@options.list_option("--against", metavar="BOTS", help="Open a game against these bots of the server.")
@click.option("--players", type=click.IntRange(1, 6), help="Seats in all.  [default: 2, or one more than --against]")
@click.option("--map", "board_name", help="A board of the server, or a file to send.  [default: the server's]")
@options.rule_option
@click.option("--seed", type=int, help="Choose the shuffle, in a game with no other client.")
@_key_option
@_ca_option
@click.option(
    "--token",
    envvar="CRAYONRAILS_TOKEN",
    show_envvar=True,
    help="A secret of 16 or more characters. Run again with it to return to the seat.",
)
@click.option(
    "--reconnect-seconds",
    type=click.FloatRange(0),
    default=120,
    show_default=True,
    help="How long to wait for a lost server.",
)
@click.option("--share-reasons", is_flag=True, help="Put the bot's reasons in the server's log, for replays.")
@log_option
@options.force_option
@options.think_option
@options.samples_option
@options.explain_option
@options.json_option
def connect(
    url: str,
    bot_name: str,
    name: str | None,
    game: str | None,
    against: list[str],
    players: int | None,
    board_name: str | None,
    rule_settings: tuple[str, ...],
    seed: int | None,
    key: str,
    authority: Path | None,
    token: str | None,
    reconnect_seconds: float,
    share_reasons: bool,
    log_path: Path | None,
    force: bool,
    think: float | None,
    samples: int | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Seat a bot on a server: in a waiting game with the same board and rules, or else in a new one.

    URL is ws://HOST:PORT/, or eurorails://HOST:PORT[/ROOM] for a server of the JavaScript game Eurorails. Such a
    server needs its board as --map FILE, made by `map --import-eurorails`.
    """
    import asyncio
    import secrets

    from crayonrails.bot import Budget, find_bot
    from crayonrails.cli.results import print_result
    from crayonrails.eurorails import SCHEME
    from crayonrails.loader.load import board_path, load_board
    from crayonrails.messages import MAX_TOKEN_LENGTH, MIN_TOKEN_LENGTH, Join, Setup
    from crayonrails.names import clean_name
    from crayonrails.online.client import GameClient, bot_maker, fetch_log, play_with_progress, warm_up
    from crayonrails.online.connection import checked_address
    from crayonrails.rules import MAX_PLAYERS, parse_overrides
    from crayonrails.system.atomic import check_output, write_output

    def report(line: str) -> None:
        note(one_line(line))

    def prepare_bot() -> tuple["BotType", str, "Callable[[int], Bot]"]:
        """The bot, the player's name, and a function that makes the bot for a seat."""
        bot = find_bot(bot_name, budget=Budget(think, samples))
        player = clean_name(bot.name if name is None else name, "player")
        warm_up(bot)
        return bot, player, bot_maker(bot, secrets.randbits(64) if seed is None else seed, player, explain)

    if len(against) >= (seats := players or MAX_PLAYERS):
        raise BadInput(f"--against names {len(against)} bots, which leaves none of {seats} seats free")
    if url.strip().lower().startswith(f"{SCHEME}:"):
        from crayonrails.eurorails.client import RoomClient
        from crayonrails.eurorails.config import RoomConfig

        unsupported = {"--seed": seed, "--ca": authority, "--token": token, "--log": log_path}
        for option, value in (unsupported | {"--share-reasons": share_reasons or None}).items():
            if value is not None:
                raise BadInput(f"{option} does not go with a {SCHEME}:// server")
        invitation = RoomConfig.checked(url, board_name, game, key, players, against, rule_settings)
        with redirect_stdout(sys.stderr):
            bot, player, maker = prepare_bot()
            room = RoomClient(invitation, player, bot.name, maker, report, reconnect_seconds)
            result = asyncio.run(room.play())
        print_result(result, as_json, game=room.room_code)
        return

    address = checked_address(url, key, authority)
    rules = parse_overrides(rule_settings)
    path = board_path(board_name) if board_name else None  # A name that is not a file here is for the server to find.
    chosen = Setup(load_board(path, rules).file if path else board_name, rules, players, tuple(against), seed)
    setup = None if chosen == Setup() else chosen
    if game and setup:
        raise BadInput("--game joins a game that is set up: leave out --against, --players, --map, --rule and --seed")
    if token is not None and not MIN_TOKEN_LENGTH <= len(token) <= MAX_TOKEN_LENGTH:
        raise BadInput(f"--token needs at least {MIN_TOKEN_LENGTH} characters, and at most {MAX_TOKEN_LENGTH}")
    if log_path:
        check_output(log_path, force)
    with redirect_stdout(sys.stderr):
        bot, player, maker = prepare_bot()
        join = Join(player, bot.name, token, game, setup)
        client = GameClient(address, join, maker, report, reconnect_seconds, share_reasons)
        over = asyncio.run(play_with_progress([client]))
    print_result(over.result, as_json, game=over.game)
    if log_path:
        # Until the end, the log may hold cards that this seat must not see.
        write_output(log_path, asyncio.run(fetch_log(address, over.game)), overwrite=force)


@click.command()
@click.argument("url")
@_key_option
@_ca_option
@options.json_option
def lobby(url: str, key: str, authority: Path | None, as_json: bool) -> None:
    """List the games on a server."""
    import asyncio

    from crayonrails.online.client import describe_terms, list_games
    from crayonrails.online.connection import checked_address

    games = asyncio.run(list_games(checked_address(url, key, authority)))
    if as_json:
        print_json({"games": games})
    elif not games:
        say("No game waits or runs.")
    else:
        rows = [
            (
                game.game,
                game.board,
                f"turn {game.round}" if game.round else f"waits for {game.players - len(game.seats)}",
                ", ".join(seat.name for seat in game.seats),
                describe_terms(game) or "usual",
            )
            for game in games
        ]
        print_table(("game", "board", "state", "players", "rules"), [[one_line(cell) for cell in row] for row in rows])
