"""`serve`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from crayonrails.cli.options import PATH, chosen_board, map_option, rule_option
from crayonrails.errors import BadInput
from crayonrails.system.console import note, say
from server_stub.play_command import play

if TYPE_CHECKING:
    import ssl

    from server_stub.server import Settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs --key.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 is any free port.")
@click.option("--logs", type=PATH, default="games", show_default=True, help="The folder for the games' logs.")
@map_option
@rule_option
@click.option("--key", default="", envvar="CRAYONRAILS_KEY", show_envvar=True, help="A secret that clients must give.")
@click.option("--cert", "certificate", type=PATH, help="Serve wss:// with this certificate chain (PEM).")
@click.option("--cert-key", "private_key", type=PATH, help="Its private key, if that is in another file.")
@click.option("--origin", "origins", multiple=True, metavar="URL", help="Let this site's pages in. May be repeated.")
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
@click.option("--max-games", type=click.IntRange(1), default=256, show_default=True, help="Games at once.")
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
) -> None:
    """Host games and their page until Ctrl-C. --map and --rule are for the games that name no board."""
    import asyncio
    import logging
    from contextlib import suppress

    from crayonrails.messages import Limits
    from crayonrails.online.connection import is_loopback
    from crayonrails.rules import parse_overrides
    from server_stub.server import Settings

    board, rules = chosen_board(board_name, rule_settings).file, parse_overrides(rule_settings)
    limits = Limits(games=max_games, turn_seconds=turn_seconds or None, casual_seconds=casual_days * 24 * 3600 or None)
    settings = Settings(host, port, key, tls_context(certificate, private_key), origins, logs, board, rules, limits)
    if not settings.tls and not is_loopback(host):
        note("warning: without --cert, the key and the seats' tokens cross the network unencrypted")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("server_stub").setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve_until_stopped(settings))
    note(f"stopped; unfinished games go on when a server next starts with --logs {logs}")


async def _serve_until_stopped(settings: "Settings") -> None:
    from server_stub.server import running_server, until_stopped

    async with running_server(settings) as server:
        stop = until_stopped()
        say(f"Serving on {server.url} with logs in {settings.logs}. Ctrl-C stops it.")
        say(f"Play and watch at {server.page_url}")
        await stop.wait()


def tls_context(certificate: Path | None, private_key: Path | None) -> "ssl.SSLContext | None":
    import ssl

    if certificate is None:
        if private_key:
            raise BadInput("--cert-key needs --cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, private_key)
    except OSError as error:
        files = f"{certificate} and {private_key}" if private_key else certificate
        raise BadInput(f"{files}: no PEM certificate with its private key ({error.strerror})") from None
    return context


COMMANDS: list[click.Command] = [play, serve]
