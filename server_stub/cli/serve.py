"""The `serve` command."""

import math
from pathlib import Path

import click

from crayonrails.cli.options import PATH, chosen_board, map_option, rule_option
from crayonrails.system.console import note, say
from server_stub.net.options import certificate_option, port_option, private_key_option, tls_context


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="An address other than loopback needs --key.")
@port_option(8765)
@click.option("--logs", type=PATH, default="games", show_default=True, help="The folder for the games' logs.")
@map_option
@rule_option
@click.option("--key", default="", envvar="CRAYONRAILS_KEY", show_envvar=True, help="A secret that clients must give.")
@certificate_option
@private_key_option
@click.option(
    "--origin", "origins", multiple=True, metavar="URL", help="Let this site's pages connect. May be repeated."
)
@click.option(
    "--turn-seconds",
    type=click.FloatRange(0, 10**9),
    default=600,
    show_default=True,
    help="A player forfeits after a turn this long. 0 is no clock.",
)
@click.option(
    "--casual-days",
    type=click.FloatRange(0, 10**4),
    default=30,
    show_default=True,
    help="The same clock for games that are opened from the page. 0 is no clock.",
)
@click.option("--max-games", type=click.IntRange(1), default=256, show_default=True, help="Open games in all.")
@click.option(
    "--games-a-client", type=click.IntRange(1), default=32, show_default=True, help="Open games for each address."
)
@click.option(
    "--max-log-gb",
    type=click.FloatRange(0, 10**6),
    default=10,
    show_default=True,
    help="No new game opens while the logs take this much. 0 is no cap.",
)
@click.option("--adopt", is_flag=True, help="Take over unfinished games that began under another key, or in `play`.")
def serve(
    host: str,
    port: int,
    logs: Path,
    board_name: str,
    rule_settings: tuple[str, ...],
    key: str,
    certificate: Path | None,
    private_key: Path | None,
    origins: tuple[str, ...],
    turn_seconds: float,
    casual_days: float,
    max_games: int,
    games_a_client: int,
    max_log_gb: float,
    adopt: bool,
) -> None:
    """Host games and their page until Ctrl-C. --map is the default board, and --rule applies to every game."""
    from crayonrails.messages import Limits
    from crayonrails.online.connection import is_loopback
    from crayonrails.rules import parse_overrides
    from server_stub.net.shutdown import serve_until_stopped
    from server_stub.server import RunningServer, ServerSettings, running_server
    from server_stub.storage.ownership import ServerIdentity

    def announce(server: RunningServer) -> None:
        say(f"Serving on {server.url} with logs in {logs}. Ctrl-C stops it.")
        say(f"Play and watch at {server.page_url}")

    board, rules = chosen_board(board_name, rule_settings).file, parse_overrides(rule_settings)
    limits = Limits(
        games=max_games,
        games_a_client=games_a_client,
        turn_seconds=turn_seconds or None,
        casual_seconds=casual_days * 24 * 3600 or None,
        log_bytes_in_all=math.ceil(max_log_gb * 10**9) or None,
    )
    tls, identity = tls_context(certificate, private_key), ServerIdentity("serve", key, adopt)
    settings = ServerSettings(host, port, key, tls, origins, logs, board, rules, limits, identity)
    if not settings.tls and not is_loopback(host):
        note("warning: without --cert, the key and the seats' tokens cross the network unencrypted")
    serve_until_stopped(running_server(settings), announce)
    note(f"stopped; unfinished games go on when it next starts with --logs {logs} and the same key")
